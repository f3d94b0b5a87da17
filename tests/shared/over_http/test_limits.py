"""Clients that send too much, send nothing or read nothing."""

import asyncio
import contextlib
import socket
import time
from urllib.parse import urlsplit

import httpx
import psutil
import pytest

from quartet_mcp.http.app import App
from quartet_mcp.http.deadlines import MAX_HEADER_BYTES
from quartet_mcp.http.exchange import Refusal
from quartet_mcp.http.rate_limit import RateLimit
from quartet_mcp.server.connection import MAX_IN_FLIGHT
from quartet_mcp.settings import Serving
from quartet_mcp.wire.jsonrpc import encode
from tests.shared.web import direct, headers_for, post
from tests.shared.wire import LAB, call, initialize, lab_with, modern, old, text_of
from tests.support import listening

ECHO = call("echo", text="hi")
LARGE = call("repeat", times=8_000_000)  # more than the kernel's buffers take


def connect(url):
    return socket.create_connection(("127.0.0.1", urlsplit(url).port), timeout=30)


def as_bytes(message, **extra_headers):
    body = encode(message)
    fields = headers_for(message) | {"host": "127.0.0.1", "content-length": len(body)}
    head = "".join(f"{name}: {value}\r\n" for name, value in (fields | extra_headers).items())
    return f"POST /mcp HTTP/1.1\r\n{head}\r\n".encode() + body


def read_to_the_end(connection):
    received = bytearray()
    with contextlib.suppress(ConnectionError):
        while piece := connection.recv(2**20):
            received += piece
    return bytes(received)


def echo(url):
    reply = httpx.post(url, json=ECHO, headers=headers_for(ECHO), trust_env=False, timeout=60)
    return text_of(reply.json()["result"])


async def test_too_many_requests_are_refused_until_some_end(server):
    async with direct(App(server)) as http:
        held = [
            asyncio.create_task(post(http, "/mcp", call("wait", seconds=600)))
            for _ in range(MAX_IN_FLIGHT - 2)  # their bodies take up the room of a few more
        ]
        await asyncio.sleep(0.5)
        assert not any(task.done() for task in held[:1000])
        assert (await post(http, "/mcp", ECHO)).status_code == 503
        for task in held:
            task.cancel()
        await asyncio.wait(held)
        assert (await post(http, "/mcp", ECHO)).status_code == 200


async def test_only_tool_calls_count_against_the_rate_limit_in_either_era(server):
    async with direct(App(server, Serving(rate_limit=3))) as http:
        opened = await post(http, "/mcp", initialize("2025-03-26"))
        session = {"mcp-session-id": opened.headers["mcp-session-id"]}
        batch = [old("tools/call", {"name": "history"}, id=number) for number in range(2)]
        assert (await post(http, "/mcp", batch, session)).status_code == 200
        assert (await post(http, "/mcp", ECHO)).status_code == 200
        refused = await post(http, "/mcp", ECHO)
        assert (await post(http, "/mcp", modern("tools/list"))).status_code == 200
    assert refused.status_code == 429
    assert 0 < int(refused.headers["retry-after"]) <= 20
    assert refused.json()["id"] == ECHO["id"]
    assert "the limit is 3 a minute" in refused.json()["error"]["message"]


def test_each_caller_has_a_bucket_that_refills(monkeypatch):
    limit, now = RateLimit(60), 1000.0
    monkeypatch.setattr(time, "monotonic", lambda: now)
    limit.take("one", 60)
    limit.take("other", 60)
    with pytest.raises(Refusal):
        limit.take("one", 1)
    now += 1
    limit.take("one", 1)
    with pytest.raises(Refusal):
        limit.take("one", 1)


def test_headers_are_bounded():
    with listening(LAB) as process:
        with connect(process.url) as connection:
            connection.sendall(as_bytes(ECHO, x="x" * (MAX_HEADER_BYTES - 1000)))
            assert connection.recv(12) == b"HTTP/1.1 200"
        with connect(process.url) as connection:
            connection.sendall(b"POST /mcp HTTP/1.1\r\nx: ".ljust(MAX_HEADER_BYTES + 1, b"x"))
            assert connection.recv(12) == b"HTTP/1.1 400"


def test_a_few_pipelined_requests_are_served_and_a_flood_is_dropped():
    request = b"GET /health HTTP/1.1\r\nhost: 127.0.0.1\r\n\r\n"
    last = request.replace(b"host:", b"connection: close\r\nhost:")
    with listening(LAB) as process:
        for count, answered in [(5, 6), (500, 0)]:
            with connect(process.url) as connection:
                connection.sendall(request * count + last)
                assert read_to_the_end(connection).count(b"HTTP/1.1 200") == answered


def test_silent_and_dripping_connections_are_dropped_but_a_slow_call_is_not():
    command = lab_with("quartet_mcp.http.deadlines", SECONDS_TO_SEND_HEADERS=1)
    with listening(command) as process, contextlib.ExitStack() as stack:
        silent, dripping, slow = (stack.enter_context(connect(process.url)) for _ in range(3))
        slow.sendall(as_bytes(call("wait", seconds=3)))
        dripping.sendall(b"POST /mcp HTTP/1.1\r\nx: ")
        with pytest.raises(ConnectionError):
            for _ in range(300):
                dripping.sendall(b"x")
                time.sleep(0.1)
        assert read_to_the_end(silent) == b""
        assert slow.recv(12) == b"HTTP/1.1 200"


def test_a_client_that_stops_reading_is_dropped():
    command = lab_with("quartet_mcp.http.deadlines", SECONDS_TO_READ=0.5)
    with listening(command) as process, connect(process.url) as connection:
        connection.sendall(as_bytes(call("repeat", times=40_000_000)))
        assert connection.recv(12) == b"HTTP/1.1 200"
        server = psutil.Process(process.pid)
        while any(each.raddr for each in server.net_connections("tcp")):
            time.sleep(0.1)
        assert len(read_to_the_end(connection)) < 40_000_000


def test_unread_replies_take_bounded_memory_and_small_calls_go_on():
    with listening(LAB) as process, contextlib.ExitStack() as stack:
        before = psutil.Process(process.pid).memory_info().rss
        statuses = set()
        for _ in range(50):
            connection = stack.enter_context(connect(process.url))
            connection.sendall(as_bytes(LARGE))
            statuses.add(connection.recv(12))
        assert statuses == {b"HTTP/1.1 200", b"HTTP/1.1 503"}
        assert psutil.Process(process.pid).memory_info().rss - before < 150e6  # of 400 MB asked for
        assert echo(process.url) == "hi"
