"""The three questions, put to a WooCommerce shop.

WooCommerce has no filter for an order's number, and ignores `?number=` without an error. So a
look-up tries the order with that id, then the shop's search, then the newest orders, and each
time compares the number itself.
"""

import itertools
from collections import Counter
from collections.abc import Mapping
from datetime import date, timedelta

from quartet_orders.model.listed import overview_of
from quartet_orders.model.order import Order, Status, timestamp
from quartet_orders.model.query import Query
from quartet_orders.model.source import Lookup, Matches, Overview
from quartet_orders.model.totals import Totals
from quartet_orders.parsing.values.order_numbers import order_key
from quartet_orders.settings import Settings
from quartet_orders.sources.shop_api.source import (
    ApiSource,
    Page,
    Pages,
    Scan,
    could_be_tracking,
    first_page,
    has_parcel,
    only_email,
    scan,
    search_words,
)
from quartet_orders.sources.woocommerce.api import WooCommerceApi
from quartet_orders.sources.woocommerce.orders import NOT_ORDERS, order_from, status_of

MAX_ORDERS_SCANNED = 500
"""For a look-up or a summary. A page can take a shop on shared hosting a second or more."""

_NO_DUE_DATES = (
    "WooCommerce records no due dates, so it cannot tell which orders are late. "
    "Status unshipped lists those that are still waiting."
)
_NO_TOTALS = "WooCommerce's totals are left out. For them, give find_orders since and until."


class WooCommerceSource(ApiSource):
    name = "WooCommerce"

    def __init__(self, settings: Settings) -> None:
        self._api = WooCommerceApi(settings)

    async def look_up(self, number: str) -> Lookup:
        key = order_key(number)
        if not key:
            return Lookup(orders=[])

        def hits(read: Scan) -> list[Order]:
            numbered = [order for order in read.orders if order_key(order.order_id) == key]
            return numbered or [order for order in read.orders if has_parcel(order, number)]

        def is_settled(read: Scan) -> bool:
            ids_are_numbers = all(id_ == order.order_id for id_, order in read.by_id.items())
            return ids_are_numbers and not could_be_tracking(number)

        direct = [{"include": key}] if key.isascii() and key.isdigit() else []
        for filters in [*direct, {"search": key}]:
            if found := hits(await first_page(self._pages(filters))):
                return Lookup(orders=found)
        newest = await scan(
            self._pages({}),
            lambda read: (
                bool(hits(read)) or is_settled(read) or len(read.by_id) >= MAX_ORDERS_SCANNED
            ),
        )
        hints = []
        if not (newest.complete or is_settled(newest)):
            hints.append(
                "WooCommerce cannot search for tracking numbers, or for the order numbers of some "
                f"plugins. Those were checked in {newest.extent}. Try find_orders by customer."
            )
        return Lookup(orders=hits(newest), hints=hints)

    async def find(self, query: Query, skip: int, limit: int) -> Matches:
        if not query.late:
            return await super().find(query, skip, limit)
        await self._api.status_counts()  # a shop that is down must still give its error
        return Matches(
            orders=[],
            count=0,
            totals=Totals(),
            as_of=timestamp(),
            complete=False,
            notes=[_NO_DUE_DATES],
        )

    async def summary(self, today: date) -> Overview:
        by_status: Counter[Status] = Counter()
        for slug, count in (await self._status_counts()).items():
            by_status[status_of(slug)] += count
        # Totals need every order, so only a small shop gets them.
        is_small = by_status.total() <= MAX_ORDERS_SCANNED
        read = await scan(self._pages({})) if is_small else Scan()
        overview = overview_of(read.orders, today, timestamp())
        overview.notes = [_NO_DUE_DATES]
        if not read.complete:
            overview.by_status = {status: count for status, count in by_status.items() if count}
            overview.waiting_longest = await self.waiting_longest()
            overview.totals = Totals()
            overview.notes.append(_NO_TOTALS)
        return overview

    async def pages(
        self, query: Query, *, by_text: bool = False, oldest_first: bool = False
    ) -> Pages:
        filters = _date_filters(query) | {"order": "asc" if oldest_first else "desc"}
        if email := only_email(query):
            filters["search"] = email
        elif by_text:
            filters["search"] = max(search_words(query), key=len)  # it takes only one phrase
        if query.statuses is not None:
            # Orders with an unknown status are read too, so that the answer can count them.
            wanted = (*query.statuses, "unknown")
            slugs = [slug for slug in await self._status_counts() if status_of(slug) in wanted]
            if not slugs:
                yield Page({}, is_last=True)
                return
            filters["status"] = ",".join(slugs)
        async for page in self._pages(filters):
            yield page

    async def close(self) -> None:
        await self._api.close()

    async def _status_counts(self) -> dict[str, int]:
        counts = await self._api.status_counts()
        return {slug: count for slug, count in counts.items() if slug not in NOT_ORDERS}

    async def _pages(self, filters: Mapping[str, str]) -> Pages:
        for number in itertools.count(1):
            page, as_of = await self._api.orders(filters, number), timestamp()
            placed = (order for order in page.orders if order.status not in NOT_ORDERS)
            orders = {str(order.id): order_from(order, self.name, as_of) for order in placed}
            yield Page(orders, page.is_last)


def _date_filters(query: Query) -> dict[str, str]:
    """`after` and `before` leave out their own moment, so each is a little outside the range."""
    filters = {}
    if query.since and query.since > date(1970, 1, 1):
        filters["after"] = f"{query.since - timedelta(1)}T22:00:00"
    if query.until and query.until < date(9999, 1, 1):
        filters["before"] = f"{query.until + timedelta(1)}T02:00:00"
    return filters
