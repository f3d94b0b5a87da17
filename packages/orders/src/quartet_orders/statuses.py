"""From a shop's own words and dates to one of our statuses, never claiming more than they say."""

import functools
import time
from collections.abc import Collection
from typing import Literal, get_args

from quartet_orders.records import NotADate, Origin, Row, bare_word, day_of
from quartet_orders.results import Status

STATUSES: tuple[Status, ...] = get_args(Status)
WAITING: tuple[Status, ...] = ("pending", "on_hold", "processing", "packed", "partially_shipped")

_SYNONYMS: dict[Status, str] = {
    "pending": "pending payment, awaiting payment, unpaid, pending availability, new,"
    " payment pending, not paid",
    "on_hold": "hold, held, backordered, back order, awaiting stock",
    "processing": "unfulfilled, unshipped, not shipped, paid, in progress, awaiting shipment,"
    " awaiting fulfillment, confirmed, preparing, awaiting fulfilment, awaiting dispatch,"
    " not sent, not dispatched, not yet shipped, to ship, to send, to pack, picking, packing,"
    " in production",
    "packed": "ready to ship, ready for dispatch, ready to send, ready to post",
    "partially_shipped": "partial, partially fulfilled, part shipped, partly shipped",
    "shipped": "fulfilled, completed, complete, dispatched, despatched, sent, posted, in transit,"
    " out for delivery, mailed, on its way",
    "cancelled": "canceled, void, voided",
}
_STILL_TRUE = ("paid", "confirmed")  # once the goods have gone, so the dates decide
_UNPAID = {"pending", "unpaid", "voided", "expired", "failed"}


COMMON_WORDS: dict[str, Status | Literal[""]] = {
    bare_word(word): status
    for status in STATUSES
    for word in (status, *_SYNONYMS.get(status, status).split(","))
}
COMMON_WORDS[""] = ""


def status_of(row: Row, origin: Origin) -> Status:
    if row.cancelled_on and _has_happened(row.cancelled_on, origin):
        return "cancelled"
    status = _meaning(row.status, origin)
    if status == "processing" and bare_word(row.status) in _STILL_TRUE and has_left(row, origin):
        status = ""
    if row.delivered_on and status in ("", "shipped") and _has_happened(row.delivered_on, origin):
        status = "delivered"
    elif not status:
        shipped = _has_happened(row.shipped_on, origin)
        status = "shipped" if shipped else origin.layout.default_status
    payment = bare_word(row.payment)
    if payment == "refunded" and status != "cancelled":
        return "refunded"
    if payment in _UNPAID and status == "processing":
        return "pending"
    return status


def _meaning(written: str, origin: Origin) -> Status | Literal[""]:
    """What the shop's word says; "" if it leaves the matter to the dates."""
    word = bare_word(written.removeprefix("wc-"))  # as WooCommerce's database spells statuses
    if "?" in written or (written and not word):
        return "unknown"
    return origin.layout.statuses.get(word, COMMON_WORDS.get(word, "unknown"))


def has_left(row: Row, origin: Origin) -> bool:
    return _has_happened(row.shipped_on, origin) or _has_happened(row.delivered_on, origin)


def _has_happened(date: str, origin: Origin) -> bool:
    """03/04/26 is a date whichever way it is read. "not yet" is none, and next week is a plan."""
    if not date or isinstance(date, NotADate):
        return False
    return day_of(date) <= _latest_day(origin.saved)


@functools.lru_cache(maxsize=1)
def _latest_day(moment: float) -> str:
    """The day at that moment in the time zone that is furthest ahead."""
    return time.strftime("%Y-%m-%d", time.gmtime(max(moment, 0) + 14 * 3600))


def combined(statuses: Collection[Status]) -> Status:
    """The status of an order whose rows disagree."""
    live = set(statuses) - {"cancelled", "refunded"} or set(statuses)
    slowest = min(live, key=STATUSES.index)
    if slowest in WAITING and live & {"partially_shipped", "shipped", "delivered"}:
        return "partially_shipped"
    return slowest
