"""From a shop's own words and dates to one of our statuses, never claiming more than they say."""

import functools
from collections.abc import Collection
from typing import Literal, get_args

from quartet_orders.records import Layout, NotADate, Row, folded
from quartet_orders.results import Status

STATUSES: tuple[Status, ...] = get_args(Status)
WAITING: tuple[Status, ...] = ("pending", "on_hold", "processing", "packed", "partially_shipped")

_SYNONYMS: dict[Status, str] = {
    "pending": "pending payment, awaiting payment, unpaid, pending availability",
    "on_hold": "hold, held, backordered, back order",
    "processing": "unfulfilled, unshipped, not shipped, paid, in progress, awaiting shipment,"
    " awaiting fulfillment, confirmed, preparing",
    "packed": "ready to ship, ready for dispatch",
    "partially_shipped": "partial, partially fulfilled, part shipped",
    "shipped": "fulfilled, completed, complete, dispatched, despatched, sent, posted, in transit,"
    " out for delivery",
    "cancelled": "canceled, void, voided",
}
_UNPAID = {"pending", "unpaid", "voided", "expired", "failed"}


@functools.lru_cache(maxsize=1024)
def bare_word(word: str) -> str:
    """One spelling for `On hold`, `on-hold` and `ON_HOLD.`."""
    return "".join(filter(str.isalnum, folded(word)))


_COMMON_WORDS: dict[str, Status | Literal[""]] = {
    bare_word(word): status
    for status in STATUSES
    for word in (status, *_SYNONYMS.get(status, status).split(","))
}
_COMMON_WORDS[""] = ""  # says nothing, which leaves it to the dates


def status_of(row: Row, layout: Layout) -> Status:
    if row.cancelled_on and _is_date(row.cancelled_on):
        return "cancelled"
    word, payment = bare_word(row.status), bare_word(row.payment)
    meaning = layout.statuses.get(word, _COMMON_WORDS.get(word, "unknown"))
    status = meaning or _status_from_dates(row) or layout.default_status
    if payment == "refunded" and status != "cancelled":
        return "refunded"
    if payment in _UNPAID and status == "processing":
        return "pending"
    return status


def _status_from_dates(row: Row) -> Status | None:
    if _is_date(row.delivered_on):
        return "delivered"
    return "shipped" if _is_date(row.shipped_on) else None


def _is_date(cell: str) -> bool:
    """03/04/26 is a date whichever way it is read; "not yet" is none."""
    return bool(cell) and not isinstance(cell, NotADate)


def combined(statuses: Collection[Status]) -> Status:
    """The status of an order whose rows disagree."""
    live = set(statuses) - {"cancelled", "refunded"} or set(statuses)
    slowest = min(live, key=STATUSES.index)
    if slowest in WAITING and live & {"partially_shipped", "shipped", "delivered"}:
        return "partially_shipped"
    return slowest
