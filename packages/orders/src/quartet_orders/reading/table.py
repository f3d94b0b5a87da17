"""A sheet's header and the columns under it, without titles, footers and rows that do not fit."""

import re
import unicodedata
from array import array
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import itemgetter

from quartet_orders.reading.layouts import Match, best_match, closeness
from quartet_orders.reading.sheets import Misquoted, Sheet
from quartet_orders.records import Layout, Problem, order_key
from quartet_orders.results import OrderError

HEADER_ROWS = 50
MAX_CELL = 500  # characters kept of any one value
_BATCH = 500
_FOOTER = re.compile(
    r"\s*((grand |sub)?totals?|sum|summe|gesamt)(\s*$|:| \(?\d+\)? ?[a-z]*\)?$)"
    r"|\s*(record\(s\) downloaded|seller id ?:|verkaufsprotokoll\(e\)|verkäufer.{0,20}:|```)",
    re.I,
)
_CONTROLS = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\ufeff]")
_CUT = "the file stops in the middle of this row. If it is complete, add a line break at its end."
_BLANKS = dict.fromkeys(("-", "--", "n/a", "N/A", "#N/A", "null", "NULL", "None"), "")


class UnknownLayout(OrderError):
    def __init__(self, closest: Match | None = None, line: int = 1) -> None:
        self.closeness = closeness(closest) if closest else -1
        # No cell is quoted: in a file without a header, it could be an address.
        cause = f"no known header in its first {HEADER_ROWS} rows"
        if closest and closest.positions:
            lacking = " or ".join(f'"{name}"' for name in closest.lacking)
            cause = f"line {line} is closest to {closest.layout.name}, but has no {lacking} column"
        advice = "Name its columns order_id and status, or describe them with --layout"
        super().__init__(f"unknown layout: {cause}. {advice}.")


class Table:
    def __init__(self, sheet: Sheet, file: str, layouts: Sequence[Layout]) -> None:
        self.file = file
        self.header, (self.layout, self.positions, _) = _find_header(sheet, layouts)
        self.columns: dict[str, list[str]] = {field: [] for field in self.positions}
        self.lines = array("L")
        self.problems: list[Problem] = []
        self.cut: Problem | None = None
        """Set if the file stops in the middle of a row."""
        # The spare column makes itemgetter return a tuple even for a layout of one column.
        rows = map(itemgetter(*self.positions.values(), 0), self._fitting(sheet))
        # Turning batches of rows into columns keeps the work on each cell out of Python loops.
        while batch := list(islice(rows, _BATCH)):
            for column, cells in zip(self.columns.values(), zip(*batch, strict=True), strict=False):
                column += _cleaned(cells)

    def name_of(self, field: str) -> str:
        return self.header[self.positions[field]].strip()

    def _fitting(self, sheet: Sheet) -> Iterator[list[str]]:
        width, number_at = len(self.header), self.positions["order_id"]
        held = None  # a short row, until it is known not to be where the file was cut
        ragged = False
        for line, cells in sheet.rows:
            if held:
                ragged = ragged or not isinstance(held[1], Misquoted)
                yield from self._repaired(*held)
                held = None
            if len(cells) == width and cells[number_at].lstrip("#").isdigit():
                self.lines.append(line)
                yield cells
            elif self._is_filler(cells):
                continue
            elif len(cells) < self._named_width():
                held = line, cells
            else:
                yield from self._repaired(line, cells)
        if held and (ragged or sheet.ends_cleanly):
            yield from self._repaired(*held)
        elif held:
            self.cut = self._problem(_CUT, *held)

    def _named_width(self) -> int:
        width = len(self.header)
        while not self.header[width - 1].strip():
            width -= 1
        return width

    def _is_filler(self, cells: list[str]) -> bool:
        """An empty row, a footer, or the header again where two exports were pasted together."""
        label = self._number(cells) or next(filter(str.strip, cells), "")
        return not label or label == self._number(self.header) or bool(_FOOTER.match(label))

    def _repaired(self, line: int, cells: list[str]) -> Iterator[list[str]]:
        """The row at the header's width, or nothing and a problem if its cells may have slipped."""
        width = len(self.header)
        needed = max(self.positions[field] for field in ("order_id", *self.layout.needs)) + 1
        # People leave out the last few commas, but not most of a wide export's columns.
        too_few = len(cells) < max(needed, self._named_width() - 10)
        if isinstance(cells, Misquoted) and len(cells) != width:
            cause = "its quotes do not pair up"
        elif too_few or any(map(str.strip, cells[width:])):
            cause = f"it has {len(cells)} cells where the header has {width}"
        else:
            self.lines.append(line)
            yield cells + [""] * (width - len(cells))
            return
        self.problems.append(self._problem(f"row skipped: {cause}.", line, cells))

    def _problem(self, cause: str, line: int, cells: list[str]) -> Problem:
        return Problem(self.file, cause, line, order_key(self._number(cells)))

    def _number(self, cells: list[str]) -> str:
        position = self.positions["order_id"]
        return cells[position].strip() if position < len(cells) else ""


def _find_header(sheet: Sheet, layouts: Sequence[Layout]) -> tuple[list[str], Match]:
    closest = UnknownLayout()
    for line, cells in islice(sheet.rows, HEADER_ROWS):
        if len(cells) > 1:
            match = best_match(cells, layouts)
            if not match.lacking:
                return cells, match
            closest = max(closest, UnknownLayout(match, line), key=lambda each: each.closeness)
    raise closest


def _cleaned(cells: Sequence[str]) -> list[str]:
    """Cells as single tidy lines, with one copy in memory of each repeated value."""
    distinct = _BLANKS.copy()
    cleaned = list(map(distinct.setdefault, cells, cells))
    # One look at the whole batch spares nearly every real export a call for each cell.
    together = " ".join(filter(None, distinct.values()))
    if (
        together.isprintable()
        and unicodedata.is_normalized("NFC", together)
        and not any(sign in f" {together} " for sign in ("  ", " =", " '"))
        and max(map(len, distinct)) <= MAX_CELL
    ):
        return cleaned
    tidied = {cell: _tidied(cell) for cell in distinct.values()}
    return list(map(tidied.__getitem__, cleaned))


def _tidied(cell: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", _CONTROLS.sub("", cell)).split())
    # ="00123" and '00123 are how exports stop a spreadsheet from reading text as a number.
    if text.startswith('="') and text.endswith('"'):
        text = text[2:-1]
    elif text.startswith("'") and text[1:2].isdigit() and text[1:].isalnum():
        text = text[1:]
    return _BLANKS.get(text, text) if len(text) <= MAX_CELL else text[: MAX_CELL - 1] + "…"
