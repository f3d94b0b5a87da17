"""The questions that can be put to a shop. `reading.live` adds following its files."""

import asyncio
import functools
import math
import time
from datetime import date
from typing import Generic, TypeVar

import msgspec

from quartet_orders import answers, listing, wording
from quartet_orders.catalog import Catalog
from quartet_orders.results import OrderPage, OrderStatus, Status, Summary

T = TypeVar("T")


class Answer(msgspec.Struct, Generic[T], eq=False):
    """A result and its text. Answers are remembered and shared, so nobody may change one."""

    structured: T
    text: str


class Shop:
    def __init__(self, catalog: Catalog) -> None:
        self._refresh_at = math.inf
        self._use(catalog)

    async def read_ahead(self) -> None:
        """Read the files before anyone asks, in a shop that has any."""

    async def look_up(self, order_id: str) -> Answer[OrderStatus]:
        await self._current()
        return self._answer(order_id)

    async def find(
        self,
        customer: str | None,
        status: Status | None,
        since: date | None,
        until: date | None,
        cursor: str | None,
    ) -> Answer[OrderPage]:
        query = listing.Query(customer, status, since, until)
        search = functools.partial(listing.find_orders, await self._current(), query, cursor)
        # Only a search by customer takes longer as the shop grows.
        page = await asyncio.to_thread(search) if customer else search()
        return Answer(page, wording.page_text(page))

    async def summary(self) -> Summary:
        return listing.summary(await self._current())

    async def complete(self, typed: str) -> list[str]:
        return listing.numbers_starting(await self._current(), typed)

    async def _current(self) -> Catalog:
        if time.monotonic() >= self._refresh_at:
            await self._refresh()
        return self._catalog

    async def _refresh(self) -> None:
        """Catch up with the files, in a shop that has any."""

    def _use(self, catalog: Catalog) -> None:
        @functools.lru_cache(maxsize=1024)
        def answer(order_id: str) -> Answer[OrderStatus]:
            order = answers.order_status(catalog, order_id)
            return Answer(order, wording.order_text(order))

        self._catalog, self._answer = catalog, answer
