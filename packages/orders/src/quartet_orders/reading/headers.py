"""Finding a sheet's header, and noticing a further one where tables were pasted together."""

import re
from collections.abc import Sequence
from itertools import islice

from quartet_orders.reading.layouts import Match, best_match, closeness, column_names
from quartet_orders.reading.sheets import Sheet
from quartet_orders.records import Layout, bare_word
from quartet_orders.results import OrderError
from quartet_orders.statuses import COMMON_WORDS

HEADER_ROWS = 50
_ORDER_NUMBER = re.compile(r".{0,3}\d|.*\d\d")  # A1 and INV-1042, but not Address1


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


def first_header(sheet: Sheet, layouts: Sequence[Layout]) -> tuple[list[str], Match]:
    closest = UnknownLayout()
    for line, cells in islice(sheet.rows, HEADER_ROWS):
        if len(cells) > 1:
            match = best_match(cells, layouts)
            if not match.lacking:
                return cells, match
            closest = max(closest, UnknownLayout(match, line), key=lambda each: each.closeness)
    raise closest


class HeaderSpotter:
    """Tells a header from a row of values, whether or not a layout fits it."""

    def __init__(self, layouts: Sequence[Layout]) -> None:
        self._known = {name for each in layouts for name in column_names(each, *each.columns)}
        self._of_numbers = {name for each in layouts for name in column_names(each, "order_id")}

    def __call__(self, cells: list[str], number: str, after_gap: bool) -> bool:
        """`number` is the cell in the column that has held the order numbers so far."""
        if _ORDER_NUMBER.match(number):
            return False
        words = {bare_word(cell) for cell in cells if cell} - {""}
        known = len(words & self._known)
        if known > 2:  # a row of values can hold two, such as "Ordered" and "Courier"
            return True
        if len(words) < 2 or any(map(str.isdigit, words)):
            return False
        if bare_word(number) in self._of_numbers or (known == 2 and words & self._of_numbers):
            return True
        # Names that no layout knows stand out only by where they are.
        only_names = all(map(str.isalpha, words)) and words.isdisjoint(COMMON_WORDS)
        return after_gap and only_names and (len(words) == len(cells) > 2 or known == len(words))
