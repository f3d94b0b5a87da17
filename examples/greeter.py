"""The smallest server on quartet_mcp."""

from quartet_mcp import Server

server = Server("greeter", version="1.0.0")


@server.tool(read_only=True)
async def greet(name: str) -> str:
    """Greet someone by name."""
    return f"Hello, {name}!"


server.run()
