"""Which of a catalog's orders pass a search's filters, and what they come to.

This gives the same answers as `Query.matches` would for each order, without visiting each one.
An order is known by its place in the list, oldest first. Each fact has an index from its distinct
values to their places, built at the first search that needs it. A filter then gives two sets: the
places that pass, and those that it cannot judge because the fact is missing.
"""

import bisect
import functools
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain
from typing import NamedTuple, TypeVar

from quartet_mcp.kit.text import fold
from quartet_orders.model.order import Status, due_day
from quartet_orders.model.query import Customer, Fact, Query, item_matches, item_words
from quartet_orders.model.totals import Totals
from quartet_orders.parsing.order_totals import has_doubtful_total
from quartet_orders.parsing.orders import expected_delivery, item_rows, total_of
from quartet_orders.parsing.records import Origin, Record
from quartet_orders.parsing.values.dates import day_of

Value = TypeVar("Value", bound=Hashable)
Places = set[int]


class Verdict(NamedTuple):
    passing: Places
    unjudged: Places


class Found(NamedTuple):
    places: Places
    unjudged: dict[Fact, Places]
    """The orders that only a missing fact keeps from matching."""


class _Kind(NamedTuple):
    """Orders whose amounts can be added up together."""

    status: Status
    currency: str
    has_total: bool


class Search:
    def __init__(self, oldest_first: Sequence[Record]) -> None:
        self._records = oldest_first

    def run(self, query: Query) -> Found:
        verdicts = dict(self._verdicts(query))
        if not verdicts:
            return Found(set(range(len(self._records))), {})
        places = set.intersection(*sorted((each.passing for each in verdicts.values()), key=len))
        unjudged: dict[Fact, Places] = {}
        for fact, verdict in verdicts.items():
            doubtful = verdict.unjudged.difference(*unjudged.values())
            for other in verdicts.values():
                doubtful = (doubtful & other.passing) | (doubtful & other.unjudged)
            if doubtful:
                unjudged[fact] = doubtful
        return Found(places, unjudged)

    def totals(self, places: Places) -> Totals:
        totals = Totals()
        amounts, refunds = self._amounts, self._refunds
        for kind, of_kind in self._by_kind.items():
            if found := places & of_kind:
                total = str(sum(map(amounts.__getitem__, found))) if kind.has_total else None
                refunded = str(sum(refunds[place] for place in refunds.keys() & found))
                totals.add(kind.status, total, refunded, kind.currency, orders=len(found))
        return totals

    def origins(self, places: Places) -> list[Origin]:
        return [origin for origin, own in self._by_origin.items() if not own.isdisjoint(places)]

    def _verdicts(self, query: Query) -> Iterator[tuple[Fact, Verdict]]:
        if query.statuses is not None:
            passing = set().union(*(self.by_status.get(each, ()) for each in query.statuses))
            yield "status", Verdict(passing, self.by_status.get("unknown", set()) - passing)
        if query.customer:
            yield "customer", self.for_customer(query.customer)
        if query.item:
            words = item_words(query.item)
            yield "item", _verdict(self._by_item, "", lambda item: item_matches(words, item))
        if query.since or query.until:
            yield "order date", self._between(*query.days)
        if query.late:
            today = str(query.today)
            yield "due date", _verdict(self._by_due_day, "", lambda due: due < today)

    def for_customer(self, typed: str) -> Verdict:
        customer = Customer.parse(typed)
        return _verdict(self._by_customer, ("", ""), lambda person: customer.matches(*person))

    def _between(self, first: str, last: str) -> Verdict:
        start = bisect.bisect_left(self._records, first, key=_day)
        end = bisect.bisect_right(self._records, last, key=_day)
        return Verdict(set(range(start, end)), set(range(self.undated)))

    @functools.cached_property
    def undated(self) -> int:
        """How many orders have no clear date. They have the first places."""
        return bisect.bisect_right(self._records, "", key=_day)

    @functools.cached_property
    def by_status(self) -> dict[Status, Places]:
        return _as_sets(self._index(lambda record: (record.status,)))

    @functools.cached_property
    def with_doubtful_total(self) -> Places:
        return {n for n, record in enumerate(self._records) if has_doubtful_total(record)}

    @functools.cached_property
    def _by_origin(self) -> dict[Origin, Places]:
        return _as_sets(self._index(lambda record: (record.origin,)))

    @functools.cached_property
    def _by_customer(self) -> dict[tuple[str, str], list[int]]:
        def person(record: Record) -> tuple[tuple[str, str]]:
            head = record.rows[0]
            return ((fold(f"{head.customer} {head.other_name}".strip()), fold(head.email)),)

        return self._index(person)

    @functools.cached_property
    def _by_item(self) -> dict[str, list[int]]:
        def items(record: Record) -> list[str]:
            texts = [fold(f"{row.item} {row.variant} {row.sku}") for row in item_rows(record)]
            return texts or [""]

        return self._index(items)

    @functools.cached_property
    def _by_due_day(self) -> dict[str, list[int]]:
        def due(record: Record) -> tuple[str]:
            ship_by, expected = record.rows[0].ship_by, expected_delivery(record)
            return (due_day(record.status, day_of(ship_by), day_of(expected)),)

        return self._index(due)

    @functools.cached_property
    def _by_kind(self) -> dict[_Kind, Places]:
        def kind(record: Record) -> tuple[tuple[Status, str, bool]]:
            return ((record.status, record.rows[0].currency, bool(total_of(record))),)

        return {_Kind(*each): set(places) for each, places in self._index(kind).items()}

    @functools.cached_property
    def _amounts(self) -> list[Decimal]:
        shared = functools.cache(Decimal)  # prices repeat, so one object serves many orders
        return [shared(total_of(record) or "0") for record in self._records]

    @functools.cached_property
    def _refunds(self) -> dict[int, Decimal]:
        cells = enumerate(record.rows[0].refunded for record in self._records)
        return {place: abs(Decimal(cell)) for place, cell in cells if cell.strip("-0.")}

    def _index(self, values_of: Callable[[Record], Iterable[Value]]) -> dict[Value, list[int]]:
        index = defaultdict(list)
        for place, record in zip(self._places, self._records, strict=True):
            for value in values_of(record):
                index[value].append(place)
        return dict(index)

    @functools.cached_property
    def _places(self) -> list[int]:
        """Made once, so that all the indexes share these numbers in memory."""
        return list(range(len(self._records)))


def _verdict(
    index: dict[Value, list[int]], missing: Value, passes: Callable[[Value], bool]
) -> Verdict:
    passing = (places for value, places in index.items() if value != missing and passes(value))
    return Verdict(set(chain.from_iterable(passing)), set(index.get(missing, ())))


def _as_sets(index: dict[Value, list[int]]) -> dict[Value, Places]:
    return {value: set(places) for value, places in index.items()}


def _day(record: Record) -> str:
    return day_of(record.rows[0].ordered_on)
