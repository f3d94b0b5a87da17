"""Starting, lazy services and closing."""

import asyncio
import io
import subprocess
import sys
import time

import httpx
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


async def test_services_are_closed_by_the_method_that_they_have(caplog):
    server = Server("s")
    async with server.running():
        file, client = server.service(io.StringIO)(), server.service(httpx.AsyncClient)()
    assert file.closed and client.is_closed
    assert not caplog.records


async def test_threads_that_ask_together_get_the_same_service():
    @Server("s").service
    def slow():
        time.sleep(0.1)
        return object()

    first, second = await asyncio.gather(asyncio.to_thread(slow), asyncio.to_thread(slow))
    assert first is second


def plain(): ...
async def awaited(): ...


async def yielding():
    yield


@pytest.mark.parametrize("hook", ["on_start", "background", "on_close"])
@pytest.mark.parametrize("function", [plain, yielding])
def test_a_hook_that_cannot_be_awaited_is_refused(hook, function):
    with pytest.raises(TypeError, match=f"Write {function.__name__} as an `async def`"):
        getattr(Server("s"), hook)(function)


@pytest.mark.parametrize("function", [awaited, yielding])
def test_a_service_that_does_not_return_its_object_is_refused(function):
    with pytest.raises(TypeError, match=f"service {function.__name__} as a plain `def`"):
        Server("s").service(function)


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
