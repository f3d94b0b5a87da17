"""What is kept in memory of an export: its rows, grouped into orders, and its problems.

A shop may have a million rows, so `Row` and `Record` opt out of the cycle collector. Nothing
that they point to may point back at them.
"""

import functools
import re
import unicodedata
from typing import Literal, NamedTuple

import msgspec

from quartet_orders.privacy import screened
from quartet_orders.results import Status

_BEFORE_A_NUMBER = re.compile(r"^(?:order(?: no\.?| number| id)?[ :#]+|n[or](?:\.| ))?[#' ]*")
_THOUSANDS_MARK = re.compile(r"(?<=\d)[, ](?=\d{3}\b)")
_IDLE_SPACE = re.compile(r"(?<!\d) | (?!\d)")  # but orders "12 3" and "1 23" are two orders


class AsWritten(str):
    """A date that could not be read with certainty, so it is shown but never compared."""

    __slots__ = ()


class NotADate(AsWritten):
    """A remark or a slip in a date column."""

    __slots__ = ()


class Row(msgspec.Struct, gc=False):
    """One row in our own terms, with decimal amounts and ISO dates that may end in a time.

    Empty means not given.
    """

    line: int
    order_id: str = ""
    other_id: str = ""  # a second number that people use; it stands in for a blank order_id
    internal_id: str = ""  # unique across all the shops of a platform
    status: str = ""  # the shop's own word
    payment: str = ""
    customer: str = ""
    other_name: str = ""  # the recipient or the user name
    email: str = ""
    ordered_on: str = ""
    updated_on: str = ""
    shipped_on: str = ""
    expected_delivery: str = ""
    delivered_on: str = ""
    cancelled_on: str = ""
    total: str = ""
    refunded: str = ""
    currency: str = ""
    item: str = ""
    quantity: str = ""
    item_status: str = ""
    line_price: str = ""
    line_total: str = ""  # line_price with its tax, shipping and discounts
    carrier: str = ""
    service: str = ""
    tracking_number: str = ""
    tracking_status: str = ""


class Layout(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """How to recognise and read one kind of export. The README explains each key."""

    name: str
    columns: dict[str, str | list[str]]
    kind: Literal["orders", "shipments"] = "orders"
    platform: str = ""
    needs: list[str] = []
    markers: list[str] = []
    statuses: dict[str, Status | Literal[""]] = {}
    default_status: Status = "unknown"
    unique_numbers: bool = False
    day_first: bool | None = None
    decimal_mark: Literal[".", ","] | None = None
    charges: list[str] = []
    discounts: list[str] = []


class OpenEnd(NamedTuple):
    """The last cell of a file with no final line break: typed by hand, or cut short."""

    line: int
    field: str
    text: str


class Origin(msgspec.Struct, frozen=True):
    """Where some rows came from."""

    file: str
    folder: str
    layout: Layout
    saved: float
    """When the file was last written, in seconds since 1970."""
    hidden: bool = False
    open_end: OpenEnd | None = None
    vague_total: str = ""
    """The name of the total's column, if it could as well mean the amount of one line."""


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

    def __str__(self) -> str:
        return f"{self.file}{f', line {self.line}' if self.line else ''}: {self.cause}"


class Export(msgspec.Struct):
    """A text file, or one sheet of a workbook."""

    origin: Origin
    records: dict[str, tuple[Record, ...]]
    """By key. Order numbers need not be unique even in one file."""
    rows: int
    problems: list[Problem] = []
    other_keys: list[tuple[str, str]] = []
    """Pairs of a tracking number or second number, and the key of its order."""
    as_labels: "Export | None" = None
    """The same rows read as a list of labels, if they could be one."""


def order_key(typed: str) -> str:
    """One spelling for `1042`, `#1042`, `Order 1,042` and `1042.0`. Leading zeros count."""
    bare = typed.lstrip("#")
    if bare.isdigit() and bare.isascii():
        return bare
    text = unicodedata.normalize("NFKC", typed.replace("№", "#")).casefold().strip()
    text = " ".join(re.sub("[‐-―−]", "-", text).split())  # mail programs turn hyphens into dashes
    text = _BEFORE_A_NUMBER.sub("", text).removesuffix(".0")
    return _IDLE_SPACE.sub("", _THOUSANDS_MARK.sub("", text))


def folded(text: str) -> str:
    """Text without case or accents, for comparing names."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text.replace("’", "'"))
        text = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return text.casefold()


@functools.lru_cache(maxsize=1024)
def bare_word(word: str) -> str:
    """One spelling for `On hold`, `on-hold` and `ON_HOLD.`."""
    return "".join(filter(str.isalnum, folded(word)))


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def day_of(date: str) -> str:
    """The ISO day of a row's date, or "" if it has none that can be compared."""
    return "" if isinstance(date, AsWritten) else date[:10]


def moment_of(date: str) -> str:
    """Like `day_of`, with the time if there is one."""
    return "" if isinstance(date, AsWritten) else date[:19].replace("T", " ")


def shown_date(date: str) -> str | None:
    return day_of(date) or screened(str(date)) or None
