"""A note's headings. A section runs from its heading to the next that is not below it."""

import re
from dataclasses import dataclass

from quartet_notes import limits
from quartet_notes.errors import NoteError
from quartet_notes.markdown import code, front_matter
from quartet_notes.model import names

_HEADING = r"""(?mx)
      ^[ ]{0,3} (?P<marks> \#{1,6} ) [ \t]+ (?P<marked> \S .* )
    | (?: \A | (?<=\n\n) | (?<=\n\r\n) ) (?P<underlined> [^\s\#>*+`|-] .* ) \n
      (?P<line> ={2,} | -{2,} ) [ \t\r]* $
"""
_NAMED_IN_AN_ERROR = 30


@dataclass
class Section:
    level: int
    heading: str
    parents: list[str]
    start: int
    end: int

    @property
    def full_name(self) -> str:
        """As Obsidian links to a heading under another: 2027#Log."""
        return "#".join([*self.parents, self.heading])


def of(text: str) -> list[Section]:
    offset = front_matter.block_of(text).body_start
    body = text[offset:]
    sections: list[Section] = []
    still_open: list[Section] = []
    for match in re.finditer(_HEADING, code.hide(body, 0)):
        level, heading = _level_and_heading(body, match)
        start = offset + match.start()
        while still_open and still_open[-1].level >= level:
            still_open.pop().end = start
        parents = [section.heading for section in still_open]
        sections.append(Section(level, heading, parents, start, end=len(text)))
        still_open.append(sections[-1])
    return sections


def find(text: str, name: str) -> Section:
    """The one section that `name` fits: Log, ## Log or 2027#Log."""
    sections = of(text)
    marks = re.match(r"\s*(#*)\s*", name)
    level, wanted = (len(marks[1]), names.key(name[marks.end() :])) if marks else (0, "")
    fitting = [section for section in sections if _fits(section, wanted)]
    fitting = [section for section in fitting if section.level == level] or fitting
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        listed = ", ".join(
            f'"{each.full_name}" (start_index={each.start})'
            for each in fitting[:_NAMED_IN_AN_ERROR]
        )
        raise NoteError(f"{len(fitting)} headings fit that section: {listed}. Name one in full.")
    raise NoteError(f"The note has no such section. {_headings_in_words(sections)}")


def _level_and_heading(body: str, match: re.Match[str]) -> tuple[int, str]:
    if match["marks"]:
        level, written = len(match["marks"]), body[match.start("marked") : match.end("marked")]
    else:
        level = 1 if match["line"].startswith("=") else 2
        written = body[match.start("underlined") : match.end("underlined")]
    heading = written[: limits.TITLE_CHARACTERS].strip()
    return level, re.sub(r"\s#+$", "", heading).rstrip()


def _fits(section: Section, wanted: str) -> bool:
    return names.key(f"#{section.full_name}").endswith(f"#{wanted}") and bool(wanted)


def _headings_in_words(sections: list[Section]) -> str:
    if not sections:
        return "It has no headings."
    listed = ", ".join(f'"{section.heading}"' for section in sections[:_NAMED_IN_AN_ERROR])
    more = len(sections) - _NAMED_IN_AN_ERROR
    return f"Its headings are {listed}" + (f" and {more:,} more." if more > 0 else ".")
