"""`_meta` and extensions, in both eras and on both transports."""

import contextlib
import sys

import pytest

from quartet_mcp import Context, Result, Server
from quartet_mcp.client import Client
from quartet_mcp.http.link import Http
from quartet_mcp.links import Subprocess
from tests.shared.wire import VERSIONS, Peer, modern, text_of
from tests.support import ROOT, listening

COMMAND = [sys.executable, "-c", f"from {__name__} import server; server.run()"]
server = Server("extended", announces_changes=["resources"])


@server.tool(view="ui://extended/page", meta={"example/cost": 3})
async def colour(ctx: Context) -> Result[None]:
    return Result(None, [ctx.extensions["example/paint"]["colour"]], meta={"example/dry": True})


@server.resource("ui://extended/page", meta={"ui": {"prefersBorder": True}})
async def page() -> str:
    return "<p>"


@contextlib.contextmanager
def link(transport):
    if transport == "stdio":
        yield Subprocess(COMMAND)
    else:
        with listening(COMMAND) as process:
            yield Http(process.url)


@pytest.mark.parametrize("transport", ["stdio", "http"])
@pytest.mark.parametrize("version", VERSIONS[:2])
async def test_extensions_reach_the_handler_and_meta_the_client(version, transport, monkeypatch):
    monkeypatch.chdir(ROOT)
    extensions = {"example/paint": {"colour": "red"}}
    with link(transport) as to_server:
        async with Client(to_server, version, extensions=extensions) as client:
            (tool,) = await client.list_tools()
            result = await client.call_tool("colour")
            (contents,) = (await client.read_resource("ui://extended/page"))["contents"]
    assert tool["_meta"] == {"example/cost": 3, "ui": {"resourceUri": "ui://extended/page"}}
    assert (text_of(result), result["_meta"]["example/dry"]) == ("red", True)
    assert contents["_meta"] == {"ui": {"prefersBorder": True}}
    assert contents["mimeType"] == "text/html;profile=mcp-app"


async def test_lists_that_never_change_may_be_cached():
    peer = Peer(server)
    capabilities = (await peer.ask(modern("server/discover")))["result"]["capabilities"]
    assert capabilities["tools"] == {}
    assert capabilities["resources"] == {"listChanged": True, "subscribe": True}
    assert capabilities["extensions"] == {"io.modelcontextprotocol/ui": {}}
    assert (await peer.ask(modern("tools/list")))["result"]["ttlMs"] > 0
    assert (await peer.ask(modern("resources/templates/list")))["result"]["ttlMs"] == 0
