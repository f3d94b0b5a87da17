"""A server whose tool has a view: a page that a host with MCP Apps shows in the chat."""

import random
from pathlib import Path

from quartet_mcp import Server

server = Server("coin", version="1.0.0")


@server.tool(read_only=True, view="ui://coin/view")
async def flip() -> str:
    """Flip a coin."""
    return random.choice(["Heads", "Tails"])


@server.resource("ui://coin/view")
async def view() -> str:
    """The coin, with a button to flip it again."""
    return Path(__file__).with_name("coin.html").read_text(encoding="utf-8")


server.run()
