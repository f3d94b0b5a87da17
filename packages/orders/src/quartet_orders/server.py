"""The orders server: its tools, resources and prompt. The work is done in `shop`."""

import asyncio
import functools
from datetime import date
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from quartet_mcp import Content, EmbeddedResource, Result, Server, Text, cli, expand_uri
from quartet_orders import __version__
from quartet_orders.guidance import INSTRUCTIONS, REPLY_BRIEF
from quartet_orders.results import OrderError, OrderPage, OrderStatus, Status, Summary
from quartet_orders.settings import Settings

if TYPE_CHECKING:
    from quartet_orders.shop import Answer, Shop

NAME = "quartet-orders"
ORDER_URI = "orders://order/{order_id}"
ShortText = Annotated[str, Meta(max_length=200)]


def create_server(settings: Settings) -> Server:
    server = Server(
        NAME, version=__version__, instructions=INSTRUCTIONS, expected_errors=(OrderError,)
    )

    @functools.cache
    def shop() -> "Shop":
        # The package's one place of deferred imports, so that start-up pays for neither.
        if settings.source:
            from quartet_orders.reading.live import LiveShop

            return LiveShop(settings.source, settings.layout)
        from quartet_orders.sample import sample_shop

        return sample_shop()

    @functools.lru_cache(maxsize=256)  # a Result encodes itself when built, so reuse it
    def encoded(answer: "Answer[OrderStatus]") -> Result[OrderStatus]:
        return Result(answer.structured, [answer.text])

    async def order_numbers(typed: str) -> list[str]:
        return await shop().complete(typed)

    @server.background
    async def read_ahead() -> None:
        if settings.source:
            await asyncio.sleep(0.5)  # the host's handshake goes first
            await shop().read_ahead()

    @server.tool(read_only=True, open_world=False, title="Order status")
    async def get_order_status(order_id: ShortText) -> Result[OrderStatus]:
        """Look up one order: its status, carrier, tracking, expected delivery, items and total.

        Args:
            order_id: An order number, such as 1042 or #1042, or a tracking number.
        """
        return encoded(await shop().look_up(order_id))

    @server.tool(read_only=True, open_world=False, title="Find orders")
    async def find_orders(
        customer: ShortText | None = None,
        status: Status | None = None,
        since: date | None = None,
        until: date | None = None,
        cursor: ShortText | None = None,
    ) -> Result[OrderPage]:
        """List orders, newest first, 20 at a time. All filters are optional.

        Args:
            customer: A name or an email address, or part of one.
            status: Only orders with this status.
            since: Only orders placed on or after this day (YYYY-MM-DD).
            until: Only orders placed on or before this day (YYYY-MM-DD).
            cursor: The previous page's next_cursor, with the same filters.
        """
        page = await shop().find(customer, status, since, until, cursor)
        return Result(page.structured, [page.text])

    @server.resource("orders://summary", mime_type="application/json", title="Shop summary")
    async def summary() -> Summary:
        """Counts by status, the orders waiting longest, the files read and their problems."""
        return await shop().summary()

    @server.resource(ORDER_URI, mime_type="application/json", complete={"order_id": order_numbers})
    async def order(order_id: ShortText) -> OrderStatus:
        """One order, by its number or a tracking number."""
        return (await shop().look_up(order_id)).structured

    @server.prompt(title="Reply to a customer", complete={"order_id": order_numbers})
    async def customer_reply(order_id: ShortText) -> list[Content]:
        """Draft an answer to "where is my order?".

        Args:
            order_id: An order number or a tracking number.
        """
        answer = await shop().look_up(order_id)
        uri = expand_uri(ORDER_URI, order_id=order_id)
        return [EmbeddedResource.of(uri, answer.text, "text/plain"), Text(REPLY_BRIEF)]

    return server


def main() -> None:
    cli.main(NAME, __version__, Settings, create_server)
