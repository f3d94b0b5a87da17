"""Starting, lazy services and closing."""

import asyncio
import subprocess
import sys

import pytest

from quartet_mcp import Server
from quartet_mcp.client import Client
from quartet_mcp.links import InProcess
from tests.shared.wire import text_of

FAILS_TO_START = """
from quartet_mcp import Server, ToolError

server = Server("broken")

@server.on_start
async def connect():
    raise ToolError("The database is down")

server.run()
"""


class Service:
    is_open = True

    async def close(self):
        self.is_open = False


async def test_a_service_is_built_at_first_use_and_again_after_a_stop():
    server, built = Server("s"), []

    @server.service
    def service():
        built.append(Service())
        return built[-1]

    @server.tool
    async def use() -> bool:
        return service().is_open

    for runs_before in range(2):
        async with Client(InProcess(server)) as first:
            await first.list_tools()
            assert len(built) == runs_before
            async with Client(InProcess(server)) as second:
                assert text_of(await second.call_tool("use")) == "true"
            assert text_of(await first.call_tool("use")) == "true"
    assert [each.is_open for each in built] == [False, False]


async def test_start_up_finishes_before_the_first_call():
    server, steps = Server("s"), []

    @server.on_start
    async def prepare():
        await asyncio.sleep(0.05)
        steps.append("ready")

    @server.tool
    async def steps_so_far():
        return steps

    async with Client(InProcess(server)) as client:
        assert text_of(await client.call_tool("steps_so_far")) == "ready"


@pytest.mark.parametrize("transport", [[], ["--http", "0"]])
def test_a_failure_to_start_stops_the_server_with_one_line(transport):
    command = [sys.executable, "-c", FAILS_TO_START, *transport]
    run = subprocess.run(command, input="", capture_output=True, encoding="utf-8", timeout=60)
    assert (run.returncode, run.stdout, run.stderr) == (1, "", "broken: The database is down\n")


async def test_a_view_with_no_resource_stops_the_server():
    server = Server("s")

    @server.tool(view="ui://s/chart")
    async def chart(): ...

    with pytest.raises(ValueError, match="The view of chart needs"):
        async with server.running():
            pass
