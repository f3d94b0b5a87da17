"""Streamable HTTP on a real port, in both eras."""

import asyncio
import random
import subprocess
import sys

import httpx
import psutil
import pytest
from starlette.applications import Starlette
from starlette.routing import Mount

from quartet_mcp.client import Client
from quartet_mcp.http.app import App
from quartet_mcp.http.link import Http
from quartet_mcp.settings import Serving
from quartet_mcp.wire.jsonrpc import MAX_MESSAGE_BYTES, encode
from tests.shared import lab
from tests.shared.web import direct, headers_for, post
from tests.shared.wire import LAB, VERSIONS, answering, call, initialize, modern, old, text_of
from tests.support import listening

in_both_eras = pytest.mark.parametrize("version", VERSIONS[:2])
ECHO = call("echo", text="hi")


@pytest.fixture(scope="module")
def url():
    with listening([*LAB, "--allow-origin", "https://app.example"]) as process:
        yield process.url


@pytest.fixture
async def http():
    async with httpx.AsyncClient(trust_env=False, timeout=30) as http:
        yield http


@pytest.mark.parametrize("version", VERSIONS)
async def test_calls_progress_and_changes(url, version):
    notices, reports = asyncio.Queue(), []
    async with Client(
        Http(url), version, on_notification=lambda _, params: notices.put_nowait(params)
    ) as client:
        assert text_of(await client.call_tool("wait", {"seconds": 0}, reports.append)) == "done"
        assert len(reports) == 2
        assert "東京" in (await client.read_resource("lab://item/東京"))["contents"][0]["text"]
        await client.subscribe(uris=["lab://fixed"])
        await client.call_tool("touch", {"uri": "lab://fixed"})
        assert (await asyncio.wait_for(notices.get(), 20))["uri"] == "lab://fixed"


@in_both_eras
async def test_questions(url, version):
    user = answering({"confirm": True}, {"choice": "fast"})
    async with Client(Http(url), version, on_question=user) as client:
        assert text_of(await client.call_tool("erase", {"what": "it"})) == "erased it fast"


@pytest.mark.parametrize(
    ("message", "changes", "status", "code"),
    [
        (ECHO, {}, 200, None),
        (ECHO, {"mcp-name": "=?base64?ZWNobw==?="}, 200, None),
        (ECHO, {"origin": "https://app.example:443"}, 200, None),
        (ECHO, {"mcp-name": "erase"}, 400, -32020),
        (ECHO, {"mcp-name": "=?base64?ZWNobw?="}, 400, -32020),
        (ECHO, {"mcp-method": "Tools/Call"}, 400, -32020),
        (ECHO, {"mcp-protocol-version": "2025-11-25"}, 400, -32020),
        (ECHO, {"origin": "https://app.example.evil.example"}, 403, -32600),
        (ECHO, {"origin": "http://localhost:1"}, 403, -32600),
        (ECHO, {"origin": "null"}, 403, -32600),
        (ECHO, {"host": "evil.example", "origin": "http://evil.example"}, 403, -32600),
        (ECHO, {"content-type": "text/plain"}, 415, -32600),
        (modern("ping"), {}, 404, -32601),
        (call("erase", what="all"), {}, 400, -32021),
        (old("tools/list"), {}, 400, -32600),
        (old("tools/list"), {"mcp-protocol-version": "2026-07-28"}, 400, -32602),
        (old("tools/list"), {"mcp-session-id": "made-up"}, 404, -32600),
    ],
)
async def test_statuses(http, url, message, changes, status, code):
    response = await post(http, url, message, changes)
    assert (response.status_code, response.json().get("error", {}).get("code")) == (status, code)


async def test_the_other_paths_and_verbs(http, url):
    root = url.removesuffix("/mcp")
    assert (await http.get(f"{root}/health", headers={"host": "pool"})).json() == {"status": "ok"}
    assert (await http.get(url)).status_code == 405
    assert (await http.get(f"{root}/sse")).status_code == 404
    notice = {key: value for key, value in modern("notifications/x").items() if key != "id"}
    assert (await post(http, url, notice)).status_code == 202
    asked = {"origin": "https://app.example", "access-control-request-headers": "mcp-name"}
    allowed = (await http.options(url, headers=asked)).headers
    assert allowed["access-control-allow-origin"] == "https://app.example"
    assert allowed["access-control-allow-headers"] == "mcp-name"


async def test_the_size_limit_just_under_and_just_over(http, url):
    body, headers = encode(ECHO).ljust(MAX_MESSAGE_BYTES), headers_for(ECHO)

    async def of_unstated_length():
        yield body + b" "

    assert (await http.post(url, content=body, headers=headers)).status_code == 200
    for content in (body + b" ", of_unstated_length()):
        assert (await http.post(url, content=content, headers=headers)).status_code == 413


@pytest.mark.parametrize(("build", "outcome"), [(modern, "cancelled"), (old, "waited")])
async def test_hanging_up_cancels_only_in_the_current_revision(http, build, outcome):
    with listening(LAB) as process:
        session = (await post(http, process.url, initialize())).headers["mcp-session-id"]
        request = build("tools/call", {"name": "wait", "arguments": {"seconds": 2}})
        request["params"].setdefault("_meta", {})["progressToken"] = 1
        headers = headers_for(request) | {"mcp-session-id": session}
        async with http.stream("POST", process.url, json=request, headers=headers) as response:
            assert response.headers["content-type"] == "text/event-stream"
        while not (
            seen := text_of((await post(http, process.url, call("history"))).json()["result"])
        ):
            await asyncio.sleep(0.05)
        assert seen == outcome


async def test_any_replica_takes_a_session_up_until_it_is_deleted():
    serving = Serving(signing_key="k" * 32)
    first, second = App(lab.create_server(), serving), App(lab.create_server(), serving)
    async with direct(first) as one, direct(second) as other:
        opened = await post(one, "/mcp", initialize("2025-03-26"))
        session = {"mcp-session-id": opened.headers["mcp-session-id"]}
        batch = [old("tools/list"), old("nothing", id=2)]
        listed, unknown = (await post(other, "/mcp", batch, session)).json()
        assert "title" not in listed["result"]["tools"][0]
        assert unknown["error"]["code"] == -32601
        assert (await other.delete("/mcp", headers=session)).status_code == 200
        assert (await post(other, "/mcp", old("ping"), session)).status_code == 404


async def test_mounted_in_another_app(server):
    app = App(server)
    site = Starlette(routes=[Mount("/tools", app)])
    async with app.running(), direct(site) as http, direct(site, "192.0.2.1") as stranger:
        assert text_of((await post(http, "/tools/mcp", ECHO)).json()["result"]) == "hi"
        assert (await post(stranger, "/tools/mcp", ECHO)).status_code == 403


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGTERM")
@in_both_eras
async def test_shutdown_finishes_calls_and_ends_streams(version):
    with listening(LAB) as process:
        async with Client(Http(process.url), version) as client:
            await client.subscribe(lists=["tools"])
            result = await client.call_tool(
                "wait", {"seconds": 0.5}, lambda report: report["progress"] or process.terminate()
            )
            assert text_of(result) == "done"
            assert await asyncio.to_thread(process.wait, 9) == 0
        assert process.stderr.read() == b""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--http", "0.0.0.0:0"], "To listen on 0.0.0.0, set QUARTET_TOKEN"),
        (["--http", "0", "--public-url", "https://mcp.example/mcp"], "set QUARTET_TOKEN"),
        (["--http", "localhost"], "takes PORT or HOST:PORT"),
        (["--http", "0", "--allow-origin", "*"], "takes a URL"),
        (["--http", "0", "--oauth-issuer", "http://issuer.example"], "https"),
    ],
)
def test_unsafe_or_wrong_settings_stop_it(arguments, message):
    run = subprocess.run([*LAB, *arguments], capture_output=True, encoding="utf-8", timeout=60)
    assert run.returncode == 2
    assert message in run.stderr


async def test_the_client_names_an_http_failure(url):
    with listening(LAB) as process:
        pass
    with pytest.raises(ConnectionError, match="Cannot reach"):
        await Client(Http(process.url)).__aenter__()
    with pytest.raises(ConnectionError, match="403 Forbidden: This Origin"):
        await Client(Http(url, {"Origin": "https://evil.example"})).__aenter__()
    with pytest.raises(ConnectionError) as raised:
        await Client(Http(url, {"Authorization": "Bearer hunter2\n"})).__aenter__()
    assert "hunter2" not in str(raised.value)


async def test_an_old_client_that_hangs_up_on_a_question_frees_the_call(http, url):
    opened = await post(http, url, initialize(capabilities={"elicitation": {}}))
    session = {"mcp-session-id": opened.headers["mcp-session-id"]}
    async with http.stream("POST", url, json=old("tools/call", {"name": "book"}), headers=session):
        assert "in use" in (await post(http, url, old("ping"), session)).text
    async with asyncio.timeout(20):
        while "in use" in (await post(http, url, old("ping"), session)).text:
            await asyncio.sleep(0.02)


async def test_cancelled_calls_leak_no_sockets(url):
    rng = random.Random(7)
    async with Client(Http(url)) as client:
        for _ in range(300):
            task = asyncio.create_task(client.call_tool("wait", {"seconds": 60}))
            for _ in range(rng.randrange(30)):
                await asyncio.sleep(0)
            task.cancel()
        await asyncio.sleep(0.5)
    port = httpx.URL(url).port
    sockets = [each for each in psutil.Process().net_connections() if each.raddr]
    assert [each for each in sockets if each.raddr.port == port] == []
