"""Cells as single tidy lines: no padding, control codes, placeholders or spreadsheet escapes."""

import html
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice

from quartet_mcp.kit.text import without_controls

MAX_CELL = 500  # characters kept of any one value
_PLACEHOLDERS = (
    *("-", "--", "–", "—", "n/a", "N/A", "#N/A", "null", "NULL", "None", "NaT", r"\N"),
    *("0000-00-00", "0000-00-00 00:00:00"),
)
_BLANKS = dict.fromkeys(_PLACEHOLDERS, "")
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{2,6}|#x[0-9a-fA-F]{2,5});")  # as in Salt &amp; pepper
_INVISIBLE = re.compile("[\u200b\ufeff]")
_BREAKS = re.compile(r"\r\n|[^\S ]")
_ODD_EDGE = re.compile(r"\|(?:[ =']|(?<= \|))")
_PIECE = 20_000  # cells


def in_pieces(cells: list[str]) -> Iterator[list[str]]:
    """One built-in call on a million cells would hold Python's lock, and stall every request."""
    return (cells[start : start + _PIECE] for start in range(0, len(cells), _PIECE))


def drained(cells: list[str]) -> Iterator[list[str]]:
    """Like `in_pieces`, but emptying the list, so that its memory is freed a piece at a time."""
    cells.reverse()  # only the end of a list is cheap to remove
    while cells:
        yield cells[-_PIECE:][::-1]
        del cells[-_PIECE:]


class Tidier:
    """Tidies batches of cells, and keeps one copy in memory of a value that repeats."""

    def __init__(self) -> None:
        self._seen = _BLANKS.copy()
        self.met_line_break = False

    def __call__(self, cells: list[str]) -> list[str]:
        if len(self._seen) > 5000:
            self._seen = _BLANKS.copy()
        seen, known = self._seen, len(self._seen)
        tidy = list(map(seen.setdefault, cells, cells))
        new = list(islice(reversed(seen), len(seen) - known))
        if _are_tidy(new):
            return tidy
        for start in range(0, len(new), 20):  # the untidy ones are usually few
            if not _are_tidy(some := new[start : start + 20]):
                seen.update((cell, tidied(cell)) for cell in some)
                self.met_line_break |= any(len(cell.splitlines()) > 1 for cell in some)
        return list(map(seen.__getitem__, cells))


def first_line(cell: str) -> str:
    return next(filter(None, map(tidied, cell.splitlines())), "")


def _are_tidy(cells: list[str]) -> bool:
    """One look at many cells together, which spares most exports a call for each."""
    together = f"|{'|'.join(cells)}|"
    return (
        together.isprintable()
        and unicodedata.is_normalized("NFC", together)
        and not _ODD_EDGE.search(together)
        and not _ENTITY.search(together)
        and max(map(len, cells), default=0) <= MAX_CELL
    )


def tidied(cell: str) -> str:
    cell = _ENTITY.sub(lambda entity: html.unescape(entity[0]), cell)
    one_line = without_controls(_INVISIBLE.sub("", _BREAKS.sub(" ", cell)))
    text = unicodedata.normalize("NFC", one_line).strip()
    # ="00123" and '00123 are how exports stop a spreadsheet from reading text as a number.
    if text.startswith('="') and text.endswith('"'):
        text = text[2:-1]
    elif text.startswith("'") and text[1:2].isdigit() and text[1:].isalnum():
        text = text[1:]
    return _BLANKS.get(text, text) if len(text) <= MAX_CELL else text[: MAX_CELL - 1] + "…"
