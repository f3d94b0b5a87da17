"""Finding a sheet's header, and noticing a further one where tables were pasted together."""

import re
from collections.abc import Sequence
from itertools import islice

from quartet_orders.errors import OrderError
from quartet_orders.parsing.columns import Match, bare_name, best_match
from quartet_orders.parsing.layouts import Layout
from quartet_orders.parsing.values.spelling import bare_word
from quartet_orders.parsing.values.statuses import everyday_words
from quartet_orders.sources.files.sheets import Sheet

HEADER_ROWS = 50
_ORDER_NUMBER = re.compile(r".{0,3}\d|.*\d\d")  # A1 and INV-1042, but not Address1
_VALUE = re.compile(r"^\W*\d|@")  # a number, a date or an email address
_HOUSE_NUMBER = re.compile(r" \d")


class UnknownLayout(OrderError):
    """`closest` is the row that is most like a header, if any is like one at all."""

    def __init__(self, closest: Match | None = None) -> None:
        self.closest = closest
        cause = closest.cause() if closest else f"no header in its first {HEADER_ROWS} rows."
        super().__init__(f"unknown layout: {cause}")

    @property
    def closeness(self) -> tuple[int, int]:
        return (self.closest.closeness, len(self.closest.header)) if self.closest else (-1000, 0)

    @property
    def has_order_numbers(self) -> bool:
        return self.closest is not None and "order_id" in self.closest.positions

    @property
    def advice(self) -> str:
        return self.closest.advice() if self.closest else "Add a row that names its columns."


def first_header(sheet: Sheet, layouts: Sequence[Layout]) -> Match:
    refusal = UnknownLayout()
    for _, cells in islice(sheet.rows, HEADER_ROWS):
        if sum(map(bool, cells)) > 1:
            match = best_match(cells, layouts)
            if not match.lacking:
                return match
            if _may_be_quoted(match):
                refusal = max(refusal, UnknownLayout(match), key=lambda each: each.closeness)
    raise refusal


def _may_be_quoted(match: Match) -> bool:
    """A refusal lists the header's cells. In a file without a header, one could be an address."""
    names = {bare_word(match.header[place]) for place in match.positions.values()}
    known_columns = len(names - everyday_words().keys())
    if any(map(_VALUE.search, match.header)):
        return known_columns > 2
    return known_columns > 0 or not any(map(_HOUSE_NUMBER.search, match.header))


class HeaderSpotter:
    """Tells a header from a row of values, whether or not a layout fits it."""

    def __init__(self, layouts: Sequence[Layout]) -> None:
        names = (name for each in layouts for field in each.columns for name in each.names(field))
        # "Paid" and "Shipped" name columns, but are values far more often.
        self._known = set(map(bare_name, set(names))) - everyday_words().keys()
        self._of_numbers = {bare_name(name) for each in layouts for name in each.names("order_id")}

    def __call__(self, cells: list[str], number: str, after_gap: bool) -> bool:
        """`number` is the cell in the column that has held the order numbers so far."""
        if _ORDER_NUMBER.match(number):
            return False
        words = {bare_word(cell) for cell in cells if cell} - {""}
        known = len(words & self._known)
        if known > 2:  # a row of values can hold two, such as "Customer" and "Courier"
            return True
        if len(words) < 2 or any(map(str.isdigit, words)):
            return False
        if bare_word(number) in self._of_numbers or (known == 2 and words & self._of_numbers):
            return True
        # Names that no layout knows stand out only by where they are.
        only_names = all(map(str.isalpha, words)) and words.isdisjoint(everyday_words())
        return after_gap and only_names and (len(words) == len(cells) > 2 or known == len(words))
