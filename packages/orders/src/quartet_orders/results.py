"""What the server answers with. No field here can hold a street address or a phone number."""

from typing import Literal

import msgspec

# In the order in which an order moves through them.
Status = Literal[
    "unknown",
    "pending",
    "on_hold",
    "processing",
    "packed",
    "partially_shipped",
    "shipped",
    "delivered",
    "cancelled",
    "refunded",
]


class OrderError(Exception):
    """A failure that the user can put right; its text says how."""


class OrderNotFound(OrderError, LookupError):
    pass


class Item(msgspec.Struct, omit_defaults=True):
    name: str
    quantity: float | None = None
    status: str | None = None


class Parcel(msgspec.Struct, omit_defaults=True):
    carrier: str | None = None
    service: str | None = None
    tracking_number: str | None = None
    tracking_url: str | None = None
    tracking_damaged: bool | None = None
    tracking_status: str | None = None
    shipped_on: str | None = None


class Order(msgspec.Struct, omit_defaults=True, kw_only=True):
    order_id: str
    status: Status
    shop_status: str | None = None
    payment: str | None = None
    customer: str | None = None
    email: str | None = None
    ordered_on: str | None = None
    shipped_on: str | None = None
    expected_delivery: str | None = None
    delivered_on: str | None = None
    cancelled_on: str | None = None
    carrier: str | None = None
    tracking_number: str | None = None
    tracking_url: str | None = None
    parcels: list[Parcel] | None = None
    items: list[Item]
    units: float | None = None
    subtotal: str | None = None
    total: str | None = None
    refunded: str | None = None
    currency: str | None = None
    source: str
    as_of: str
    notes: list[str] | None = None


class OrderStatus(Order, omit_defaults=True, kw_only=True):
    """One order or, where several share the number, status `unknown` and each in `matches`."""

    matches: list[Order] | None = None


class OrderLine(msgspec.Struct, omit_defaults=True, kw_only=True):
    order_id: str
    status: Status
    ordered_on: str | None = None
    customer: str | None = None
    email: str | None = None
    total: str | None = None
    currency: str | None = None
    source: str
    as_of: str


class OrderPage(msgspec.Struct, omit_defaults=True):
    orders: list[OrderLine]
    total_matches: int
    as_of: str
    next_cursor: str | None = None
    notes: list[str] | None = None


class FileRead(msgspec.Struct):
    file: str
    layout: str
    rows: int
    as_of: str


class Summary(msgspec.Struct, omit_defaults=True):
    orders: int
    by_status: dict[Status, int]
    waiting_longest: list[OrderLine]
    files: list[FileRead]
    problems: list[str]
    as_of: str
    notes: list[str] | None = None
