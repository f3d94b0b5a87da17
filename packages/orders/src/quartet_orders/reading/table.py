"""A sheet's header and the columns under it, without titles, footers and rows that do not fit."""

import re
import time
from array import array
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from operator import itemgetter

from quartet_orders.reading.cells import Tidier, first_line
from quartet_orders.reading.headers import HeaderSpotter, first_header
from quartet_orders.reading.layouts import Match, best_match
from quartet_orders.reading.sheets import Misquoted, Sheet
from quartet_orders.records import Layout, OpenEnd, Problem, bare_word, order_key

_BATCH = 100  # rows; few enough to stay in the processor's cache
_ROWS_BETWEEN_PAUSES = 5 * _BATCH
_FOOTER = re.compile(
    r"\s*((grand |sub)?totals?|sum|summe|gesamt)(\s*$|:| \(?\d+\)? ?[a-z]*\)?$)"
    r"|\s*(record\(s\) downloaded|seller id ?:|verkaufsprotokoll\(e\)|verkäufer.{0,20}:|```)",
    re.I,
)
# Alone in its row, "Exported on 3 September" or the heading "September" is no order.
_REMARK = re.compile(r"\W*[^\W\d]{2,}\W*\s\S|\W*[^\W\d]{3,}\W*$")
_PRIVATE = re.compile(
    r"add?r|street|stra[sß]|(ship|deliver|post|send).?to|city|zip|post.?code|contact"
    r"|phone|mobile|\btel|\bcell|whatsapp",
    re.I,
)
# What follows a line break in one of these is usually an address.
_PERSON = ("customer", "other_name", "first_name", "last_name", "email")
_UNKNOWN_HEADER = "a further header fits no layout, so the rows under it are not read."
_CUT = "the file stops in the middle of this row. If it is complete, add a line break at its end."


class Table:
    def __init__(
        self, sheet: Sheet, file: str, header: list[str], match: Match, is_header: HeaderSpotter
    ) -> None:
        self.file = file
        self.is_workbook = sheet.name is not None
        self.header, self.layout, self.positions = header, match.layout, match.positions
        self.columns: dict[str, list[str]] = {field: [] for field in self.positions}
        self.lines = array("L")
        self.problems: list[Problem] = []
        self.cut: Problem | None = None
        """Set if the file stops in the middle of a row."""
        self.open_end: OpenEnd | None = None
        self.seams: list[int] = []
        """The lines on which the header comes again."""
        self.next_header: tuple[int, list[str]] | None = None
        """Set if the table ends at a header with other columns."""
        self._named_width = max(n for n, name in enumerate(self.header, 1) if name.strip())
        read = set(self.positions.values())
        self._has_private = any(
            _PRIVATE.search(h) for n, h in enumerate(self.header) if n not in read
        )
        self._first_length = 0
        self._report_unread_tracking()
        # The spare column makes itemgetter return a tuple even for a layout of one column.
        pick, tidy = itemgetter(*self.positions.values(), 0), Tidier()
        rows, step = map(pick, self._fitting(sheet, is_header)), len(self.positions) + 1
        # Turning batches of rows into columns keeps the work on each cell out of Python loops.
        while written := list(chain.from_iterable(islice(rows, _BATCH))):
            cells = tidy(written)
            for offset, (field, column) in enumerate(self.columns.items()):
                if tidy.met_line_break and field in _PERSON:
                    column += map(first_line, written[offset::step])
                else:
                    column += cells[offset::step]
            if len(self.lines) % _ROWS_BETWEEN_PAUSES == 0:
                # Each read of the file frees the GIL, but too briefly for the event loop to get it.
                time.sleep(0.00005)

    def name_of(self, field: str) -> str:
        return self.header[self.positions[field]].strip()

    def _report_unread_tracking(self) -> None:
        """Otherwise answers would say, for no visible reason, that no number is on file."""
        names = (name.strip()[:50] for name in self.header if "track" in name.lower())
        if "tracking_number" not in self.positions and (name := next(names, None)):
            cause = f'the column "{name}" is not read. Name it tracking_number, or use --layout.'
            self.problems.append(Problem(self.file, cause))

    def _fitting(self, sheet: Sheet, is_header: HeaderSpotter) -> Iterator[list[str]]:
        width, number_at = len(self.header), self.positions["order_id"]
        held = None  # a short row, until it is known not to be where the file was cut
        ragged = False
        line = gap = 0
        for line, cells in sheet.rows:
            if held:
                ragged = ragged or not isinstance(held[1], Misquoted)
                yield from self._repaired(*held)
                held = None
            if len(cells) == width and cells[number_at].lstrip("#").isdigit():
                self.lines.append(line)
                yield cells
            elif is_header(cells, self._number(cells), after_gap=line == gap + 1):
                if _spelling(cells) != _spelling(self.header):
                    self.next_header = line, cells
                    return
                self.seams.append(line)
            elif self._is_filler(cells):
                gap = line
            elif len(cells) < self._named_width:
                held = line, cells
            else:
                yield from self._repaired(line, cells)
        if held and (ragged or sheet.ends_cleanly):
            yield from self._repaired(*held)
        elif held:
            self.cut = self._problem(_CUT, *held)
        if not sheet.ends_cleanly and self.lines and self.lines[-1] == line:
            fields = (field for field, at in self.positions.items() if at == len(cells) - 1)
            self.open_end = OpenEnd(line, next(fields, ""), cells[-1])

    def _is_filler(self, cells: list[str]) -> bool:
        """An empty row, a footer or a heading."""
        label = self._number(cells) or next(filter(str.strip, cells), "")
        if not label or _FOOTER.match(label):
            return True
        return bool(_REMARK.match(cells[0])) and not any(map(str.strip, cells[1:]))

    def _repaired(self, line: int, cells: list[str]) -> Iterator[list[str]]:
        """The row at the header's width, or nothing and a problem if its cells may have slipped."""
        width = len(self.header)
        if not self.lines:  # an export may end every row, but not its header, with a separator
            self._first_length = len(cells)
        needed = max(self.positions[field] for field in ("order_id", *self.layout.needs)) + 1
        # People leave out or add empty last cells. But the same count comes of a slip in the
        # middle, which must not be risked where it could move an address into a column we show.
        fits = len(cells) >= needed and not any(map(str.strip, cells[width:]))
        if self._has_private and not self._named_width <= len(cells) <= width:
            fits = fits and len(cells) == self._first_length > width
        if isinstance(cells, Misquoted) and len(cells) != width:
            cause = "its quotes do not pair up"
        elif not fits:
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


def _spelling(header: list[str]) -> str:
    return ",".join(map(bare_word, header)).rstrip(",")


def tables(sheet: Sheet, file: str, layouts: Sequence[Layout]) -> Iterator[Table]:
    """A table for each header. A sheet has several if different exports were pasted into it."""
    is_header = HeaderSpotter(layouts)
    table = Table(sheet, file, *first_header(sheet, layouts), is_header)
    while table.next_header:
        line, header = table.next_header
        match = best_match(header, layouts)
        if match.lacking:
            table.problems.append(Problem(file, _UNKNOWN_HEADER, line))
            rest = (
                (n, row) for n, row in sheet.rows if row and is_header(row, row[0], after_gap=False)
            )
            table.next_header = next(rest, None)
        else:
            yield table
            table = Table(sheet, file, header, match, is_header)
    yield table
