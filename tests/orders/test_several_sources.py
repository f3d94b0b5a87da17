"""Several sources behind the same tools, and what happens when one fails."""

import asyncio
from datetime import date, timedelta

import pytest

from quartet_orders.errors import OrderNotFound, SourceError
from quartet_orders.model.listed import matches_among, overview_of
from quartet_orders.model.order import Order
from quartet_orders.model.query import Query
from quartet_orders.model.source import Lookup, Source
from quartet_orders.service import Service

AS_OF = "2026-09-12T09:00:00Z"


class Shop(Source):
    """Order n was placed n days into the year, and costs 1.00."""

    def __init__(self, name, numbers):
        self.name, self.is_down, self.is_closed = name, False, False
        self._orders = [self._order(n) for n in sorted(numbers, reverse=True)]

    def _order(self, n):
        day = str(date(2026, 1, 1) + timedelta(n))
        facts = {"status": "packed", "ordered_on": day, "items": [], "total": "1.00"}
        return Order(order_id=str(n), source=self.name, as_of=AS_OF, **facts)

    async def orders(self):
        if self.is_down:
            raise SourceError("the key was refused.")
        return self._orders

    async def look_up(self, number):
        found = [order for order in await self.orders() if order.order_id == number]
        return Lookup(orders=found, hints=[f"{self.name} shows 60 days."])

    async def find(self, query, skip, limit):
        return matches_among(await self.orders(), query, skip, limit, AS_OF)

    async def summary(self, today):
        return overview_of(await self.orders(), today, AS_OF)

    async def close(self):
        self.is_closed = True


class SilentShop(Shop):
    deadline = 0.01

    async def orders(self):
        await asyncio.Event().wait()


async def test_a_number_in_two_sources_gives_both():
    service = Service([Shop("A", [1, 2]), Shop("B", [2])])
    assert (await service.look_up("1")).structured.source == "A"
    answer = (await service.look_up("2")).structured
    assert (answer.status, [order.source for order in answer.matches]) == ("unknown", ["A", "B"])
    with pytest.raises(OrderNotFound, match=r"A shows 60 days\.\nB shows"):
        await service.look_up("3")


async def test_pages_merge_the_sources_by_day():
    service = Service([Shop("A", range(0, 90, 3)), Shop("B", range(1, 60, 3)), Shop("C", [])])
    pages = [(await service.find(Query())).structured]
    while cursor := pages[-1].next_cursor:
        pages.append((await service.find(Query(), cursor)).structured)
    rows = [(int(row.order_id), row.source) for page in pages for row in page.orders]
    expected = [*((n, "A") for n in range(0, 90, 3)), *((n, "B") for n in range(1, 60, 3))]
    assert rows == sorted(expected, reverse=True)
    assert {(page.total_matches, page.totals[0].total) for page in pages} == {(50, "50.00")}


async def test_the_summary_adds_the_sources_up():
    summary = (await Service([Shop("A", range(2, 20)), Shop("B", [1])]).summary()).structured
    assert (summary.orders, summary.by_status) == (19, {"packed": 19})
    assert [int(row.order_id) for row in summary.waiting_longest] == list(range(1, 11))


async def test_a_failed_source_is_named_and_is_never_no_such_order():
    up, down = Shop("A", [1]), Shop("B", [2])
    service, down.is_down = Service([up, down]), True
    answers = [await service.look_up("1"), await service.find(Query()), await service.summary()]
    for answer in answers:
        assert answer.structured.notes[0] == "Left out B, which failed: the key was refused."
    assert answers[1].text.startswith("Matching orders: at least 1.")
    with pytest.raises(SourceError, match="B, which failed"):
        await service.look_up("2")
    up.is_down = True
    with pytest.raises(SourceError, match=r"(?s)A, which failed.*B, which failed"):
        await service.find(Query())


async def test_a_silent_source_is_given_up_at_its_deadline():
    with pytest.raises(SourceError, match=r"B did not answer within 0\.01 seconds"):
        await Service([SilentShop("B", [1])]).look_up("1")
    answer = await Service([Shop("A", [1]), SilentShop("B", [1])]).look_up("1")
    assert (answer.structured.source, "B did not answer" in answer.text) == ("A", True)


async def test_closing_reaches_every_source():
    shops = [Shop("A", []), Shop("B", [])]
    await Service(shops).close()
    assert all(shop.is_closed for shop in shops)
