"""How a host finds the view and its data, in both eras and over both transports."""

import contextlib

import pytest

from quartet_mcp.client import Client
from quartet_mcp.http.link import Http
from quartet_mcp.links import Subprocess
from tests.support import installed, listening
from tests.view.browser import SHOWS_VIEWS

COMMAND = [installed("quartet-weather"), "--demo"]


@pytest.fixture(params=["stdio", "http"])
def new_link(request):
    with contextlib.ExitStack() as stack:
        if request.param == "stdio":
            yield lambda: Subprocess(COMMAND)
        else:
            url = stack.enter_context(listening(COMMAND)).url
            yield lambda: Http(url)


@pytest.mark.parametrize("version", ["2026-07-28", "2025-11-25"])
async def test_only_a_host_that_shows_views_gets_the_hours(new_link, version):
    arguments = {"city": "Tokyo", "days": 2}
    async with Client(new_link(), version) as client:
        plain = await client.call_tool("weather_chart", arguments)
    async with Client(new_link(), version, extensions=SHOWS_VIEWS) as client:
        assert client.capabilities["extensions"] == {"io.modelcontextprotocol/ui": {}}
        [tool] = [tool for tool in await client.list_tools() if "_meta" in tool]
        uri = tool["_meta"]["ui"]["resourceUri"]
        [listed] = [each for each in await client.list_resources() if each["uri"] == uri]
        [view] = (await client.read_resource(uri))["contents"]
        result = await client.call_tool(tool["name"], arguments)

    assert view["text"].startswith("<!doctype html>")
    for each in listed, view:
        assert each["mimeType"] == "text/html;profile=mcp-app"
        assert each["_meta"] == {"ui": {"prefersBorder": True}}
    assert len(result["_meta"]["quartet/forecast"]["hours"]) == 48
    assert "quartet/forecast" not in plain.get("_meta", {})
    for each in plain, result:
        assert [part["type"] for part in each["content"]] == ["text", "image", "resource"]
        assert "structuredContent" not in each
        assert '"hours"' not in each["content"][2]["resource"]["text"]
