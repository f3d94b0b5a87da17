"""The greeter on the official Python SDK, the package `mcp`."""

from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations

server = MCPServer("greeter", version="1.0.0")


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
async def greet(name: str) -> str:
    """Greet someone by name."""
    return f"Hello, {name}!"


server.run()
