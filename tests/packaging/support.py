"""One real call for each server, to prove an install of it."""

import contextlib
import os
import subprocess
from pathlib import Path

from quartet_host.commands.support.tour_samples import serve_sample_page
from quartet_mcp.client import Client
from quartet_mcp.links import Subprocess


def run(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def settings_for(server):
    """What keeps a server off the network and away from the user's notes."""
    return {
        "weather": {"demo": True},
        "orders": {},
        "web-tools": {"allow_host": "127.0.0.1"},
        "notes": {"db": str(Path("notes.db").absolute())},
    }[server]


def variables_for(server):
    prefix = f"QUARTET_{server.replace('-', '_')}_"
    return {(prefix + name).upper(): str(value) for name, value in settings_for(server).items()}


async def assert_answers(server, command, variables):
    """The call is one that needs the server's own dependencies, deferred ones included."""
    for_uv = {name: value for name, value in os.environ.items() if not name.startswith("QUARTET_")}
    link = Subprocess(command, env=for_uv | variables)
    async with contextlib.AsyncExitStack() as stack:
        page = stack.enter_context(serve_sample_page())
        tool, arguments, expected = {
            "weather": ("weather_chart", {"city": "London"}, "image/png"),
            "orders": ("get_order_status", {"order_id": "1042"}, "DHL"),
            "web-tools": ("web_fetch", {"url": page}, "**Tools** are functions"),
            "notes": ("save_note", {"title": "Packed", "content": "Well."}, "Packed"),
        }[server]
        try:
            client = await stack.enter_async_context(Client(link, "2026-07-28", timeout=170))
            result = await client.call_tool(tool, arguments)
        except ConnectionError as error:
            raise AssertionError(link.stderr) from error
    assert not result.get("isError"), (result, link.stderr)
    assert expected in str(result["content"])
