"""Sites that are broken, endless or hostile."""

import asyncio
import gc
import gzip
import os
import random
import socket
import struct
import zlib

import httpx
import psutil
import pytest

from quartet_mcp.kit.bodies import BadBody, read_start
from quartet_web_tools.net.guard import Guard
from quartet_web_tools.net.network import MAX_BODY_BYTES, Network
from quartet_web_tools.net.proxies import Proxies
from quartet_web_tools.net.urls import parse_url
from stand_ins.web import Endless, page, text, until, wire
from stand_ins.web_samples import gzip_bomb, prose
from tests.support import fuzz_count

OK = b"HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\n"


def encoded(body, encoding="gzip"):
    return page(body, "text/plain", headers={"Content-Encoding": encoding})


def reset(exchange):
    linger = struct.pack("hh" if os.name == "nt" else "ii", 1, 0)
    exchange.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
    socket.close(exchange.connection.detach())
    exchange.close_connection = True


async def test_a_broken_reply_is_an_error_and_never_half_a_page(site, serve):
    packed = gzip.compress(prose(5000).encode())
    cases = [
        (wire(OK + b"Content-Length: 5000\r\n\r\nonly this"), "cut short"),
        (wire(OK + b"Transfer-Encoding: chunked\r\n\r\n5\r\nhello\r\n"), "cut short"),
        (wire(b"SSH-2.0-Sample\r\n\r\n"), "not valid HTTP"),
        (wire(b""), "cut short"),
        (reset, "cut short"),
        (Endless(b"X-Filler: " + b"x" * 9000 + b"\r\n", pause=0, head=OK), "not valid HTTP"),
        (encoded(packed[:-200]), "cut short"),
        (encoded(packed[:-8] + bytes(8)), "corrupt"),
        (encoded(gzip.compress(packed), "gzip, gzip"), "one layer"),
        (encoded(b"\x0b\x00\x80", "br"), "Content-Encoding: br"),
        (encoded(gzip_bomb(500)), "limit of 25 MB"),
        (Endless(b"x" * 500_000, pause=0), "limit of 25 MB"),
        (wire(OK + b"Content-Length: 25000001\r\n\r\n"), "limit of 25 MB"),
        (page("<div>" * 100_000 + "deep"), "deep"),
    ]
    async with serve() as tools:
        for route, cause in cases:
            assert cause in await tools.fetch_error(site.add("/", route))
        assert await tools.body(site.add("/", text("still serving"))) == "still serving"


async def test_a_connection_that_is_closed_as_it_is_reused_costs_nothing(site, serve):
    def hang_up_once(exchange):
        site.add("/", text("hello"))
        exchange.close_connection = True

    async with serve() as tools:
        assert await tools.body(site.add("/", hang_up_once)) == "hello"


async def test_fuzz_any_reply_head_gives_content_or_a_clear_error(site, serve):
    rng = random.Random(8)
    names = [b"Location", b"Set-Cookie", b"Content-Type", b"Content-Encoding", b"Content-Length"]
    # No bit here can spell a host, so every redirect stays on the site.
    bits = [b"a=", b"\xff", b"\xc3\xa9", b";", b",", b'"', b"%", b"9", b"?", b"[", b"\x01", b" "]
    bits += [b"text/html", b"audio/x", b";charset=", b"utf-16", b"gzip", b";Max-Age=", b";Port="]
    site.add("/end", text("arrived"))
    async with serve() as tools:
        for _ in range(fuzz_count(150)):
            head = b"HTTP/1.1 %d X\r\n" % rng.choice([200, 200, 204, 302, 302, 304, 999])
            for name in rng.sample(names, 3):
                value = b"".join(rng.choices(bits, k=rng.randrange(4)))
                head += name + (b": /end?" if name == b"Location" else b": ") + value + b"\r\n"
            url = site.add("/", wire(head + b"Connection: close\r\n\r\n<p>hello there</p>"))
            said = (await tools.client.call_tool("web_fetch", {"url": url}))["content"][0]["text"]
            assert "internal error" not in said, head
            assert "could not be converted" not in said, head


async def test_the_size_limit(site, serve):
    async with serve() as tools:
        url = site.add("/", encoded(gzip.compress(b"x" * MAX_BODY_BYTES, 1)))
        assert f"of {MAX_BODY_BYTES}" in await tools.fetch(url)
        url = site.add("/", encoded(gzip.compress(b"x" * (MAX_BODY_BYTES + 1), 1)))
        assert "limit of 25 MB" in await tools.fetch_error(url)


async def test_an_unknown_name_and_a_closed_port(serve):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        async with serve(timeout=10) as tools:
            assert "name was not found" in await tools.fetch_error("http://unknown.invalid/")
            error = await tools.fetch_error(f"http://127.0.0.1:{closed.getsockname()[1]}/")
    assert "Could not connect" in error or "timed out" in error  # macOS stays silent


@pytest.mark.parametrize("path", ["/", "/robots.txt"])
@pytest.mark.parametrize("head", [OK + b"\r\n", OK], ids=["in the body", "in the headers"])
async def test_an_endless_drip_times_out(site, serve, path, head):
    site.add(path, Endless(head=head))
    async with serve(timeout=0.3) as tools:
        assert "timed out after 0.3 seconds" in await tools.fetch_error(site.url)


async def test_a_drip_stalls_nothing_and_cancelling_stops_it(site, serve):
    drip = Endless()
    async with serve(timeout=120) as tools:
        slow = asyncio.create_task(tools.fetch(site.add("/slow", drip)))
        await until(drip.started.is_set)
        assert await tools.body(site.add("/", text("quick"))) == "quick"
        assert not drip.dropped.is_set()
        slow.cancel()
        await until(drip.dropped.is_set)


async def test_cancelling_at_any_moment_leaks_no_connection(site):
    url = parse_url(site.add("/", text("hello")))
    network = Network(Guard(["127.0.0.1"]), Proxies(None), "test")

    async def download():
        async with network.get(url, {}) as response:
            return await read_start(response, 100, MAX_BODY_BYTES)

    for attempt in range(600):
        task = asyncio.create_task(download())
        for _ in range(attempt % 40):
            await asyncio.sleep(0)
        was_running = task.cancel()
        await asyncio.wait([task])
        assert task.cancelled() == was_running
    assert await download() == b"hello"
    del task
    gc.collect()  # a socket that was cancelled while connecting is closed by the collector
    sockets = psutil.Process().net_connections()
    assert sum(each.raddr[1:] == (site.port,) for each in sockets) == 1
    await network.close()


async def test_fuzz_a_compressed_body_is_read_whole_or_refused_however_it_arrives():
    rng = random.Random(5)

    async def arriving(data):
        while data:
            size = rng.choice([1, 2, 7, 100])
            yield data[:size]
            data = data[size:]

    for _ in range(fuzz_count(500)):
        original = prose(rng.randrange(30), rng.random()).encode()
        packed = zlib.compress(original, wbits=rng.choice([31, 15, -15]))
        whole = rng.random() < 0.5
        sent = packed if whole else packed[: rng.randrange(1, len(packed))]
        response = httpx.Response(200, headers={"Content-Encoding": "gzip"}, content=arriving(sent))
        if whole:
            assert await read_start(response, 10_000, MAX_BODY_BYTES) == original
        else:
            with pytest.raises(BadBody, match="cut short"):
                await read_start(response, 10_000, MAX_BODY_BYTES)
