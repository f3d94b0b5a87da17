"""A PDF's bookmarks, which become the headings that a reader can jump to."""

from collections import defaultdict
from typing import NamedTuple

import pypdfium2  # type: ignore[import-untyped]
import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

from quartet_web_tools.convert.outline import MAX_TITLE_LENGTH, letters_of
from quartet_web_tools.convert.pdf.words import read_string

MAX_NUMBER_LENGTH = 12  # of what may stand before a title on the page, such as "Appendix B.2"


class Bookmark(NamedTuple):
    depth: int
    title: str


def bookmarks_by_page(pdf: pypdfium2.PdfDocument) -> dict[int, list[Bookmark]]:
    """Pages count from 1."""
    found = defaultdict(list)
    for entry in pdf.get_toc():
        title = " ".join(read_string(pdfium.FPDFBookmark_GetTitle, entry).split())
        destination = entry.get_dest()
        index = destination.get_index() if destination else None
        if title and index is not None:
            found[index + 1].append(Bookmark(entry.level, title[:MAX_TITLE_LENGTH]))
    return found


def mark_headings(lines: list[str], bookmarks: list[Bookmark]) -> dict[int, Bookmark]:
    """Make a heading of the line that prints each title, or add one. Gives them by line index."""
    marked = {}
    start = 0
    for bookmark in bookmarks:
        index = _line_with(bookmark.title, lines, start)
        if index is None:  # the page may number it in another way
            index = _line_with(bookmark.title.partition(" ")[2], lines, start)
        if index is None:
            index = start
            lines.insert(index, bookmark.title)
        lines[index] = f"### {lines[index]}"
        marked[index] = bookmark
        start = index + 1
    return marked


def _line_with(title: str, lines: list[str], start: int) -> int | None:
    wanted = letters_of(title)
    if not wanted:
        return None
    for index in range(start, len(lines)):
        line = lines[index]
        if len(line) > 2 * len(title) + MAX_NUMBER_LENGTH or line.startswith("|"):
            continue
        letters = letters_of(line)
        if letters.endswith(wanted) and len(letters) - len(wanted) <= MAX_NUMBER_LENGTH:
            return index
    return None
