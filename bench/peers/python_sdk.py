"""A one-tool server on the official Python SDK: stdio, or `--http PORT`."""

import sys

from mcp.server import MCPServer
from pydantic import BaseModel


class Order(BaseModel):
    status: str
    carrier: str
    expected_delivery: str


ORDERS = {"1042": Order(status="shipped", carrier="DHL", expected_delivery="2026-09-14")}
server = MCPServer("orders", log_level="ERROR")


@server.tool()
async def get_order_status(order_id: str) -> Order:
    """Look up one order."""
    return ORDERS[order_id]


if sys.argv[1:]:
    server.run("streamable-http", port=int(sys.argv[2]), json_response=True)
else:
    server.run()
