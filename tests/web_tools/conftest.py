"""Fixtures that keep these tests on loopback and call the server as a host would."""

import contextlib
import os
import socket

import pytest

from quartet_mcp.client import Client
from quartet_mcp.links import InProcess
from quartet_web_tools.server import create_server
from quartet_web_tools.settings import Settings
from stand_ins.brave import PATH
from stand_ins.web import Site


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    """No proxy of this machine is used, and no other host is looked up or connected to."""
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("no_proxy", "unused.invalid")  # any such variable hides the OS's settings
    look_up, connect = socket.getaddrinfo, socket.socket.connect

    def checked_look_up(host, *args, **options):
        if host not in ("localhost", "127.0.0.1"):
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return look_up("127.0.0.1", *args, **options)

    def checked_connect(self, address):
        assert address[0] == "127.0.0.1", f"a test tried to connect to {address}"
        return connect(self, address)

    monkeypatch.setattr(socket, "getaddrinfo", checked_look_up)
    monkeypatch.setattr(socket.socket, "connect", checked_connect)


@pytest.fixture
def site():
    with Site() as running:
        yield running


class Tools:
    """The two tools. `fetch` and `search` must succeed; the `_error` forms must fail."""

    def __init__(self, client):
        self.client = client

    async def fetch(self, url, **arguments):
        return (await self.call("web_fetch", False, url=url, **arguments))["content"][0]["text"]

    async def body(self, url, **arguments):
        return (await self.fetch(url, **arguments)).split("\n\n", 1)[1]

    async def fetch_error(self, url, **arguments):
        return (await self.call("web_fetch", True, url=url, **arguments))["content"][0]["text"]

    async def search(self, query="tides", **arguments):
        return await self.call("web_search", False, query=query, **arguments)

    async def search_error(self, query="tides", **arguments):
        return (await self.call("web_search", True, query=query, **arguments))["content"][0]["text"]

    async def call(self, tool, fails, /, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert bool(result.get("isError")) == fails, str(result)[:500]
        return result


@pytest.fixture
def serve(site):
    """Opens a server that may reach `site`, which also stands for Brave."""

    @contextlib.asynccontextmanager
    async def serving(**settings):
        defaults = {"allow_host": ("127.0.0.1",), "brave_url": site.url + PATH}
        async with Client(InProcess(create_server(Settings(**defaults | settings)))) as client:
            yield Tools(client)

    return serving
