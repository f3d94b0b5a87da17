"""The `find` argument: picks the sections of a page that hold some words.

The page is cut at its headings, and each section scores one for each word that it holds. The best
sections are shown, each under its offset.

Then the text that the main content leaves out is searched: the lines that only the whole page has.
A section of it is shown if it scores as well as the main content's best. Its offset is one in the
whole page. To page through both with one number, the whole page counts on from the main text's end.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from quartet_web_tools.convert.documents import Document, Heading
from quartet_web_tools.fetch.parts import contents, fitting_length, part_end
from quartet_web_tools.fetch.terms import score, terms_of

MAX_SECTION_LENGTH = 4000
MAX_TABLE_HEAD_LENGTH = 4000


class Section(NamedTuple):
    start: int
    end: int
    trail: tuple[str, ...]
    """The headings that it stands under, outermost first."""


class Match(NamedTuple):
    document: Document
    section: Section
    base: int = 0
    """What paging adds to its offsets: the main text's length, for a section of the whole page."""
    shows_line: Callable[[str], bool] | None = None
    """For a section of the whole page: which of its lines to show."""


def find_sections(
    page: Document, find: str, start: int, max_length: int, whole: Document | None = None
) -> tuple[str, str]:
    """A line that sums up the search, and the matching sections from offset `start` on."""
    terms = terms_of(find)
    sections = list(_sections(page))
    scores = [score(terms, *each.trail, page.text[each.start : each.end]) for each in sections]
    best = max(scores, default=0)
    scored = zip(sections, scores, strict=True)
    matches = [Match(page, section) for section, held in scored if best and held == best]
    summaries = (
        [f"{len(matches)} of {len(sections)} sections, {_held(best, terms)}"] if best else []
    )

    others, other_best = _left_out_matches(page, whole, terms, best) if whole else ([], 0)
    if others:
        summaries.append(f"{len(others)} outside the main content, {_held(other_best, terms)}")
    if not summaries:
        return "no sections", _nothing_found(page)
    return "; ".join(summaries), _excerpts(matches + others, terms, start, max_length)


def _left_out_matches(
    page: Document, whole: Document, terms: set[str], main_best: int
) -> tuple[list[Match], int]:
    """The best sections of the text that only the whole page has, and their score."""
    main_lines = {line.strip() for line in page.text.split("\n")}

    def is_left_out(line: str) -> bool:
        return line.strip() not in main_lines

    def is_left_out_match(line: str) -> bool:
        return is_left_out(line) and score(terms, line) > 0

    scores = {}
    for section in _sections(whole):
        text = _only_lines(whole.text[section.start : section.end], is_left_out)
        if score(terms, text):  # a matching heading above it is not enough
            scores[section] = score(terms, *section.trail, text)
    best = max([*scores.values(), main_best])
    # If the main content has the answer, the rest is most likely a menu, so show little of it.
    shows_line = is_left_out if best > main_best else is_left_out_match
    sections = [section for section, held in scores.items() if held == best]
    return [Match(whole, section, len(page.text), shows_line) for section in sections], best


def _only_lines(text: str, is_wanted: Callable[[str], bool]) -> str:
    return "\n".join(line for line in text.split("\n") if line and is_wanted(line))


def _held(count: int, terms: set[str]) -> str:
    return "with every word" if count == len(terms) else f"with {count} of the {len(terms)} words"


def _nothing_found(page: Document) -> str:
    text = "Nothing on the page matches those words."
    if page.headings:
        text += f" Its headings, each after its start_index:\n{contents(page.headings)}"
    return text


def _sections(document: Document) -> Iterator[Section]:
    """The stretches between headings, with long ones split."""
    headings = document.headings
    # A page's own title stands over everything, so it says nothing about any one section.
    has_title = bool(headings) and all(h.level > headings[0].level for h in headings[1:])
    above: list[Heading] = []
    start = 0
    for heading in [*headings, Heading(len(document.text), 0, "")]:
        trail = tuple(each.title for each in above)
        while start < heading.offset:
            end = heading.offset
            if end - start > MAX_SECTION_LENGTH:
                end = part_end(document, start, MAX_SECTION_LENGTH)
            yield Section(start, end, trail)
            start = end
        if not (has_title and heading is headings[0]):
            above = [*(each for each in above if each.level < heading.level), heading]


def _excerpts(matches: list[Match], terms: set[str], start: int, max_length: int) -> str:
    """The matches from `start` on, for as long as there is room."""
    remaining = [_from(match, start) for match in matches if match.base + match.section.end > start]
    if not remaining:
        return f"There are no more matches from start_index={start} on."
    blocks = [_excerpt(match) for match in remaining]
    fitting = _how_many_fit(blocks, max_length)
    if fitting == len(blocks):
        return "".join(blocks).rstrip()

    if fitting:
        text = "".join(blocks[:fitting])
        resume = remaining[fitting].base + remaining[fitting].section.start
    else:
        first = _cut(remaining[0], terms, max_length)
        text, resume = _excerpt(first), first.base + first.section.end
    if resume < remaining[-1].base + remaining[-1].section.end:
        text += f"[Truncated] For more, repeat this find with start_index={resume}."
    return text.rstrip()


def _from(match: Match, start: int) -> Match:
    """The match without what an earlier reply has shown."""
    begin = max(match.section.start, start - match.base)
    return match._replace(section=match.section._replace(start=begin))


def _cut(match: Match, terms: set[str], max_length: int) -> Match:
    """A part of a match that does not fit. Its headings go, to leave room for its text."""
    document = match.document
    start, end, _ = match.section
    if not score(terms, document.text[start : part_end(document, start, max_length)]):
        start += _offset_of_first_match(document.text[start:end], terms)
    cut = min(part_end(document, start, max_length), end)
    return match._replace(section=Section(start, cut, trail=()))


def _offset_of_first_match(text: str, terms: set[str]) -> int:
    """Where the first line with one of the terms starts, or else 0."""
    lines = re.finditer(".+", text)
    return next((line.start() for line in lines if score(terms, line[0])), 0)


def _excerpt(match: Match) -> str:
    start, end, trail = match.section
    text = match.document.text[start:end]
    place = f"start_index={start}"
    if match.shows_line:
        text, place = _only_lines(text, match.shows_line), f"whole=true {place}"
    marker = f"[{place}] {' > '.join(trail)}".rstrip()
    if text.startswith("|") and (head := _table_head(match.document.text, start)):
        marker += f"\n[In a table that begins] {head}"
    return f"{marker}\n{text.rstrip()}\n\n"


def _table_head(text: str, offset: int) -> str:
    """The first row with text of the table that began before `offset`. It names the columns."""
    blank_line = text.rfind("\n\n", 0, offset)
    table_start = blank_line + 2 if blank_line >= 0 else 0
    opening = text[table_start : min(offset, table_start + MAX_TABLE_HEAD_LENGTH)]
    whole_lines = opening.split("\n")[:-1]
    return next((line for line in whole_lines if line.startswith("|") and line.strip("|-: ")), "")


def _how_many_fit(blocks: list[str], max_length: int) -> int:
    room = fitting_length("".join(blocks)[:max_length])
    for index, block in enumerate(blocks):
        room -= len(block)
        if room < 0:
            return index
    return len(blocks)
