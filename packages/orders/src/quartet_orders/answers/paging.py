"""One page of orders from several sources, each of which lists its own newest first.

A cursor remembers how many orders each source has given so far. The next page asks each for the
orders after those, merges them by day, and keeps the first twenty.
"""

import heapq
from itertools import islice
from typing import Annotated, NamedTuple

from msgspec import Meta

from quartet_mcp.kit import cursors
from quartet_orders.errors import OrderError
from quartet_orders.model.order import Order, iso_day
from quartet_orders.model.query import Query
from quartet_orders.model.source import Matches

PAGE_SIZE = 20


class Place(NamedTuple):
    """How far one source's list has been shown."""

    skip: Annotated[int, Meta(ge=0, le=10**9)] = 0
    version: str = ""


def places_in(cursor: str | None, query: Query, sources: int) -> list[Place]:
    places = cursors.decode(cursor, list[Place], query) if cursor else [Place()] * sources
    if len(places) != sources:
        raise cursors.BadCursor
    return places


def next_page(
    found: dict[int, Matches], places: list[Place], query: Query
) -> tuple[list[Order], str | None]:
    """A page and the cursor after it. `found` and `places` go by the number of the source."""
    if any(places[n].skip and places[n].version != each.version for n, each in found.items()):
        raise OrderError("The files have changed since that page. Start again without the cursor.")
    lists = [[(n, order) for order in each.orders] for n, each in found.items()]
    merged = heapq.merge(*lists, key=lambda pair: iso_day(pair[1].ordered_on), reverse=True)
    page = list(islice(merged, PAGE_SIZE))
    after = places.copy()
    for n, _ in page:
        after[n] = Place(after[n].skip + 1, found[n].version)
    has_more = bool(page) and any(after[n].skip < each.count for n, each in found.items())
    return [order for _, order in page], cursors.encode(after, query) if has_more else None
