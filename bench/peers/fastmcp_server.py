"""A one-tool stdio server on FastMCP."""

import json
from pathlib import Path

from fastmcp import FastMCP
from fastmcp.tools import ToolResult

RESULT = json.loads(Path(__file__).with_name("order.json").read_bytes())
RESULTS = {"1042": ToolResult(RESULT["content"][0]["text"], RESULT["structuredContent"])}
server = FastMCP("orders")


@server.tool
async def get_order_status(order_id: str) -> ToolResult:
    """Look up one order."""
    return RESULTS[order_id]


server.run(show_banner=False, log_level="ERROR")  # the banner would look for updates online
