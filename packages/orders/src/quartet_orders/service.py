"""The one object that `server.py` calls. It puts each question to every source, all at once.

If a source fails, the others answer and the result names it. If all fail, that is the error.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from datetime import date
from importlib.util import find_spec
from typing import Generic, TypeVar

import msgspec
from msgspec.structs import replace

from quartet_orders.answers import combined, paging, text
from quartet_orders.errors import OrderError, SourceError
from quartet_orders.model.query import Query
from quartet_orders.model.source import Source
from quartet_orders.results import OrderPage, OrderStatus, Summary
from quartet_orders.settings import Settings
from quartet_orders.sources.sample import SAMPLE_DAY, SampleSource

T = TypeVar("T")


class Answer(msgspec.Struct, Generic[T]):
    structured: T
    text: str


def sources_for(settings: Settings) -> list[Source]:
    """The real sources. Each is imported only if it is on, since its libraries are slow to load."""
    sources: list[Source] = []
    if settings.source:
        from quartet_orders.sources.files.source import FileSource

        sources.append(FileSource(settings.source, settings.layout, settings.date_order))
    if settings.shopify:
        from quartet_orders.sources.shopify.source import ShopifySource

        sources.append(ShopifySource(settings))
    if settings.woocommerce:
        from quartet_orders.sources.woocommerce.source import WooCommerceSource

        sources.append(WooCommerceSource(settings))
    if settings.has_database:
        sources.append(_database_source(settings))
    return sources


def _database_source(settings: Settings) -> Source:
    if not (find_spec("sqlalchemy") and find_spec("psycopg")):
        raise OrderError(
            "Reading a database needs the extra `sql`. In a clone of Quartet, run "
            'uv tool install "./packages/orders[sql]", or "./packages/host[sql]" for `quartet`.'
        )
    from quartet_orders.sources.sql.source import SqlSource

    return SqlSource(settings)


def service_for(settings: Settings) -> "Service":
    if settings.has_real_source:
        return Service(sources_for(settings))
    return Service([SampleSource()], today=lambda: SAMPLE_DAY)


class Service:
    def __init__(self, sources: Sequence[Source], today: Callable[[], date] = date.today) -> None:
        self._sources, self._today = sources, today

    async def look_up(self, number: str) -> Answer[OrderStatus]:
        found, failures = await self._ask_all(lambda _, source: source.look_up(number))
        order = combined.order_status(number, list(found.values()), failures, self._today())
        return Answer(order, text.order_text(order))

    async def find(self, query: Query, cursor: str | None = None) -> Answer[OrderPage]:
        if query.since and query.until and query.since > query.until:
            raise OrderError(f"since ({query.since}) is after until ({query.until}).")
        query = replace(
            query,
            customer=(query.customer or "").strip() or None,
            item=(query.item or "").strip() or None,
            today=self._today(),
        )
        places = paging.places_in(cursor, query, len(self._sources))
        found, failures = await self._ask_all(
            lambda n, source: source.find(query, places[n].skip, paging.PAGE_SIZE)
        )
        orders, next_cursor = paging.next_page(found, places, query)
        page = combined.order_page(orders, list(found.values()), failures, query)
        page.next_cursor = next_cursor
        return Answer(page, text.page_text(page))

    async def summary(self) -> Answer[Summary]:
        today = self._today()
        found, failures = await self._ask_all(lambda _, source: source.summary(today))
        summary = combined.summary(list(found.values()), failures, today)
        return Answer(summary, text.summary_text(summary))

    async def complete(self, typed: str) -> list[str]:
        found, _ = await self._ask_all(lambda _, source: source.complete(typed))
        return list(dict.fromkeys(number for numbers in found.values() for number in numbers))

    async def prepare(self) -> None:
        await asyncio.gather(*(source.prepare() for source in self._sources))

    async def close(self) -> None:
        await asyncio.gather(*(source.close() for source in self._sources))

    async def _ask_all(
        self, question: Callable[[int, Source], Awaitable[T]]
    ) -> tuple[dict[int, T], list[str]]:
        """The replies by the number of their source, and a sentence for each that failed."""
        asked = [_in_time(source, question(n, source)) for n, source in enumerate(self._sources)]
        replies = await asyncio.gather(*asked) if len(asked) > 1 else [await asked[0]]
        found, failures = {}, []
        for n, reply in enumerate(replies):
            if not isinstance(reply, OrderError):
                found[n] = reply
            elif len(replies) == 1:
                raise reply
            else:
                failures.append(f"Left out {self._sources[n].name}, which failed: {reply}")
        if not found:
            raise SourceError("\n".join(failures))
        return found, failures


async def _in_time(source: Source, reply: Awaitable[T]) -> T | OrderError:
    try:
        async with asyncio.timeout(source.deadline):
            return await reply
    except TimeoutError:
        return SourceError(f"{source.name} did not answer within {source.deadline:g} seconds.")
    except OrderError as error:
        return error
