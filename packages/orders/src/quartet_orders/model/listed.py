"""A source's answers, worked out from a plain list of its orders."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date

from quartet_orders.model.order import UNSHIPPED, Order, iso_day
from quartet_orders.model.query import Fact, Query
from quartet_orders.model.source import Matches, Overview
from quartet_orders.model.totals import Totals

WAITING_SHOWN = 10
_LACKS: dict[Fact, str] = {
    "status": "whose status is unknown",
    "customer": "with no customer",
    "item": "with no item names",
    "order date": "whose date is missing or unclear",
    "due date": "still open with no due date",
}


def matches_among(
    newest_first: Sequence[Order], query: Query, skip: int, limit: int, as_of: str
) -> Matches:
    found = [order for order in newest_first if query.matches(order)]
    missing = Counter(filter(None, map(query.missing_fact, newest_first)))
    return Matches(
        orders=found[skip : skip + limit],
        count=len(found),
        totals=totals_of(found),
        as_of=as_of,
        notes=[left_out(count, fact) for fact, count in missing.items()],
    )


def overview_of(newest_first: Sequence[Order], today: date, as_of: str) -> Overview:
    dated = (order for order in reversed(newest_first) if iso_day(order.ordered_on))
    waiting = [order for order in dated if order.status in UNSHIPPED]
    late = matches_among(newest_first, Query(late=True, today=today), 0, 0, as_of)
    return Overview(
        by_status=Counter(order.status for order in newest_first),
        late=late.count,
        waiting_longest=waiting[:WAITING_SHOWN],
        totals=totals_of(newest_first),
        as_of=as_of,
        notes=[about_late_count(note) for note in late.notes],
    )


def totals_of(orders: Iterable[Order]) -> Totals:
    totals = Totals()
    for order in orders:
        totals.add(order.status, order.total, order.refunded, order.currency)
    return totals


def left_out(count: int, fact: Fact) -> str:
    """The note for orders that a filter could not judge."""
    return f"Left out {counted(count, 'order')} {_LACKS[fact]}."


def about_late_count(note: str) -> str:
    """A note of the search for late orders, as a summary gives it."""
    return f"On the count of late orders: {note}"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
