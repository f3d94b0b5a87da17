"""The limits on work at once and on cached pages, each just under and just over."""

import asyncio
import threading

import pytest

from quartet_mcp.kit.outbound import MAX_BUSY
from quartet_web_tools.convert import pool
from quartet_web_tools.convert.documents import Download
from quartet_web_tools.convert.pool import LARGE_BYTES, MAX_WORKERS, Converters
from quartet_web_tools.fetch import reader
from quartet_web_tools.fetch.fetcher import MAX_LARGE_DOWNLOADS
from quartet_web_tools.fetch.reader import CACHED_PAGES
from stand_ins.web import text, until

SETTLE_SECONDS = 0.3  # for a call past the limit to show itself, if it is going to


@pytest.fixture
def gate():
    closed = threading.Event()
    yield closed
    closed.set()


async def test_downloads_at_once(site, serve, gate):
    def held(exchange):
        gate.wait()
        text("hello")(exchange)

    url = site.add("/", held)
    async with serve(ignore_robots_txt=True, timeout=120) as tools:
        calls = asyncio.gather(*(tools.body(url) for _ in range(MAX_BUSY + 1)))
        await until(lambda: len(site.seen) >= MAX_BUSY)
        await asyncio.sleep(SETTLE_SECONDS)
        at_once = len(site.seen)
        gate.set()
        assert await calls == ["hello"] * (MAX_BUSY + 1)
    assert at_once == MAX_BUSY


async def test_large_downloads_take_turns_and_hold_up_no_other(site, serve, monkeypatch):
    convert, release, held = Converters.convert, asyncio.Event(), []

    async def hold_large(self, download):
        if download.url.endswith("/over"):
            held.append(download)
            await release.wait()
        return await convert(self, download)

    monkeypatch.setattr(Converters, "convert", hold_large)
    over = site.add("/over", text("x" * (LARGE_BYTES + 1)))
    async with serve(timeout=120) as tools:
        calls = asyncio.gather(*(tools.fetch(over) for _ in range(MAX_LARGE_DOWNLOADS + 1)))
        await until(lambda: len(held) >= MAX_LARGE_DOWNLOADS)
        await tools.fetch(site.add("/under", text("x" * LARGE_BYTES)))
        await asyncio.sleep(SETTLE_SECONDS)
        at_once = len(held)
        release.set()
        await calls
    assert (at_once, len(held)) == (MAX_LARGE_DOWNLOADS, MAX_LARGE_DOWNLOADS + 1)


async def test_conversions_at_once(monkeypatch):
    exchange, release, busy = pool._exchange, asyncio.Event(), []

    async def held(worker, download):
        busy.append(worker)
        await release.wait()
        return await exchange(worker, download)

    monkeypatch.setattr(pool, "_exchange", held)
    converters = Converters(timeout=120)
    download = Download("http://a.test/", "text", "text/plain", b"hello")
    calls = asyncio.gather(*(converters.convert(download) for _ in range(MAX_WORKERS + 1)))
    await until(lambda: len(busy) >= MAX_WORKERS)
    await asyncio.sleep(SETTLE_SECONDS)
    at_once = len(busy)
    release.set()
    texts = [document.text for document in await calls]
    await converters.close()
    assert (at_once, texts) == (MAX_WORKERS, ["hello"] * (MAX_WORKERS + 1))


async def test_cached_pages(site, serve):
    url = site.add("/", text("hello"))
    async with serve() as tools:
        for number in range(CACHED_PAGES):
            await tools.fetch(f"{url}?{number}")
        assert "fetched anew" not in await tools.fetch(f"{url}?0", start_index=1)
        await tools.fetch(f"{url}?{CACHED_PAGES}")
        assert "fetched anew" in await tools.fetch(f"{url}?1", start_index=1)


async def test_the_time_limit_covers_find(site, serve, gate, monkeypatch):
    monkeypatch.setattr(reader, "find_sections", lambda *arguments: gate.wait())
    async with serve(timeout=2) as tools:
        error = await tools.fetch_error(site.add("/", text("hello")), find="hello")
        gate.set()
    assert "timed out" in error
