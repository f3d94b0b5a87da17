"""How far one row says that its order has come."""

import functools
import time

from quartet_orders.model.order import Status
from quartet_orders.parsing.records import Origin, Row
from quartet_orders.parsing.values.dates import NotADate, day_of
from quartet_orders.parsing.values.statuses import status_of


def status_of_row(row: Row, origin: Origin) -> Status:
    return status_of(
        origin.match.layout,
        row.status,
        row.fulfilment or remark_on_shipping(row),
        row.payment,
        has_happened(row.shipped_on, origin),
        has_happened(row.delivered_on, origin),
        has_happened(row.cancelled_on, origin),
        _is_refunded_in_full(row),
    )


def remark_on_shipping(row: Row) -> str:
    """Where a ship date stands in for the status, people also type "cancelled" in its place."""
    return row.shipped_on if not row.status and isinstance(row.shipped_on, NotADate) else ""


def _is_refunded_in_full(row: Row) -> bool:
    return bool(row.refunded and row.total) and 0 < float(row.total) <= abs(float(row.refunded))


def has_happened(date: str, origin: Origin) -> bool:
    """03/04/26 is a date whichever way it is read. "not yet" is none, and next week is a plan."""
    if not date or isinstance(date, NotADate):
        return False
    return day_of(date) <= _latest_day(origin.saved)


@functools.lru_cache(maxsize=1)
def _latest_day(moment: float) -> str:
    """The day at that moment in the time zone that is furthest ahead."""
    return time.strftime("%Y-%m-%d", time.gmtime(max(moment, 0) + 14 * 3600))
