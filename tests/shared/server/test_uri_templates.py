"""Which URI reaches which resource, with which values."""

import pytest

from quartet_mcp import Server
from quartet_mcp.wire.uri_template import UriTemplate
from tests.shared.wire import Peer, modern


@pytest.mark.parametrize(
    ("template", "uri", "values"),
    [
        ("f://{name}", "f://a%2Fb", {"name": "a/b"}),
        ("f://{name}", "f://a/b", None),
        ("f://{+path}", "f://a/b c.md", {"path": "a/b c.md"}),
        ("f://{path*}/raw", "f://a/raw/raw", {"path": "a/raw"}),
        ("f://my café/{name}", "f://my%20caf%c3%a9/x", {"name": "x"}),
        ("f://my%20caf%C3%A9/{name}", "f://my café/x", {"name": "x"}),
        ("f://{+path}", "f://a/%2E%2E/b", None),
        ("f://{+path}", "f:///etc/hosts", None),
        ("f://{+path}", "f://C:%5Cusers", None),
    ],
)
def test_matching(template, uri, values):
    assert UriTemplate(template).match(uri) == values


@pytest.mark.parametrize("template", ["f://{?query}", "f://{a}{b}", "f://{+a}/{+b}"])
def test_a_template_that_cannot_be_matched_one_way_is_refused(template):
    with pytest.raises(ValueError, match="variable"):
        UriTemplate(template)


async def test_the_most_exact_template_wins_in_any_order():
    server = Server("files")

    @server.resource("f://{+path}")
    async def any_file(path: str):
        return "any"

    @server.resource("f://notes/{name}")
    async def note(name: str):
        return "note"

    @server.resource("f://notes/my index")
    async def index():
        return "index"

    peer = Peer(server)
    for uri, text in [("notes/my%20index", "index"), ("notes/a", "note"), ("notes/a/b", "any")]:
        reply = await peer.ask(modern("resources/read", {"uri": f"f://{uri}"}))
        assert reply["result"]["contents"][0]["text"] == text
