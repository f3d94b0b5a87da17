"""The orders server: its tools, resources and prompt. The work is done in `service`."""

import asyncio
from collections.abc import Callable
from datetime import date
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from quartet_mcp import Content, EmbeddedResource, Result, Server, Text, cli, expand_uri
from quartet_orders import __version__
from quartet_orders.errors import OrderError
from quartet_orders.guidance import INSTRUCTIONS, REPLY_BRIEF
from quartet_orders.model.query import Query, StatusFilter
from quartet_orders.results import OrderPage, OrderStatus, Summary
from quartet_orders.settings import Settings

if TYPE_CHECKING:
    from quartet_orders.service import Service

NAME = "quartet-orders"
ORDER_URI = "orders://order/{order_id}"
ShortText = Annotated[str, Meta(max_length=200)]


def create_server(settings: Settings) -> Server:
    server = Server(
        NAME,
        version=__version__,
        instructions=INSTRUCTIONS,
        expected_errors=(OrderError,),
        personal=settings.has_real_source,
    )
    is_live = settings.has_live_source

    @server.service
    def shop() -> "Service":
        from quartet_orders.service import service_for

        return service_for(settings)

    async def order_numbers(typed: str) -> list[str]:
        return await shop().complete(typed)

    @server.background
    async def read_ahead() -> None:
        await _prepare_files(settings, shop)

    @server.tool(read_only=True, open_world=is_live, title="Order status")
    async def get_order_status(order_id: ShortText) -> Result[OrderStatus]:
        """Look up one order: its status, carrier, tracking, expected delivery, items and total.

        Args:
            order_id: An order number, such as 1042 or #1042, or a tracking number.
        """
        answer = await shop().look_up(order_id)
        return Result(answer.structured, [answer.text])

    @server.tool(read_only=True, open_world=is_live, title="Find orders")
    async def find_orders(
        customer: ShortText | None = None,
        item: ShortText | None = None,
        status: StatusFilter | None = None,
        late: bool = False,
        since: date | None = None,
        until: date | None = None,
        cursor: ShortText | None = None,
    ) -> Result[OrderPage]:
        """List orders, newest first, 20 at a time, with the count and totals of all that match.

        Args:
            customer: A name or an email address, or part of one.
            item: A product's name or SKU, or part of one.
            status: Only orders with this status.
            late: Only open orders past their due date.
            since: Only orders placed on or after this day (YYYY-MM-DD).
            until: Only orders placed on or before this day (YYYY-MM-DD).
            cursor: The previous page's next_cursor, with the same filters.
        """
        query = Query(
            customer=customer, item=item, status=status, late=late, since=since, until=until
        )
        answer = await shop().find(query, cursor)
        return Result(answer.structured, [answer.text])

    @server.tool(read_only=True, open_world=is_live, title="Shop summary")
    async def shop_summary() -> Result[Summary]:
        """Counts by status, totals, the orders waiting longest, and problems with the data."""
        answer = await shop().summary()
        return Result(answer.structured, [answer.text])

    @server.resource("orders://summary", mime_type="application/json", title="Shop summary")
    async def summary() -> Summary:
        """Counts by status, the orders waiting longest, the files read and their problems."""
        return (await shop().summary()).structured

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


async def _prepare_files(settings: Settings, shop: Callable[[], "Service"]) -> None:
    """Read the files before the first question comes, but after the host's handshake."""
    if settings.source:
        await asyncio.sleep(0.5)
        await shop().prepare()


def main() -> None:
    cli.main(NAME, __version__, Settings, create_server)
