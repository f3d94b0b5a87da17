"""Each tool's result, from the replies of the sources that answered.

`failures` has a sentence for each source that did not. They head the notes of every result.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date

from msgspec.structs import asdict

from quartet_orders.answers.shown import as_row, in_full
from quartet_orders.errors import OrderNotFound, SourceError
from quartet_orders.model.listed import WAITING_SHOWN, counted
from quartet_orders.model.order import STATUSES, Order, Status, iso_day
from quartet_orders.model.query import Query
from quartet_orders.model.source import Lookup, Matches, Overview
from quartet_orders.model.totals import Totals
from quartet_orders.results import OrderLine, OrderPage, OrderStatus, Summary

MAX_MATCHES = 20  # orders with one number
MAX_LISTED = 250  # items, and parcels, in one answer
_COUNTED_TWICE = "An order that is in two sources is counted in both."


def order_status(
    typed: str, found: Sequence[Lookup], failures: list[str], today: date
) -> OrderStatus:
    orders = [order for each in found for order in each.orders]
    notes = [*failures, *(note for each in found for note in each.notes)]
    if not orders:
        raise _not_found(typed, found, failures)
    # The more orders share the answer, the less of each fits in it.
    first = orders[:MAX_MATCHES]
    shown = [in_full(order, today, MAX_LISTED // len(first)) for order in first]
    if len(shown) == 1:
        answer = OrderStatus(**asdict(shown[0]))
        answer.notes = [*notes, *(answer.notes or ())] or None
        return answer
    return OrderStatus(
        order_id=typed.strip(),
        status="unknown",
        items=[],
        source=", ".join(dict.fromkeys(order.source for order in shown)),
        as_of=min(order.as_of for order in shown),
        notes=[*notes, f"{len(orders)} orders match. Ask which customer or shop is meant."],
        matches=shown,
    )


def _not_found(typed: str, found: Sequence[Lookup], failures: list[str]) -> Exception:
    if failures:  # the order may well be in the source that failed
        return SourceError("\n".join([*failures, f'The other sources do not have "{typed}".']))
    sizes = [each.searched for each in found]
    among = "" if None in sizes else f" among {counted(sum(filter(None, sizes)), 'order')}"
    advice = "Check the number, or search by customer with find_orders."
    more = (line for each in found for line in (*each.hints, *each.notes))
    message = f'No order or tracking number "{typed}"{among}. {advice}'
    return OrderNotFound("\n".join([message, *dict.fromkeys(more)]))


def order_page(
    orders: list[Order], found: Sequence[Matches], failures: list[str], query: Query
) -> OrderPage:
    totals, as_of = _sum(each.totals for each in found), max(each.as_of for each in found)
    notes = [*failures, *(note for each in found for note in each.notes), *_totals_notes(totals)]
    if sum(bool(each.count) for each in found) > 1:
        notes.append(_COUNTED_TWICE)
    return OrderPage(
        orders=_rows(orders, as_of, query, name_sources=len(found) + len(failures) > 1),
        total_matches=sum(each.count for each in found),
        complete=not failures and all(each.complete for each in found),
        totals=totals.by_currency() or None,
        as_of=as_of,
        notes=list(dict.fromkeys(notes)) or None,
    )


def summary(found: Sequence[Overview], failures: list[str], today: date) -> Summary:
    counts: Counter[Status] = Counter()
    for each in found:
        counts.update(each.by_status)
    waiting = [order for each in found for order in each.waiting_longest]
    waiting.sort(key=lambda order: iso_day(order.ordered_on))
    totals, as_of = _sum(each.totals for each in found), max(each.as_of for each in found)
    notes = [*failures, *(note for each in found for note in each.notes), *_totals_notes(totals)]
    if len(found) > 1:
        notes.append(_COUNTED_TWICE)
    has_several = len(found) + len(failures) > 1
    return Summary(
        orders=counts.total(),
        by_status={status: counts[status] for status in STATUSES if counts[status]},
        late=sum(each.late for each in found),
        totals=totals.by_currency(),
        waiting_longest=_rows(waiting[:WAITING_SHOWN], as_of, Query(today=today), has_several),
        files=[file for each in found for file in each.files],
        problems=[problem for each in found for problem in each.problems],
        as_of=as_of,
        notes=list(dict.fromkeys(notes)) or None,
    )


def _rows(orders: list[Order], as_of: str, query: Query, name_sources: bool) -> list[OrderLine]:
    numbers = Counter(order.order_id for order in orders)
    rows = [as_row(order, query.today, query.item) for order in orders]
    for row, order in zip(rows, orders, strict=True):
        if name_sources or numbers[order.order_id] > 1:
            row.source = order.source
        if order.as_of[:10] != as_of[:10]:
            row.as_of = order.as_of[:10]
    return rows


def _sum(parts: Iterable[Totals]) -> Totals:
    totals = Totals()
    for part in parts:
        totals.include(part)
    return totals


def _totals_notes(totals: Totals) -> list[str]:
    if not totals.without_total or not totals.by_currency():
        return []
    return [f"The totals leave out {counted(totals.without_total, 'order')} with no amount."]
