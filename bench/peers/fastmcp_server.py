"""A one-tool stdio server on FastMCP."""

from fastmcp import FastMCP

ORDERS = {"1042": {"status": "shipped", "carrier": "DHL", "expected_delivery": "2026-09-14"}}
server = FastMCP("orders")


@server.tool
async def get_order_status(order_id: str) -> dict[str, str]:
    """Look up one order."""
    return ORDERS[order_id]


server.run(show_banner=False, log_level="ERROR")  # the banner would look for updates online
