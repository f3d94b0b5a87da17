"""Failing services: plain errors, retries, limits, fail-over and old forecasts."""

import gzip
import json
import socket
import threading

import pytest

from quartet_mcp.kit import outbound
from quartet_weather.net.upstream import MAX_BODY_BYTES
from stand_ins.weather.server import DRIP, HANG, RESET, Reply

CONTACT = "ops@example.org"
QUOTA = {"error": True, "reason": "Daily API request limit exceeded."}
GZIP = {"Content-Encoding": "gzip"}
# What the service does, what the error then says, and how many requests that takes.
FAULTS = {
    "400": (Reply({"error": True, "reason": "Invalid timezone"}, 400), "400: Invalid timezone", 1),
    "429": (Reply(QUOTA, 429), "429 (rate limit): Daily API request limit exceeded", 1),
    "500": (Reply(b"<h1>Oops</h1>", 500), "HTTP 500", 3),
    "html": (Reply(b"\n<!doctype html><title>Sign in</title>"), "a web page in place of JSON", 1),
    "empty": (Reply(), "unreadable", 1),
    "list": (Reply([]), "unreadable", 1),
    "nested": (Reply(b'{"a":' + b"[" * 100_000), "unreadable", 1),
    "reset": (RESET, "could not be reached", 3),
    "short": (Reply(b"{}", headers={"Content-Length": 500}), "could not be reached", 3),
    "bad gzip": (Reply(b"plain", headers=GZIP), "unreadable", 1),
    "hang": (HANG, "did not answer", 1),
    "drip": (DRIP, "did not answer", 1),
}


def deadline(fault):
    return 1 if fault in ("hang", "drip") else 30


@pytest.mark.parametrize("service", ["forecast", "geocoding", "alerts"])
@pytest.mark.parametrize("fault", FAULTS)
async def test_a_fault_is_named(connect, services, service, fault):
    services.replies[service], words, requests = FAULTS[fault]
    weather = await connect(timeout=deadline(fault))
    tool = "weather_alerts" if service == "alerts" else "weather_forecast"
    assert words in await weather.error(tool, city="Seattle" if service == "geocoding" else "47,-9")
    assert len(services.requests[service]) == requests
    assert not services.requests["metno"]  # its terms need a contact


@pytest.mark.parametrize("fault", FAULTS)
async def test_met_norway_takes_over(connect, services, fault):
    services.replies["forecast"], words, _ = FAULTS[fault]
    weather = await connect(contact=CONTACT, timeout=3 * deadline(fault))
    data = await weather.data(city="London")
    assert data["temperature"] == 12 and data["source"].startswith("Data from MET Norway")
    assert words in data["notes"][0]


async def test_a_failed_provider_rests_for_a_minute(connect, services, clock):
    weather = await connect(contact=CONTACT)
    await weather.data(city="Seattle")
    services.first["forecast"].append(Reply(QUOTA, 429))
    for city, source in ("London", "MET"), ("Paris", "MET"), ("Seattle", "Open-Meteo"):
        assert source in (await weather.data(city=city))["source"]
    assert len(services.requests["forecast"]) == 2
    clock.advance(60)
    assert "Open-Meteo" in (await weather.data(city="London"))["source"]


async def test_both_down(connect, services):
    services.replies |= {"forecast": Reply(status=503), "metno": Reply(status=403)}
    error = await (await connect(contact=CONTACT)).error(city="London")
    assert error == (
        "No forecast for London, England, United Kingdom. "
        "Open-Meteo answered HTTP 503. MET Norway answered HTTP 403."
    )


async def test_an_old_forecast_states_its_age_and_lasts_a_day(weather, services, clock):
    await weather.data(city="London")
    services.replies |= {"forecast": Reply(status=500), "geocoding": Reply(status=500)}
    clock.advance(24 * 3600)
    result = await weather.result(city="London")
    data = result["structuredContent"]
    assert data["stale_minutes"] == 1440
    assert "OLD FORECAST, fetched 1440 minutes ago" in result["content"][0]["text"]
    # Yesterday's current conditions give way to what was forecast for this hour.
    assert (data["time"], data["temperature"]) == ("2026-08-01T10:00+01:00", 10)
    assert data["days"][0]["date"] == "2026-08-01"
    clock.advance(1)
    assert "HTTP 500" in await weather.error(city="London")


@pytest.mark.parametrize(
    "blip",
    [
        Reply(status=502),
        RESET,
        Reply({"reason": "Too many concurrent requests"}, 429),
        Reply(status=429, headers={"Retry-After": "0"}),
        Reply(status=503, headers={"Retry-After": "Fri, 31 Jul 99999 09:22:00 GMT"}),
    ],
)
async def test_a_blip_is_retried(weather, services, blip):
    services.first["forecast"].extend([blip, blip])
    assert (await weather.data(city="London"))["temperature"] == 20


@pytest.mark.parametrize("retry_after", ["120", "Fri, 31 Jul 2026 09:22:00 GMT"])
async def test_retry_after_holds_back_later_calls(weather, services, clock, retry_after):
    services.first["forecast"].append(Reply(status=429, headers={"Retry-After": retry_after}))
    await weather.error(city="London")
    clock.advance(119)
    assert "asked us to wait; 1 s" in await weather.error(city="Paris")
    assert len(services.requests["forecast"]) == 1
    clock.advance(1)
    await weather.data(city="Paris")


@pytest.mark.parametrize("zipped", [False, True])
async def test_the_size_limit(weather, services, zipped):
    body = json.dumps(services.replies["forecast"]).encode()
    for size in MAX_BODY_BYTES, MAX_BODY_BYTES + 1:
        padded = body.ljust(size)
        reply = Reply(gzip.compress(padded), headers=GZIP) if zipped else padded
        services.first["forecast"].append(reply)
    await weather.data(city="London")
    assert "larger than the limit of 2 MB" in await weather.error(city="Paris")


async def test_three_redirects_are_followed(weather, services):
    moved = Reply(status=301, headers={"Location": "/v1/forecast"})
    services.first["forecast"].extend([moved] * 3)
    await weather.data(city="London")
    services.first["forecast"].extend([moved] * 4)
    assert "redirected more than 3 times" in await weather.error(city="Paris")


async def test_the_key_goes_to_open_meteo_alone_and_is_never_shown(connect, services, caplog):
    services.replies["forecast"] = Reply({"reason": "The key s3cret is invalid"}, 400)
    weather = await connect(api_key="s3cret", contact=CONTACT)
    shown = await weather.text(city="Seattle") + await weather.text(
        "weather_alerts", city="Seattle"
    )
    assert "The key [key] is invalid" in shown and "s3cret" not in shown + caplog.text
    sent = {name: requests[0] for name, requests in services.requests.items()}
    assert {name for name in sent if "apikey" in sent[name].query} == {"forecast", "geocoding"}
    assert {n for n in sent if CONTACT in sent[n].headers["User-Agent"]} == {"metno", "alerts"}


async def test_a_missing_certificate_file_is_explained(connect, services, monkeypatch, tmp_path):
    outbound._trusting_context.cache_clear()
    weather = await connect(geocoding_url=services.origin.replace("http:", "https:"))
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "none.pem"))
    assert "SSL_CERT_FILE" in await weather.error(city="London")


async def test_a_socks_proxy_is_used_and_its_failure_is_named(weather, services, monkeypatch):
    greetings = []
    with socket.create_server(("127.0.0.1", 0)) as listener:

        def refuse():
            for _ in range(3):
                with listener.accept()[0] as connection:
                    greetings.append(connection.recv(100)[0])
                    connection.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")

        threading.Thread(target=refuse, daemon=True).start()
        monkeypatch.setenv("no_proxy", "unused.invalid")
        monkeypatch.setenv("all_proxy", f"socks5://127.0.0.1:{listener.getsockname()[1]}")
        assert "could not be reached" in await weather.error(city="1, 1")
    assert greetings == [5, 5, 5]  # the SOCKS version


async def test_a_missing_hour_never_shifts_the_rest(weather, services):
    for column in services.replies["forecast"]["hourly"].values():
        del column[5]
    assert "do not follow one another" in await weather.error(city="London", hourly=True)
