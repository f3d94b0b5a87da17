"""A source's answers, worked out from a plain list of its orders."""

import difflib
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import islice

from quartet_mcp.kit.text import fold
from quartet_orders.model.order import UNSHIPPED, Order, iso_day
from quartet_orders.model.privacy import before_a_number, email_alone
from quartet_orders.model.query import Customer, Fact, Query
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
    notes = [left_out(count, fact) for fact, count in missing.items()]
    if query.customer and not any(map(Query(customer=query.customer).matches, newest_first)):
        people = ((order.customer or "", order.email or "") for order in newest_first)
        notes += similar_customers(query.customer, people)
    return Matches(
        orders=found[skip : skip + limit],
        count=len(found),
        totals=totals_of(found),
        as_of=as_of,
        notes=notes,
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


def similar_customers(typed: str, people: Iterable[tuple[str, str]]) -> list[str]:
    """The note for a search that found nobody. `people` are pairs of a name and an email."""
    customer = Customer.parse(typed)
    wanted = [customer.email] if customer.email else customer.words[:5]
    words = {person: set(fold(" ".join(person)).split()) for person in dict.fromkeys(people)}
    known = {
        word for each in words.values() for word in each if ("@" in word) == bool(customer.email)
    }
    likeness = 0.92 if customer.email else 0.75  # addresses at one domain are much alike anyway
    close = [set(difflib.get_close_matches(word, known, 5, likeness)) for word in wanted]
    similar = (person for person in words if close and all(each & words[person] for each in close))
    shown = [
        " ".join(filter(None, (before_a_number(name), email and f"<{email_alone(email)}>")))
        for name, email in islice(similar, 5)
    ]
    return [f"No customer matches. Similar: {'; '.join(shown)}."] if shown else []


def about_late_count(note: str) -> str:
    """A note of the search for late orders, as a summary gives it."""
    return f"On the count of late orders: {note}"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
