"""One order, the same from every source. No field can hold a street address or a phone number.

A shop says up to three things of an order: its status, its payment and its fulfilment. Each is
kept in the shop's own word, and `status` is what the three come to.
"""

import datetime
import time
from typing import Literal, get_args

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
    "ready_for_pickup",
    "delivered",
    "returned",
    "cancelled",
    "refunded",
]
STATUSES: tuple[Status, ...] = get_args(Status)
UNSHIPPED: tuple[Status, ...] = ("pending", "on_hold", "processing", "packed", "partially_shipped")
OPEN: tuple[Status, ...] = (*UNSHIPPED, "shipped")
"""The customer is still waiting for these, so only they can be late."""
UNDONE: tuple[Status, ...] = ("returned", "cancelled", "refunded")
"""The shop does not keep the money for these."""
NO_LINK = ""
"""A parcel's `tracking_url` where its number is in doubt, so that no link is made from it."""


class Item(msgspec.Struct, omit_defaults=True):
    name: str
    quantity: float | None = None
    status: str | None = None
    sku: str | None = None
    variant: str | None = None

    @property
    def searched_text(self) -> str:
        return f"{self.name} {self.variant or ''} {self.sku or ''}"


class Parcel(msgspec.Struct, omit_defaults=True):
    carrier: str | None = None
    service: str | None = None
    tracking_number: str | None = None
    tracking_url: str | None = None
    tracking_damaged: bool | None = None
    tracking_status: str | None = None
    shipped_on: str | None = None
    expected_delivery: str | None = None
    delivered_on: str | None = None


# A date is an ISO day or, if it could not be read, the shop's own text. An amount is decimal text.
# Sources give names whole. `answers.shown` cuts them, and fills in the last four fields.
class Order(msgspec.Struct, omit_defaults=True, kw_only=True):
    order_id: str
    status: Status
    shop_status: str | None = None
    payment: str | None = None
    fulfilment: str | None = None
    customer: str | None = None
    email: str | None = None
    ordered_on: str | None = None
    ship_by: str | None = None
    shipped_on: str | None = None
    expected_delivery: str | None = None
    delivered_on: str | None = None
    cancelled_on: str | None = None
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
    carrier: str | None = None
    tracking_number: str | None = None
    tracking_url: str | None = None
    days_late: int | None = None


def iso_day(date: str | None) -> str:
    """The day of an order's date, or "" if it is missing or could not be read."""
    try:
        day = str(datetime.date.fromisoformat(date or ""))
    except ValueError:
        return ""
    return day if day == date else ""  # Python also reads 20260914 and 2026-W38-1


def due_day(status: Status, ship_by: str, expected_delivery: str) -> str:
    """The ISO day after which an order is late, or "" if it has none."""
    if status in UNSHIPPED and ship_by:
        return min(ship_by, expected_delivery or ship_by)
    return expected_delivery if status in OPEN else ""


def due_day_of(order: Order) -> str:
    return due_day(order.status, iso_day(order.ship_by), iso_day(order.expected_delivery))


def timestamp(seconds: float | None = None) -> str:
    """A time, or now, as `as_of` spells it."""
    moment = time.time() if seconds is None else max(seconds, 0)
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(moment))
