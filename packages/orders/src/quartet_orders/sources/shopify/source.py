"""The three questions, put to a Shopify shop."""

from collections.abc import AsyncGenerator
from datetime import UTC, date, timedelta, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from quartet_orders.errors import SourceError
from quartet_orders.model.listed import counted, overview_of
from quartet_orders.model.order import Order, timestamp
from quartet_orders.model.query import Query
from quartet_orders.model.source import Lookup, Overview
from quartet_orders.parsing.values.order_numbers import order_key
from quartet_orders.settings import Settings
from quartet_orders.sources.shop_api.source import (
    ApiSource,
    Page,
    Pages,
    Scan,
    could_be_tracking,
    has_parcel,
    scan,
)
from quartet_orders.sources.shopify import schema, search
from quartet_orders.sources.shopify.api import MAX_PAGE_SIZE, ShopifyApi
from quartet_orders.sources.shopify.orders import TEST_ORDER, order_from

LOOK_UP_PAGE_SIZE = 8  # a larger page costs more of the shop's rate limit
VISIBLE_DAYS = 60

_WINDOW = (
    f"Shopify shows only the last {VISIBLE_DAYS} days of orders, "
    "unless the app has the scope read_all_orders."
)
_WITHHELD = "Shopify withholds customers' names or emails from this app."


class ShopifySource(ApiSource):
    name = "Shopify"

    def __init__(self, settings: Settings) -> None:
        self._api = ShopifyApi(settings)
        # Every reply brings these two up to date.
        self._zone: tzinfo | None = None
        self._sees_all_orders = False

    async def look_up(self, number: str) -> Lookup:
        key = order_key(number)
        if not key:
            return Lookup(orders=[])
        candidates = await scan(self._hits(number), lambda read: bool(read.by_id))
        found, hints = candidates.orders, []
        if not found and not candidates.complete:
            hints.append("Shopify's search gave too many other orders to check them all.")
        if not found and could_be_tracking(number):

            def carrying(read: Scan) -> list[Order]:
                return [order for order in read.orders if has_parcel(order, number)]

            newest = await scan(self.pages(Query()), lambda read: bool(carrying(read)))
            found = carrying(newest)
            if not newest.complete:
                hints.append(f"Shopify's tracking numbers were checked in {newest.extent}.")
        if not self._sees_all_orders:
            hints.append(_WINDOW)
        notes = [_WITHHELD] if found and self._api.withholds_customers else []
        return Lookup(orders=found, notes=notes, hints=hints)

    async def summary(self, today: date) -> Overview:
        as_of, everything = timestamp(), Query(today=today)
        read = await scan(self.pages(everything))
        overview = overview_of(read.orders, today, as_of)
        if not read.complete:
            overview.waiting_longest = await self.waiting_longest()
            overview.notes.append(self.stopped_early(read))
        overview.notes += self.caveats(everything, read.orders)
        return overview

    async def pages(
        self, query: Query, *, by_text: bool = False, oldest_first: bool = False
    ) -> Pages:
        if (query.since or query.until) and not self._zone:
            self._learn(await self._api.orders("", 1))
        terms = search.for_query(query, self._zone or UTC)
        if by_text:
            terms = f"{terms} {search.for_text(query)}".strip()
        async for orders in self._read(terms, MAX_PAGE_SIZE, oldest_first=oldest_first):
            yield self._page(orders.nodes, orders)

    def caveats(self, query: Query, orders: list[Order]) -> list[str]:
        notes = []
        first_visible = query.today - timedelta(VISIBLE_DAYS)
        if not self._sees_all_orders and not (query.since and query.since > first_visible):
            notes.append(_WINDOW)
        if self._api.withholds_customers:
            notes.append(_WITHHELD)
        if tests := sum(TEST_ORDER in (order.notes or ()) for order in orders):
            notes.append(f"Shopify's count and totals include {counted(tests, 'test order')}.")
        return notes

    async def close(self) -> None:
        await self._api.close()

    async def _hits(self, number: str) -> Pages:
        """Only the orders that do have the number. Shopify's search also gives similar ones."""
        key = order_key(number)

        def has_number(order: schema.ShopifyOrder) -> bool:
            tracking = (info.number for each in order.fulfillments for info in each.tracking_info)
            numbers = filter(None, (order.name, order.confirmation_number, *tracking))
            return any(order_key(each) == key for each in numbers)

        async for orders in self._read(search.for_number(number), LOOK_UP_PAGE_SIZE):
            yield self._page(list(filter(has_number, orders.nodes)), orders)

    async def _read(
        self, terms: str, size: int, *, oldest_first: bool = False
    ) -> AsyncGenerator[schema.Orders]:
        after = None
        while True:
            data = await self._api.orders(terms, size, after, oldest_first=oldest_first)
            self._learn(data)
            yield data.orders
            after, size = data.orders.page_info.end_cursor, MAX_PAGE_SIZE

    def _learn(self, data: schema.Data) -> None:
        try:
            self._zone = ZoneInfo(data.shop.iana_timezone)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise SourceError(
                "The Shopify shop's time zone is unknown here. Update tzdata."
            ) from None
        scopes = data.current_app_installation.access_scopes
        self._sees_all_orders = any(scope.handle == "read_all_orders" for scope in scopes)

    def _page(self, wanted: list[schema.ShopifyOrder], among: schema.Orders) -> Page:
        zone, as_of = self._zone or UTC, timestamp()
        orders = {order.id: order_from(order, zone, self.name, as_of) for order in wanted}
        return Page(orders, is_last=not among.page_info.has_next_page)
