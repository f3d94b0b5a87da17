"""What is kept in memory of an export: its rows, grouped into orders, and its problems.

A shop may have a million rows, so `Row` and `Record` opt out of the cycle collector. Nothing
that they point to may point back at them.
"""

import msgspec

from quartet_orders.model.order import Status
from quartet_orders.parsing.columns import Match
from quartet_orders.parsing.layouts import Layout

MAX_NAMESAKES = 20  # orders with one number that are told apart
ROW_SKIPPED = "row skipped"
DATE_FIELDS = (
    *("ordered_on", "updated_on", "ship_by", "shipped_on", "expected_delivery"),
    *("delivered_on", "cancelled_on"),
)


class Row(msgspec.Struct, gc=False):
    """One row in our own terms, with decimal amounts and ISO dates that may end in a time.

    Empty means not given.
    """

    line: int
    order_id: str = ""
    other_id: str = ""  # a second number that people use; it stands in for a blank order_id
    internal_id: str = ""  # unique across all the shops of a platform
    status: str = ""  # these three are the shop's own words
    fulfilment: str = ""
    payment: str = ""
    customer: str = ""
    other_name: str = ""  # the recipient or the user name
    email: str = ""
    ordered_on: str = ""
    updated_on: str = ""
    ship_by: str = ""
    shipped_on: str = ""
    expected_delivery: str = ""
    delivered_on: str = ""
    cancelled_on: str = ""
    total: str = ""
    refunded: str = ""
    currency: str = ""
    item: str = ""
    sku: str = ""
    variant: str = ""
    quantity: str = ""
    item_status: str = ""
    line_price: str = ""
    line_total: str = ""  # line_price with its tax, shipping and discounts
    carrier: str = ""
    service: str = ""
    tracking_number: str = ""
    tracking_status: str = ""

    @property
    def status_word(self) -> str:
        return self.status or self.fulfilment

    @property
    def item_name(self) -> str:
        return self.item or self.sku


class Origin(msgspec.Struct, frozen=True, eq=False):
    """Where some rows came from."""

    file: str
    match: Match
    saved: float
    """When the file was last written, in seconds since 1970."""
    folder: str = ""
    hidden: bool = False
    guessed_encoding: str = ""
    open_line: int | None = None
    """The last line, if it has no line break and ends in a column that is read."""

    @property
    def layout(self) -> Layout:
        return self.match.layout

    @property
    def lists_labels(self) -> bool:
        return self.match.layout.kind == "shipments"

    def reads(self, *fields: str) -> bool:
        """Whether it has a column for any of these fields."""
        positions = self.match.positions
        return any(field in positions or f"{field} 1" in positions for field in fields)


class Record(msgspec.Struct, gc=False):
    """One order. Its first row holds what is true of the whole order."""

    key: str
    status: Status
    rows: tuple[Row, ...] | list[Row]
    """A tuple, which the cycle collector soon forgets, unless the order is very long."""
    origin: Origin
    older: tuple["Record", ...] = ()
    """The same order in earlier exports, newest first."""
    labels: tuple["Record", ...] = ()
    """Its entries in shipment exports, newest first."""
    notes: tuple[str, ...] = ()


class Problem(msgspec.Struct, frozen=True, gc=False):
    file: str
    cause: str
    line: int | None = None
    key: str = ""
    """The order that it affects, if known."""
    advice: str = ""
    """How to put it right, where that is too long to repeat in every answer."""

    def __str__(self) -> str:
        return f"{self.file}{f', line {self.line}' if self.line else ''}: {self.cause}"

    def in_full(self) -> str:
        return f"{self} {self.advice}".rstrip()


class Export(msgspec.Struct):
    """One table: a text file, or a sheet of a workbook."""

    origin: Origin
    records: dict[str, tuple[Record, ...]]
    """By key. Order numbers need not be unique even in one file."""
    rows: int
    problems: list[Problem] = []
    other_keys: list[tuple[str, str]] = []
    """Pairs of a tracking number or second number, and the key of its order."""
