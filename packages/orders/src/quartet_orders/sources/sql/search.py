"""Counting, adding up and listing orders inside the database, by the rules that files follow.

The rules for statuses are written once, in Python, and the database does not know them. So:

1. The database sorts the orders into groups that have the same status words, the same currency,
   and dates on the same side of today. It counts each group and adds up its amounts.
2. For each group we build one example row and read it as any other row. What holds for that
   example order, such as being shipped or late, holds for the whole group.
3. A second statement lists the newest orders of the groups that match.

That works for a regular order: its rows agree, its dates are ISO, and its amounts are plain
numbers. Any other order is irregular. It is read whole and judged in Python, up to a limit.
"""

import asyncio
import heapq
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, NamedTuple, Self

import sqlalchemy as sa
from msgspec.structs import replace

from quartet_orders.errors import SourceError
from quartet_orders.model.listed import counted, left_out
from quartet_orders.model.order import Order, Status, iso_day
from quartet_orders.model.query import Fact, Query
from quartet_orders.model.totals import Totals
from quartet_orders.parsing.values.order_numbers import order_key
from quartet_orders.sources.sql import facts, filters
from quartet_orders.sources.sql.table import Select, Table

MAX_GROUPS = 5000
MAX_IRREGULAR = 10_000

_TOO_MANY_GROUPS = (
    f"The database's status columns hold more than {MAX_GROUPS:,} different texts. "
    "Use a view, or --layout, to name columns that hold only status words."
)


class Group(NamedTuple):
    """Regular orders with one signature or, if `signature` is None, one irregular order."""

    signature: str | None
    example: Order
    orders: int
    total: str | None
    refunded: str | None
    lacks: Fact | None = None
    """What these orders lack that a filter on customer, item or order date needs."""

    def matches(self, query: Query) -> bool:
        return not self.lacks and self._left_to_check(query).matches(self.example)

    def missing_fact(self, query: Query) -> Fact | None:
        rest = self._left_to_check(query)
        if rest.matches(self.example):
            return self.lacks
        missing = rest.missing_fact(self.example)
        return self.lacks if self.lacks and missing == "due date" else missing  # in Query's order

    def _left_to_check(self, query: Query) -> Query:
        if self.signature is None:
            return query
        return replace(query, customer=None, item=None, since=None, until=None)


class Tally(NamedTuple):
    by_status: Counter[Status]
    totals: Totals
    notes: list[str]


class Place(NamedTuple):
    """An order's place in a list. A regular order is read only if it is on the wanted page."""

    day: str
    number: object = None
    order: Order | None = None


class Search:
    """The orders that pass a query's filters on customer, item and order date, in groups."""

    def __init__(self, table: Table, query: Query) -> None:
        self.is_complete = True
        self.notes: list[str] = []
        self._table = table
        self._order = facts.of_each_order(table, query).c
        self._verdicts = {fact: self._order[fact] for fact in filters.verdicts(table, query)}
        self._groups: list[Group] = []

    @classmethod
    async def run(cls, table: Table, query: Query) -> Self:
        search = cls(table, query)
        if irregular := await search._count_regular():
            await search._read_irregular(irregular)
        return search

    def tally(self, query: Query) -> Tally:
        by_status: Counter[Status] = Counter()
        missing: Counter[Fact] = Counter()
        totals = Totals()
        for group in self._groups:
            status, currency = group.example.status, group.example.currency
            if group.matches(query):
                by_status[status] += group.orders
                totals.add(status, group.total, group.refunded, currency, group.orders)
            elif fact := group.missing_fact(query):
                missing[fact] += group.orders
        notes = [left_out(count, fact) for fact, count in missing.items()]
        examples = (group.example for group in self._groups)
        return Tally(by_status, totals, notes + self._table.why_missing(list(missing), examples))

    async def listed(
        self, query: Query, skip: int, limit: int, *, oldest_first: bool = False
    ) -> list[Order]:
        """One page of the orders that match. Those without a clear date come last."""

        def rank(place: Place) -> tuple[bool, str]:
            return bool(place.day) != oldest_first, place.day

        groups = [group for group in self._groups if group.matches(query)]
        signed = [group for group in groups if group.signature is not None]
        regular = await self._first_places(signed, skip + limit, oldest_first)
        whole = (group.example for group in groups if group.signature is None)
        irregular = [Place(iso_day(order.ordered_on), order=order) for order in whole]
        irregular.sort(key=rank, reverse=not oldest_first)
        places = list(heapq.merge(regular, irregular, key=rank, reverse=not oldest_first))
        return await self._orders_at(places[skip : skip + limit])

    async def _count_regular(self) -> int:
        """Returns how many orders are irregular."""
        order = self._order
        keys = [order.numbered, order.irregular, order.signature, *self._verdicts.values()]
        sums = [
            sa.func.count().label("orders"),
            sa.func.sum(order.total).label("total"),
            sa.func.sum(order.refunded).label("refunded"),
        ]
        rows = await self._table.rows(sa.select(*sums, *keys).group_by(*keys).limit(MAX_GROUPS + 1))
        if len(rows) > MAX_GROUPS:
            raise SourceError(_TOO_MANY_GROUPS)
        if not all(row.numbered for row in rows):
            self.notes.append("Left out the database's rows that have no order number.")
        regular = [row for row in rows if row.numbered and not row.irregular]
        examples = facts.examples(self._table, [row.signature for row in regular])
        for row, example in zip(regular, examples, strict=True):
            lacks = next((fact for fact in self._verdicts if getattr(row, fact) is None), None)
            amounts = _amount(row.total), _amount(row.refunded)
            self._groups.append(Group(row.signature, example, row.orders, *amounts, lacks))
        return sum(row.orders for row in rows if row.numbered and row.irregular)

    async def _read_irregular(self, count: int) -> None:
        order = self._order
        numbers = sa.select(order.number).where(order.numbered == 1, order.irregular == 1)
        newest = numbers.order_by(order.moment.desc().nulls_last(), order.number.desc())
        for each in await self._read(newest.limit(MAX_IRREGULAR)):
            self._groups.append(Group(None, each, 1, each.total, each.refunded))
        if count > MAX_IRREGULAR:
            self.is_complete = False
            self.notes.append(
                f"{counted(count - MAX_IRREGULAR, 'order')} in the database were not checked. It "
                "can judge an order only if its rows agree, its dates are dates or ISO text, and "
                "its total is a plain number. A view can put that right."
            )

    async def _first_places(self, groups: list[Group], limit: int, ascending: bool) -> list[Place]:
        signatures = {group.signature for group in groups}
        wanted = min(limit, sum(group.orders for group in groups))
        order, direction = self._order, sa.asc if ascending else sa.desc
        matching = (
            sa.select(sa.cast(order.moment, sa.Text).label("day"), order.number)
            .where(order.numbered == 1, order.irregular == 0, order.signature.in_(signatures))
            .where(*(verdict == 1 for verdict in self._verdicts.values()))
            .order_by(direction(order.moment), direction(order.number))
        )
        # Two statements, because PostgreSQL cannot use a usual index for DESC NULLS LAST.
        rows: list[Any] = []
        for part in (order.moment.is_not(None), order.moment.is_(None)):
            if len(rows) < wanted:
                rows += await self._table.rows(matching.where(part).limit(wanted - len(rows)))
        return [Place((day or "")[:10], number) for day, number in rows]

    async def _orders_at(self, places: list[Place]) -> list[Order]:
        numbers = [place.number for place in places if not place.order]
        read = await self._read(numbers) if numbers else []
        by_key = {order_key(order.order_id): order for order in read}
        found = (place.order or by_key.get(order_key(str(place.number))) for place in places)
        return [order for order in found if order]  # one may have been deleted meanwhile

    async def _read(self, numbers: Sequence[object] | Select) -> list[Order]:
        table = self._table
        rows = await table.rows(table.select_rows().where(table.number.in_(numbers)))
        return await asyncio.to_thread(table.orders_in, rows)


def _amount(added_up: Decimal | float | None) -> str | None:
    """SQLite adds in binary, so its sums end in stray digits."""
    return None if added_up is None else f"{round(Decimal(added_up), 4).normalize():f}"
