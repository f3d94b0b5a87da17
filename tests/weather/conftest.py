"""The weather server, connected to a stand-in for its services, under a clock that tests set."""

import contextlib
import os
import time
from datetime import datetime

import pytest

from quartet_mcp.client import Client
from quartet_mcp.links import InProcess
from quartet_weather.net import endpoints, upstream
from quartet_weather.server import create_server
from quartet_weather.settings import Settings
from stand_ins.weather.replies import NOW, open_meteo
from stand_ins.weather.server import StandIn


class Clock:
    def set(self, iso):
        self.now = datetime.fromisoformat(iso).timestamp()

    def advance(self, seconds):
        self.now += seconds


class Caller:
    def __init__(self, client):
        self.client = client

    async def result(self, tool="weather_forecast", **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert not result.get("isError"), result
        return result

    async def data(self, tool="weather_forecast", **arguments):
        return (await self.result(tool, **arguments))["structuredContent"]

    async def text(self, tool="weather_forecast", **arguments):
        return (await self.result(tool, **arguments))["content"][0]["text"]

    async def error(self, tool="weather_forecast", **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.get("isError"), result
        assert "internal error" not in result["content"][0]["text"]
        return result["content"][0]["text"]


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    clock.set(NOW)
    monkeypatch.setattr(time, "time", lambda: clock.now)
    return clock


@pytest.fixture
def services(monkeypatch):
    for variable in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(variable)
    monkeypatch.setenv("no_proxy", "*")  # nor the system's own proxy, on macOS and Windows
    monkeypatch.setattr(upstream, "RETRY_PAUSES", (0.001, 0.001))
    with StandIn() as stand_in:
        stand_in.replies["forecast"] = open_meteo()
        # A test that leaves a URL unset must not reach a real service.
        public = {name: f"{stand_in.urls[name]}?public=1" for name in endpoints.PUBLIC_URLS}
        monkeypatch.setattr(endpoints, "PUBLIC_URLS", public)
        yield stand_in


@pytest.fixture
async def connect(services, clock):
    async with contextlib.AsyncExitStack() as stack:

        async def connect(on_question=None, version=None, **settings):
            server = create_server(Settings(**services.urls | settings))
            client = Client(InProcess(server), version=version, on_question=on_question)
            return Caller(await stack.enter_async_context(client))

        yield connect


@pytest.fixture
async def weather(connect):
    return await connect()
