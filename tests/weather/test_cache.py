"""Caching, and merging of identical calls in flight."""

import asyncio
import threading

import pytest

from quartet_weather.forecast import forecaster
from quartet_weather.net.cache import Cache, Entry
from quartet_weather.places import geocoder
from stand_ins.weather.server import Reply


async def test_one_request_serves_everything_until_the_quarter_hour(weather, services, clock):
    await weather.data(city="London")
    clock.set("2026-07-31T10:29:59+01:00")
    await weather.data(city="london, UK", days=16, hourly=True, units="imperial")
    await weather.result("weather_chart", city="London")
    assert len(services.requests["forecast"]) == 1
    clock.advance(1)
    await weather.data(city="London")
    assert [len(services.requests[name]) for name in ("forecast", "geocoding")] == [2, 2]


@pytest.mark.parametrize(("service", "city"), [("forecast", "0, {}"), ("geocoding", "{}x")])
async def test_each_cache_has_a_size(weather, services, monkeypatch, service, city):
    size = 10
    monkeypatch.setattr(forecaster, "CACHED_PLACES", size)
    monkeypatch.setattr(geocoder, "CACHED_NAMES", size)

    async def requests_after(*numbers):
        for number in numbers:
            await weather.client.call_tool("weather_forecast", {"city": city.format(number)})
        return len(services.requests[service])

    assert await requests_after(*range(size), 0) == size
    assert await requests_after(size, 1) == size + 2


async def test_identical_calls_share_one_request(weather, services):
    reports = await asyncio.gather(*(weather.data(city="London") for _ in range(20)))
    assert {report["temperature"] for report in reports} == {20}
    assert [len(services.requests[name]) for name in ("forecast", "geocoding")] == [1, 1]


async def test_a_service_gets_four_requests_at_a_time(weather, services):
    gate = threading.Event()
    services.replies["forecast"] = Reply(services.replies["forecast"], gate=gate)
    calls = asyncio.gather(*(weather.data(city=f"{n}, 0") for n in range(10)))
    while len(services.requests["forecast"]) < 4:
        await asyncio.sleep(0.01)
    await weather.data("weather_alerts", city="Seattle")  # other services are not held up
    waiting = len(services.requests["forecast"])
    gate.set()
    assert (waiting, len(await calls)) == (4, 10)


@pytest.mark.parametrize("cancelled", [1, 2])
async def test_a_load_stops_only_when_its_last_caller_leaves(cancelled):
    started, release, loads = asyncio.Event(), asyncio.Event(), []

    async def load(key, previous):
        loads.append(asyncio.current_task())
        started.set()
        await release.wait()
        return Entry.lasting(60, key)

    cache = Cache(load, size=2)
    callers = [asyncio.create_task(cache.get("a")) for _ in range(2)]
    await started.wait()
    for caller in callers[:cancelled]:
        caller.cancel()
    await asyncio.wait(callers[:cancelled])
    release.set()
    await asyncio.wait([*callers, *loads])
    assert [load.cancelled() for load in loads] == [cancelled == 2]
    assert (await cache.get("a")).value == "a"


async def test_the_entry_used_longest_ago_goes_first():
    async def load(key, previous):
        return Entry.lasting(60, key)

    cache = Cache(load, size=2)
    for key in "abac":
        await cache.get(key)
    assert [key for key in "abc" if cache.peek(key)] == ["a", "c"]
