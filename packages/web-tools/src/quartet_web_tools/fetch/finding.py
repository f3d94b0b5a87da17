"""The `find` argument: picks the sections of a document that hold some words."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from quartet_web_tools.convert.documents import Document, Heading
from quartet_web_tools.errors import WebError
from quartet_web_tools.fetch.parts import contents, fitting_length, part_end

MAX_SECTION_LENGTH = 4000
_IGNORED = re.compile(r"\]\([^()\s]*\)|[\\\u0300-\u036f]")  # link targets, escapes and accents
_PUNCTUATION = "\"'“”‘’.,;:!?()"


class Section(NamedTuple):
    start: int
    end: int
    trail: tuple[str, ...]
    """The headings that it stands under, outermost first."""


def find_sections(document: Document, find: str, start: int, max_length: int) -> tuple[str, str]:
    """A line that sums up the search, and the matching sections from offset `start` on."""
    words = {word.strip(_PUNCTUATION) for word in _fold(find).replace(",", " ").split()} - {""}
    if not words:
        raise WebError("find has no words to look for.")
    sections = list(_sections(document))
    scores = [_score(document, section, words) for section in sections]
    best = max(scores, default=0)
    if not best:
        headings = document.headings and contents(document.headings)
        listing = f" Its headings, each after its start_index:\n{headings}" if headings else ""
        return "no sections", f"Nothing on the page matches those words.{listing}"
    matches = [section for section, score in zip(sections, scores, strict=True) if score == best]
    held = "every word" if best == len(words) else f"{best} of the {len(words)} words"
    summary = f"{len(matches)} of {len(sections)} sections, with {held}"
    return summary, _excerpts(document, [m for m in matches if m.end > start], start, max_length)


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


def _score(document: Document, section: Section, words: set[str]) -> int:
    text = _fold("\n".join([*section.trail, document.text[section.start : section.end]]))
    return sum(_holds(text, word) for word in words)


def _holds(text: str, word: str) -> bool:
    """Part of a word counts, as in connectTimeout, unless so short that "cat" finds "location"."""
    if word not in text:
        return False
    if len(word) > 3 or not (word.isascii() and word.isalnum()):
        return True
    return re.search(f"(?<![a-z0-9]){word}", text) is not None


def _fold(text: str) -> str:
    return _IGNORED.sub("", unicodedata.normalize("NFKD", text.casefold()))


def _excerpts(document: Document, matches: list[Section], start: int, max_length: int) -> str:
    """Matching sections, each under its offset, for as long as there is room."""
    blocks: list[str] = []
    for section in matches:
        begin = max(section.start, start)
        label = " > ".join(section.trail)
        marker = f"[start_index={begin}] {label}".rstrip()
        blocks.append(f"{marker}\n{document.text[begin : section.end].rstrip()}\n\n")
    room = fitting_length("".join(blocks)[:max_length])
    for index, (block, section) in enumerate(zip(blocks, matches, strict=True)):
        room -= len(block)
        if room >= 0:
            continue
        shown, resume = blocks[:index], section.start
        if not shown:  # not even one whole section fits
            begin = max(section.start, start)
            resume = min(part_end(document, begin, max_length), section.end)
            shown = [f"[start_index={begin}]\n{document.text[begin:resume].rstrip()}\n\n"]
        if resume < matches[-1].end:
            shown.append(f"[Truncated] For more, repeat this find with start_index={resume}.")
        return "".join(shown).rstrip()
    return "".join(blocks).rstrip() or f"There are no more matches from start_index={start} on."
