"""A one-tool server on the official Python SDK: stdio, or `--http PORT`."""

import sys
from pathlib import Path

from mcp.server import MCPServer
from mcp.types import CallToolResult

RESULT = CallToolResult.model_validate_json(Path(__file__).with_name("order.json").read_bytes())
RESULTS = {"1042": RESULT}
server = MCPServer("orders", log_level="ERROR")


@server.tool()
async def get_order_status(order_id: str) -> CallToolResult:
    """Look up one order."""
    return RESULTS[order_id]


if sys.argv[1:]:
    server.run("streamable-http", port=int(sys.argv[2]), json_response=True)
else:
    server.run()
