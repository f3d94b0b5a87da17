"""Requests to a real server on loopback: bounds, failures and cancellation."""

import asyncio
import gzip
import random

import httpx
import pytest

from quartet_mcp.kit.bodies import TooLarge
from quartet_mcp.kit.outbound import MAX_BUSY, Outbound, Unreachable
from stand_ins.web import Site, page, wire


@pytest.fixture
def site():
    with Site() as site:
        yield site


@pytest.fixture
async def get():
    outbound = Outbound()

    async def get(url, limit=1000):
        _, body = await outbound.send(httpx.Request("GET", url), limit)
        return body

    yield get
    await outbound.close()


async def test_the_limit_counts_inflated_bytes(site, get):
    url = site.add("/", page(gzip.compress(b"x" * 1000), headers={"Content-Encoding": "gzip"}))
    assert await get(url, limit=1000) == b"x" * 1000
    with pytest.raises(TooLarge):
        await get(url, limit=999)


async def test_a_failure_does_not_quote_the_request(site, get):
    with pytest.raises(Unreachable) as raised:
        await get(site.add("/", wire(b"hunter2\r\n\r\n")) + "?key=hunter2")
    assert str(raised.value) == "RemoteProtocolError"


async def test_cancelling_at_any_moment_uses_up_no_connection(site, get):
    url, rng = site.add("/", page("fine")), random.Random(7)
    for _ in range(2 * MAX_BUSY):
        task = asyncio.create_task(get(url))
        for _ in range(rng.randrange(12)):
            await asyncio.sleep(0)
        task.cancel()
        await asyncio.wait([task])
    async with asyncio.timeout(30):
        assert await asyncio.gather(*(get(url) for _ in range(20))) == [b"fine"] * 20
