"""A model reads every tool's definition with every message, so their size has a limit."""

import msgspec

from quartet_mcp.client import Client
from quartet_mcp.links import Subprocess
from tests.support import installed

MAX_BYTES = 11_000


async def definition_bytes(server, *flags, **env):
    async with Client(Subprocess([installed(f"quartet-{server}"), *flags], env=env)) as client:
        tools = await client.list_tools()
    assert tools
    read_by_model = [[tool["name"], tool["description"], tool["inputSchema"]] for tool in tools]
    return len(msgspec.json.encode(read_by_model))


async def test_the_four_servers_stay_under_the_limit(tmp_path):
    sizes = {
        "weather": await definition_bytes("weather", "--demo"),
        "orders": await definition_bytes("orders"),
        "web-tools": await definition_bytes("web-tools", BRAVE_API_KEY="never-sent"),
        "notes": await definition_bytes("notes", "--db", str(tmp_path / "notes.db")),
    }
    assert sum(sizes.values()) < MAX_BYTES, sizes
