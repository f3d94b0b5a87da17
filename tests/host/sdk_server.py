"""A server on the official Python SDK, which shares no code with the host."""

import sys

from mcp.server.mcpserver import MCPServer

server = MCPServer("official")


@server.tool()
def describe(label: str, count: int, tags: list[str], ratio: float | None = None) -> str:
    """Show the arguments as Python sees them."""
    return repr((label, count, tags, ratio))


@server.resource("greeting://{name}")
def greeting(name: str) -> str:
    return f"Hello, {name}!"


@server.prompt()
def review(code: str) -> str:
    return f"Review this: {code}"


if sys.argv[1:]:
    server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[1]))
else:
    server.run()
