"""The HTTP transport's limits of time, each shortened so that a test can pass it."""

import asyncio
import socket
import time

import pytest

from quartet_mcp.http import exchange, issuer
from quartet_mcp.http.app import App
from quartet_mcp.settings import Serving
from quartet_mcp.wire.jsonrpc import encode
from tests.shared import lab
from tests.shared.issuer import LoopbackIssuer
from tests.shared.web import direct, headers_for, post
from tests.shared.wire import call, initialize, old

DAY = 24 * 3600


@pytest.mark.parametrize(("pause", "status"), [(0, 200), (3600, 408)])
async def test_a_body_must_arrive_in_time(server, monkeypatch, pause, status):
    monkeypatch.setattr(exchange, "SECONDS_TO_SEND_BODY", 1)
    message = call("echo", text="hi")

    async def body():
        yield encode(message)[:10]
        await asyncio.sleep(pause)
        yield encode(message)[10:]

    async with direct(App(server, Serving())) as http:
        response = await http.post("/mcp", content=body(), headers=headers_for(message))
    assert response.status_code == status


async def test_a_silent_call_becomes_a_stream_that_is_kept_alive(server, monkeypatch):
    slow = call("wait", seconds=0.5)
    async with direct(App(server, Serving())) as http:
        assert (await post(http, "/mcp", slow)).headers["content-type"] == "application/json"
        monkeypatch.setattr(exchange, "SECONDS_BETWEEN_KEEP_ALIVES", 0.01)
        events = (await post(http, "/mcp", slow)).text
    assert events.startswith(": keep-alive\n\n") and '"resultType":"complete"' in events


@pytest.mark.parametrize(("days", "status"), [(29.9, 200), (30.1, 404)])
async def test_a_session_can_be_taken_up_for_30_days(monkeypatch, days, status):
    first, second = (App(lab.create_server(), Serving(signing_key="k" * 32)) for _ in range(2))
    async with direct(first) as one, direct(second) as other:
        session = (await post(one, "/mcp", initialize())).headers["mcp-session-id"]
        later = time.time() + days * DAY
        monkeypatch.setattr(time, "time", lambda: later)
        response = await post(other, "/mcp", old("ping"), {"mcp-session-id": session})
    assert response.status_code == status


async def test_an_issuer_that_hangs_counts_as_down(server, monkeypatch):
    monkeypatch.setattr(issuer, "_SECONDS_TO_FETCH", 0.2)
    signer, resource = LoopbackIssuer(), "https://mcp.example/mcp"
    signer.stop()
    with socket.create_server(("127.0.0.1", 0)) as deaf:
        signer.url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        bearer = {"authorization": f"Bearer {signer.token(resource)}"}
        app = App(server, Serving(public_url=resource, oauth_issuer=signer.url))
        async with direct(app) as http:
            assert (await post(http, "/mcp", call("history"), bearer)).status_code == 503
