"""The cells under a header, column by column. Columns that the layout does not name are dropped."""

import time
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from operator import itemgetter

from quartet_orders.parsing.columns import Match
from quartet_orders.parsing.records import Problem
from quartet_orders.parsing.values.cells import Tidier, first_line

_BATCH = 100  # rows; few enough to stay in the processor's cache
_ROWS_BETWEEN_PAUSES = 5 * _BATCH
# What follows a line break in one of these is usually an address.
_PERSON = ("customer", "other_name", "first_name", "last_name", "email")


class Table:
    def __init__(self, file: str, match: Match, *, has_number_cells: bool = False) -> None:
        self.file, self.match = file, match
        self.has_number_cells = has_number_cells
        """True for a workbook, whose numbers have a decimal point whatever was typed."""
        self.columns: dict[str, list[str]] = {field: [] for field in match.positions}
        self.lines = array("L")
        """The line number of each row."""
        self.repeated_header_lines: list[int] = []
        self.problems: list[Problem] = []

    def fill(self, rows: Iterable[tuple[int, Sequence[str]]]) -> None:
        """Add rows that are as wide as the header, each with its line number."""
        picked, tidy = self._picked(rows), Tidier()
        step = len(self.columns) + 1
        # Turning batches of rows into columns keeps the work on each cell out of Python loops.
        while written := list(chain.from_iterable(islice(picked, _BATCH))):
            cells = tidy(written)
            for offset, (field, column) in enumerate(self.columns.items()):
                if field.startswith("packed_item"):  # tidied item by item, and so never cut
                    column += written[offset::step]
                elif tidy.met_line_break and field in _PERSON:
                    column += map(first_line, written[offset::step])
                else:
                    column += cells[offset::step]
            if len(self.lines) % _ROWS_BETWEEN_PAUSES == 0:
                # Each read of the file frees the GIL, but too briefly for the event loop to get it.
                time.sleep(0.00005)

    def _picked(self, rows: Iterable[tuple[int, Sequence[str]]]) -> Iterator[tuple[str, ...]]:
        # The spare column makes itemgetter return a tuple even for a layout of one column.
        pick = itemgetter(*self.match.positions.values(), self.match.positions["order_id"])
        for line, cells in rows:
            self.lines.append(line)
            yield pick(cells)

    def name_of(self, field: str) -> str:
        return self.match.name_at(self.match.positions[field])

    def fields(self, *kinds: str) -> list[str]:
        """The columns of these kinds, numbered ones such as `quantity 2` included."""
        return [field for field in self.columns if field.split()[0] in kinds]
