"""The real weather server on a loopback stand-in, and its view in a browser."""

import contextlib
import time
from datetime import datetime

import pytest
import pytest_asyncio

from quartet_mcp.client import Client
from quartet_mcp.links import InProcess
from quartet_weather.server import create_server
from quartet_weather.settings import Settings
from stand_ins.weather.replies import NOW, open_meteo
from stand_ins.weather.server import StandIn
from tests.view.browser import SHOWS_VIEWS, chromium, hosting, view_of


@pytest.fixture
def set_clock(monkeypatch):
    def set_clock(iso):
        now = datetime.fromisoformat(iso).timestamp()
        monkeypatch.setattr(time, "time", lambda: now)

    set_clock(NOW)
    return set_clock


@pytest.fixture
def services(monkeypatch):
    """Each hour's temperature is its number, and it rains 2.5 mm from 16:00 to 17:00."""
    monkeypatch.setenv("no_proxy", "*")
    with StandIn() as stand_in:
        stand_in.replies["forecast"] = open_meteo()
        yield stand_in


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    async with chromium() as browser:
        yield browser


@pytest_asyncio.fixture(loop_scope="module")
async def open_view(browser, services, set_clock):
    """Opens the view before the tool has run. Takes the options of `hosting`."""
    async with contextlib.AsyncExitStack() as stack:

        async def open_view(settings=None, extensions=SHOWS_VIEWS, **options):
            server = create_server(Settings(**services.urls | (settings or {})))
            client = Client(InProcess(server), extensions=extensions)
            await stack.enter_async_context(client)
            html = await view_of(client, "weather_chart")
            options = {"now": time.time()} | options
            return await stack.enter_async_context(hosting(browser, client, html, **options))

        yield open_view


@pytest.fixture
def show(open_view):
    """Opens the view, and gives it the result of `weather_chart`."""

    async def show(city="London", days=3, units="metric", **options):
        host = await open_view(**options)
        await host.run_tool("weather_chart", city=city, days=days, units=units)
        await host.view("#place").wait_for()
        return host

    return show
