"""The converter processes: stuck, crashed and idle."""

import asyncio
import sys

import psutil
import pytest

from quartet_web_tools.convert import pool
from quartet_web_tools.convert.documents import Download
from quartet_web_tools.convert.worker import MAX_CHARACTERS, convert
from stand_ins.web import text, until


def workers():
    found = []
    for child in psutil.Process().children():
        try:
            if "quartet_web_tools.convert.worker" in child.cmdline():
                found.append(child)
        except psutil.Error:
            continue  # it has just ended
    return found


async def test_stuck_converters_stall_nothing_and_cancelling_kills_them(site, serve):
    url = site.add("/", text("hello"))
    async with serve(timeout=120) as tools:
        await asyncio.gather(*(tools.fetch(url) for _ in range(4)))
        stuck = workers()
        for worker in stuck:
            worker.suspend()  # as good as a page that takes for ever
        calls = [asyncio.create_task(tools.body(url)) for _ in range(len(stuck) + 1)]
        done, waiting = await asyncio.wait(calls, return_when=asyncio.FIRST_COMPLETED)
        assert [call.result() for call in done] == ["hello"]
        for call in waiting:
            call.cancel()
        await until(lambda: not any(worker.is_running() for worker in stuck))


async def test_a_converter_that_crashes_costs_one_page(site, serve):
    url = site.add("/", text("hello"))
    async with serve() as tools:
        await tools.fetch(url)
        [worker] = workers()
        worker.suspend()
        call = asyncio.create_task(tools.fetch_error(url))
        await asyncio.sleep(1)  # for the page to reach it
        worker.kill()
        assert "crashed the converter" in await call
        assert await tools.body(url) == "hello"


async def test_converters_end_when_idle_and_when_the_server_does(site, serve, monkeypatch):
    url = site.add("/", text("hello"))
    async with serve() as tools:
        await tools.fetch(url)
        assert workers()
        monkeypatch.setattr(pool, "IDLE_SECONDS", 0.05)
        await tools.fetch(url)
        await until(lambda: not workers())
        monkeypatch.setattr(pool, "IDLE_SECONDS", 120)
        assert await tools.body(url) == "hello"
    assert not workers()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces it")
async def test_a_converters_memory_is_capped(site, serve):
    async with serve() as tools:
        await tools.fetch(site.add("/", text("hello")))
        assert workers()[0].rlimit(psutil.RLIMIT_DATA)[0] == 1_000_000_000


def test_a_converter_hands_back_no_more_text_than_the_limit():
    def outcome(length):
        return convert(Download("http://a.test/", "text", "text/plain", b"x" * length))

    assert len(outcome(MAX_CHARACTERS).text) == MAX_CHARACTERS
    assert "longer than 25,000,000" in outcome(MAX_CHARACTERS + 1).message
