"""The three questions, put to a database."""

from collections.abc import Awaitable, Callable
from datetime import date
from typing import TypeVar

from quartet_orders.errors import SourceError
from quartet_orders.model.listed import WAITING_SHOWN, about_late_count
from quartet_orders.model.order import iso_day, timestamp
from quartet_orders.model.query import Query
from quartet_orders.model.source import Lookup, Matches, Overview, Source
from quartet_orders.parsing.layouts import load_layouts
from quartet_orders.settings import Settings
from quartet_orders.sources.sql.database import Database
from quartet_orders.sources.sql.look_up import Finder
from quartet_orders.sources.sql.search import Search
from quartet_orders.sources.sql.table import SOURCE_NAME, Table

T = TypeVar("T")


class SqlSource(Source):
    name = SOURCE_NAME

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._database: Database | None = None
        self._finder: Finder | None = None

    async def look_up(self, number: str) -> Lookup:
        return Lookup(orders=await self._ask(lambda finder: finder.find(number)))

    async def find(self, query: Query, skip: int, limit: int) -> Matches:
        as_of = timestamp()
        search = await self._search(query)
        found = search.tally(query)
        return Matches(
            orders=await search.listed(query, skip, limit),
            count=found.by_status.total(),
            totals=found.totals,
            as_of=as_of,
            complete=search.is_complete,
            notes=found.notes + search.notes,
        )

    async def summary(self, today: date) -> Overview:
        as_of, everything = timestamp(), Query(today=today)
        search = await self._search(everything)
        whole, late = search.tally(everything), search.tally(Query(late=True, today=today))
        unshipped = Query(status="unshipped", today=today)
        waiting = await search.listed(unshipped, 0, WAITING_SHOWN, oldest_first=True)
        return Overview(
            by_status=whole.by_status,
            late=late.by_status.total(),
            waiting_longest=[order for order in waiting if iso_day(order.ordered_on)],
            totals=whole.totals,
            as_of=as_of,
            notes=[*map(about_late_count, late.notes), *search.notes],
        )

    async def close(self) -> None:
        if self._database:
            self._database.close()

    async def _search(self, query: Query) -> Search:
        return await self._ask(lambda finder: Search.run(finder.table, query))

    async def _ask(self, question: Callable[[Finder], Awaitable[T]]) -> T:
        try:
            return await question(self._finder or await self._open())
        except SourceError:
            self._finder = None  # the columns may have changed, so the next question looks again
            raise

    async def _open(self) -> Finder:
        settings = self._settings
        if not settings.database_url:
            raise SourceError("--table needs ORDERS_DATABASE_URL in the server's environment.")
        self._database = self._database or Database(settings.database_url)
        description = await self._database.describe(settings.table or "orders")
        layouts = load_layouts(settings.layout, settings.date_order)
        self._finder = Finder(Table(self._database, description, layouts))
        return self._finder
