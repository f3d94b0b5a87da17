"""The client against HTTP servers that refuse the probe, redirect, or mark headers wrongly."""

import contextlib
import http.server
import json
import socketserver
import threading

import pytest

from quartet_mcp import ProtocolError
from quartet_mcp.client import Client
from quartet_mcp.http.link import Http
from quartet_mcp.wire.header_marks import invalid_mark
from quartet_mcp.wire.revisions import VERSION

CURRENT = {"supportedVersions": [VERSION], "capabilities": {"tools": {}}}


@contextlib.contextmanager
def serving(answer):
    """`answer(request, message)` gives a status, a body and headers. Yields the URL."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            message = json.loads(self.rfile.read(int(self.headers["content-length"])))
            status, body, headers = answer(self, message)
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode() if body else b"")

        def log_message(self, *_):
            pass

    with socketserver.TCPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}/mcp"
        finally:
            server.shutdown()


def success(message, result):
    return 200, {"jsonrpc": "2.0", "id": message.get("id"), "result": result}, {}


def error(code, **data):
    return {"jsonrpc": "2.0", "error": {"code": code, "message": "No.", "data": data}}


def refusing_the_probe(status, body=None):
    def answer(request, message):
        if message["method"] == "server/discover":
            return status, body, {}
        return success(message, {"protocolVersion": message["params"].get("protocolVersion")})

    return serving(answer)


@pytest.mark.parametrize(
    ("status", "body", "version"),
    [
        *[(status, None, "2025-11-25") for status in (400, 404, 405, 406, 415, 422)],
        (400, error(-32000), "2025-11-25"),
        (400, error(-32022, supported=["2099-01-01", "2025-06-18"]), "2025-06-18"),
    ],
)
async def test_a_refused_probe_leads_to_a_handshake(status, body, version):
    with refusing_the_probe(status, body) as url:
        async with Client(Http(url)) as client:
            assert client.version == version


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [
        (400, error(-32022, supported=["2099-01-01"]), "only these revisions.*2099"),
        (400, error(-32021), "400 Bad Request: No."),
        (400, error(-32020), "400 Bad Request: No."),
        *[(status, None, str(status)) for status in (401, 403, 429, 500)],
    ],
)
async def test_other_refusals_are_reported_and_lead_to_no_handshake(status, body, cause):
    failure = ProtocolError if body else ConnectionError
    with refusing_the_probe(status, body) as url, pytest.raises(failure, match=cause):
        await Client(Http(url)).__aenter__()


async def test_a_redirect_is_followed_once_and_with_its_cookie():
    seen = []

    def answer(request, message):
        seen.append((request.path, request.headers["cookie"], request.headers["x-key"]))
        if request.path == "/mcp":
            return 307, None, {"location": "/mcp/", "set-cookie": "replica=2"}
        return success(message, CURRENT)

    with serving(answer) as url:
        async with Client(Http(url, {"X-Key": "k"}), VERSION) as client:
            await client.list_tools()
    assert seen == [("/mcp", None, "k"), *[("/mcp/", "replica=2", "k")] * 2]


async def test_a_redirect_to_another_origin_or_in_a_circle_is_not_followed():
    seen = []
    with serving(lambda *request: seen.append(request)) as other:
        for location, cause in ((other, "has moved to"), ("/mcp", "in a circle")):
            redirect = (307, None, {"location": location})
            redirecting = serving(lambda *_, reply=redirect: reply)
            with redirecting as url, pytest.raises(ConnectionError, match=cause):
                await Client(Http(url)).__aenter__()
    assert seen == []


def marked(name, kind="string"):
    return {"type": kind, "x-mcp-header": name}


async def test_a_wrongly_marked_tool_is_dropped_and_the_rest_get_their_headers(caplog):
    tools = [
        {"name": "good", "inputSchema": {"properties": {"region": marked("Region")}}},
        {"name": "bad", "inputSchema": {"properties": {"region": marked("two words")}}},
    ]

    def answer(request, message):
        region = request.headers["mcp-param-region"]
        if message["method"] == "tools/call" and region is None:
            return 400, error(-32020), {}
        return success(message, CURRENT | {"tools": tools, "region": region})

    with serving(answer) as url:
        async with Client(Http(url)) as client:
            assert (await client.call_tool("good", {"region": "north"}))["region"] == "north"
            assert await client.list_tools() == tools[:1]
    assert "'bad' is left out" in caplog.text


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        ({"a": {"properties": {"b": marked("B", ["integer", "null"])}}}, None),
        ({"x-mcp-header": {"type": "object", "default": marked("")}}, None),
        ({"a": marked("")}, "not a header's name"),
        ({"a": marked("A\n")}, "not a header's name"),
        ({"a": marked("A"), "b": marked("a")}, "twice"),
        ({"a": marked("A", "number")}, "not on a string"),
        ({"a": {"items": marked("A")}}, "not on a string"),
        ({"a": {"anyOf": [{"properties": {"b": marked("B")}}]}}, "not on a string"),
    ],
)
def test_the_rules_for_a_header_mark(fields, problem):
    found = invalid_mark({"type": "object", "properties": fields})
    assert problem in found if problem else found == ""
