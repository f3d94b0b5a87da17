"""A sheet's tables, without titles, footers and rows that do not fit.

Nearly every row is as wide as the header and has a number, and is taken at once. Any other row is
one of these:

- A header. The same one starts a new page, and another starts a new table.
- An empty row, a footer or a heading, which is passed over.
- A row with cells missing or added. It is read unless its cells may have slipped sideways.
- The start of a row, where a file that is still being written stops.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from quartet_orders.parsing.columns import Match, best_match
from quartet_orders.parsing.gaps import CONTACT_COLUMN
from quartet_orders.parsing.layouts import Layout, as_list
from quartet_orders.parsing.records import ROW_SKIPPED, Problem
from quartet_orders.parsing.table import Table
from quartet_orders.parsing.values.order_numbers import order_key
from quartet_orders.parsing.values.spelling import bare_word
from quartet_orders.sources.files.headers import HeaderSpotter, first_header
from quartet_orders.sources.files.quotes import Misquoted, Multiline
from quartet_orders.sources.files.sheets import Sheet

Line = tuple[int, list[str]]

_FOOTER = re.compile(
    r"\s*((grand |sub)?totals?|sum|summe|gesamt|totale|totaal|合計)(\s*$|:| \(?\d+\)? ?[a-z]*\)?$)"
    r"|\s*(record\(s\) downloaded|seller id ?:|verkaufsprotokoll\(e\)|verkäufer.{0,20}:|```)",
    re.I,
)
# Alone in its row, "Exported on 3 September" or the heading "September" is no order.
_REMARK = re.compile(r"\W*[^\W\d]{2,}\W*\s\S|\W*[^\W\d]{3,}\W*$")
_UNKNOWN_HEADER = "a further header fits no layout, so the rows under it are not read."
_CUT = "the file stops in the middle of this row. If it is complete, add a line break at its end."


class FoundTable(NamedTuple):
    table: Table
    cut: Problem | None
    """Set if the file stops in the middle of a row."""
    open_line: int | None


def tables(sheet: Sheet, file: str, layouts: Sequence[Layout]) -> Iterator[FoundTable]:
    """A table for each header. A sheet has several if different exports were pasted into it."""
    is_header = HeaderSpotter(layouts)
    match: Match | None = first_header(sheet, layouts)
    while match:
        table = Table(file, match, has_number_cells=sheet.name is not None)
        reader = _RowReader(sheet, table, is_header)
        table.fill(reader.rows())
        header, match = reader.next_header, None
        while header and (match := best_match(header[1], layouts)).lacking:
            table.problems.append(Problem(file, _UNKNOWN_HEADER, header[0]))
            headers = ((n, row) for n, row in sheet.rows if row and is_header(row, row[0], False))
            header, match = next(headers, None), None
        yield FoundTable(table, reader.cut, reader.open_line)


class _RowReader:
    def __init__(self, sheet: Sheet, table: Table, is_header: HeaderSpotter) -> None:
        self._sheet, self._table, self._is_header = sheet, table, is_header
        self._header, positions = table.match.header, table.match.positions
        self._width, self._number_at = len(self._header), positions["order_id"]
        self._named_width = max(n for n, name in enumerate(self._header, 1) if name.strip())
        needs = map(as_list, ["order_id", *table.match.layout.needs])
        places = ([positions[field] for field in need if field in positions] for need in needs)
        self._needed_width = max(min(each, default=0) for each in places) + 1
        self._has_contact_column = any(map(CONTACT_COLUMN.search, table.match.unread))
        self._first_length = self._last_gap = 0
        self._has_short_rows = False
        self._short_row: Line | None = None
        """Held back until it is known not to be where the file was cut."""
        self.next_header: Line | None = None
        self.cut: Problem | None = None
        self.open_line: int | None = None

    def rows(self) -> Iterator[Line]:
        """Rows as wide as the header, up to the end of the sheet or a header with other columns."""
        width, number_at = self._width, self._number_at
        last: Line = (0, [])
        for last in self._sheet.rows:
            if self._short_row:
                yield from self._released()
            cells = last[1]
            is_usual = type(cells) is list and len(cells) == width
            if is_usual and cells[number_at].lstrip("#").isdigit():
                yield last
                continue
            for line in self._separated(last):
                yield from self._unusual(*line)
            if self.next_header:
                return
        yield from self._ending(*last)

    def _separated(self, row: Line) -> list[Line]:
        """The rows that stray quotes ran together, or else the row itself."""
        line, cells = row
        if isinstance(cells, Multiline):
            return list(enumerate(cells.as_rows(self._width, self._number_at), line))
        return [row]

    def _unusual(self, line: int, cells: list[str]) -> Iterator[Line]:
        yield from self._released()
        if self._is_header(cells, self._number(cells), after_gap=line == self._last_gap + 1):
            if _spelling(cells) == _spelling(self._header):
                self._table.repeated_header_lines.append(line)
            else:
                self.next_header = line, cells
        elif self._is_filler(cells):
            self._last_gap = line
        elif len(cells) < self._named_width:
            self._short_row = line, cells
        else:
            yield from self._repaired(line, cells)

    def _released(self) -> Iterator[Line]:
        if row := self._short_row:
            self._short_row = None
            self._has_short_rows |= not isinstance(row[1], Misquoted)
            yield from self._repaired(*row)

    def _ending(self, line: int, cells: list[str]) -> Iterator[Line]:
        if self._sheet.ends_cleanly:
            yield from self._released()
        elif self._short_row and not self._has_short_rows:
            self.cut = self._problem(_CUT, *self._short_row)
        else:
            yield from self._released()
            if len(cells) - 1 in self._table.match.positions.values():
                self.open_line = line

    def _is_filler(self, cells: list[str]) -> bool:
        label = self._number(cells) or next(filter(str.strip, cells), "")
        if not label or _FOOTER.match(label):
            return True
        return bool(_REMARK.match(cells[0])) and not any(map(str.strip, cells[1:]))

    def _repaired(self, line: int, cells: list[str]) -> Iterator[Line]:
        """The row at the header's width, or nothing and a problem if its cells may have slipped."""
        self._first_length = self._first_length or (0 if self._table.lines else len(cells))
        may_hide_rows = isinstance(cells, Multiline) and len(cells) < self._named_width
        if may_hide_rows or (isinstance(cells, Misquoted) and len(cells) != self._width):
            cause = "its quotes do not pair up"
        elif not self._fits(cells):
            cause = f"it has {len(cells)} cells where the header has {self._width}"
        else:
            yield line, cells + [""] * (self._width - len(cells))
            return
        self._table.problems.append(self._problem(f"{ROW_SKIPPED}: {cause}.", line, cells))

    def _fits(self, cells: list[str]) -> bool:
        if len(cells) < self._needed_width or any(map(str.strip, cells[self._width :])):
            return False
        if self._named_width <= len(cells) <= self._width:
            return True
        # People leave out or add empty last cells. But the same count comes of a slip in the
        # middle, which must not be risked where it could move an address into a column we show.
        every_row_ends_in_a_separator = len(cells) == self._first_length > self._width
        return every_row_ends_in_a_separator or not self._has_contact_column

    def _problem(self, cause: str, line: int, cells: list[str]) -> Problem:
        return Problem(self._table.file, cause, line, order_key(self._number(cells)))

    def _number(self, cells: list[str]) -> str:
        return cells[self._number_at].strip() if self._number_at < len(cells) else ""


def _spelling(header: Sequence[str]) -> str:
    return ",".join(map(bare_word, header)).rstrip(",")
