"""A source whose orders come a page at a time from a web API.

An API's filters are not ours, and it may ignore one without saying so. So they only narrow what is
read. Every order that comes back is checked with `Query.matches`, and counted here.

A search reads until the last page, `MAX_ORDERS` or `READING_SECONDS`. If it stops early, the
answer says how far it got.

Names and items are different, because a shop's own search misses some that we would match, such
as "Soren" for "Søren". We check the newest page ourselves, or every page if the search has a
first day. Older orders come from the shop's own search, and the answer says so.
"""

import asyncio
import contextlib
from abc import abstractmethod
from collections.abc import AsyncGenerator, Callable
from typing import NamedTuple

import msgspec

from quartet_mcp.kit.text import fold
from quartet_orders.model.listed import WAITING_SHOWN, counted, matches_among
from quartet_orders.model.order import UNSHIPPED, Order, timestamp
from quartet_orders.model.query import Customer, Query, item_words
from quartet_orders.model.source import Matches, Source
from quartet_orders.parsing.values.order_numbers import order_key
from quartet_orders.sources.shop_api.client import RateLimited

MAX_ORDERS = 2000
READING_SECONDS = 8.0
SHORTEST_TRACKING_NUMBER = 8


class Page(NamedTuple):
    orders: dict[str, Order]
    """By the platform's own id. A new order shifts the pages, so one may come twice."""
    is_last: bool


Pages = AsyncGenerator[Page]


class Scan(msgspec.Struct):
    """The orders that were read, and whether there were no more."""

    by_id: dict[str, Order] = {}
    complete: bool = False

    @property
    def orders(self) -> list[Order]:
        return list(self.by_id.values())

    @property
    def extent(self) -> str:
        back_to = f", back to {self.orders[-1].ordered_on}" if self.by_id else ""
        return f"the newest {counted(len(self.by_id), 'order')}{back_to}"


async def scan(pages: Pages, is_enough: Callable[[Scan], bool] = lambda _: False) -> Scan:
    """Read the first page, and further ones while they are wanted and the limits allow."""
    stop_at = asyncio.get_running_loop().time() + READING_SECONDS
    async with contextlib.aclosing(pages):
        first = await anext(pages)
        read = Scan(first.orders, first.is_last)
        with contextlib.suppress(TimeoutError, RateLimited):
            while not (read.complete or is_enough(read) or len(read.by_id) >= MAX_ORDERS):
                async with asyncio.timeout_at(stop_at):
                    page = await anext(pages)
                read = Scan(read.by_id | page.orders, page.is_last)
    return read


async def first_page(pages: Pages) -> Scan:
    return await scan(pages, lambda _: True)


class ApiSource(Source):
    @abstractmethod
    def pages(self, query: Query, *, by_text: bool = False, oldest_first: bool = False) -> Pages:
        """At least every order that matches. With `by_text`, those that the shop's search finds."""

    def caveats(self, query: Query, orders: list[Order]) -> list[str]:
        """What a reader must know about these results from this platform."""
        return []

    async def find(self, query: Query, skip: int, limit: int) -> Matches:
        as_of = timestamp()
        if search_words(query):
            read, notes = await self._read_by_text(query)
        else:
            # Nobody who asks for the latest orders wants to wait for a count of the whole shop.
            is_unfiltered = query == Query(today=query.today)
            read = await scan(
                self.pages(query), lambda so_far: is_unfiltered and len(so_far.by_id) > skip + limit
            )
            notes = [] if read.complete else [self.stopped_early(read)]
        found = matches_among(read.orders, query, skip, limit, as_of)
        found.complete = read.complete
        found.notes += notes + self.caveats(query, list(filter(query.matches, read.orders)))
        return found

    async def waiting_longest(self) -> list[Order]:
        def waiting(read: Scan) -> list[Order]:
            return [order for order in read.orders if order.status in UNSHIPPED]

        pages = self.pages(Query(status="unshipped"), oldest_first=True)
        read = await scan(pages, lambda so_far: len(waiting(so_far)) >= WAITING_SHOWN)
        return waiting(read)[:WAITING_SHOWN]

    async def _read_by_text(self, query: Query) -> tuple[Scan, list[str]]:
        newest = await scan(self.pages(query), lambda _: query.since is None)
        if newest.complete:
            return newest, []
        older = await scan(self.pages(query, by_text=True))
        notes = [
            f"In {self.name}, {newest.extent}, were checked in full. Older ones are here only if "
            f"{self.name}'s own search finds them, which may miss other spellings and SKUs. "
            "To check older days in full, give since and until."
        ]
        if not older.complete:
            notes.append(self.stopped_early(older))
        return Scan(newest.by_id | older.by_id), notes

    def stopped_early(self, read: Scan) -> str:
        return (
            f"{self.name} has more orders than were read. Counts and totals cover {read.extent}. "
            "For the rest, give find_orders since and until."
        )


def search_words(query: Query) -> list[str]:
    """The words of a name and an item as they were typed, with their accents."""
    wanted = Customer.parse(query.customer or "").words + item_words(query.item or "")
    typed = f"{query.customer or ''} {query.item or ''}".replace(",", " ").split()
    spellings = {fold(word): word for word in typed}
    return [spellings.get(word, word) for word in wanted]


def only_email(query: Query) -> str:
    """The customer's address, if that is all that was typed. An API can match it exactly."""
    customer = Customer.parse(query.customer or "")
    return "" if customer.words else customer.email


def could_be_tracking(number: str) -> bool:
    return len(order_key(number)) >= SHORTEST_TRACKING_NUMBER


def has_parcel(order: Order, number: str) -> bool:
    wanted = order_key(number).replace(" ", "")
    numbers = (parcel.tracking_number for parcel in order.parcels or ())
    return any(order_key(each).replace(" ", "") == wanted for each in numbers if each)
