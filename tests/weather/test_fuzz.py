"""Seeded random damage to each service's reply. It must end in a result or in a plain error.

Refusing every reply would meet that rule too. So a reply that only lacks readings must be read.
"""

import copy
import json
import random
import time

import httpx
import msgspec
import pytest

from quartet_weather.air import report as air_report
from quartet_weather.alerts.active import SOURCES
from quartet_weather.alerts.wording import as_alerts
from quartet_weather.demo import sample
from quartet_weather.errors import WeatherError
from quartet_weather.forecast import report
from quartet_weather.forecast.forecaster import Answer
from quartet_weather.net.endpoints import Endpoint
from quartet_weather.net.upstream import Reply, Upstream
from quartet_weather.places import landmarks
from quartet_weather.places.place import Place, zone_named
from quartet_weather.providers import met_norway, open_meteo, open_meteo_air
from quartet_weather.render import chart, text
from quartet_weather.results import View
from stand_ins.weather import replies
from tests.support import fuzz_count

LONDON = Place("London", 51.5, -0.1, "Europe/London")
ODD = [None, [], {}, "", 0, -9999, 1e308, 10**30, True, "NaN", "../x", "Asia", "\0", "Pacific/Apia"]
ODD += ["0001-01-01", "9999-12-31", "2026-07-30", "9999-12-31T23:59", "2026-08-01T03:00"]
ODD += ["0001-01-01T00:00:00Z", "9999-12-31T23:59:59-12:00", "2026-07-31T09:30:00Z"]


def damaged(reply, chance):
    """A copy with one to three values replaced or removed."""
    reply = copy.copy(reply)
    for _ in range(chance.randint(1, 3)):
        node = reply
        while node:
            key = chance.choice(list(node) if isinstance(node, dict) else range(len(node)))
            if isinstance(node[key], dict | list) and chance.random() < 0.9:
                node[key] = node = copy.copy(node[key])
                continue
            node[key] = chance.choice(ODD)
            if chance.random() < 0.2:
                del node[key]
            break
    return reply


def with_gaps(node, chance, share):
    """A copy in which a share of the readings is null, as real services send them."""
    if isinstance(node, dict):
        return {
            key: value if key == "utc_offset_seconds" else with_gaps(value, chance, share)
            for key, value in node.items()
        }
    if isinstance(node, list):
        return [with_gaps(value, chance, share) for value in node]
    return None if isinstance(node, int | float) and chance.random() < share else node


def read(reply, parse):
    body = json.dumps(reply).encode()
    return Upstream(None, "Service", Endpoint()).read(Reply(200, httpx.Headers(), body), parse)


def show_forecast(forecast, chance):
    view = View(2, chance.choice(["metric", "imperial"]), hourly=True)
    result = report.build(LONDON, Answer(forecast, forecast.issued), view)
    if chance.random() < 0.02:
        assert chart.draw(result, forecast.zone).startswith(b"\x89PNG")
    return result, text.forecast_text(result)


def show_air(forecast, chance):
    result = air_report.build(LONDON, forecast, days=2)
    return result, text.air_text(result)


@pytest.fixture(params=["Open-Meteo", "MET Norway", "air"])
def provider(request, clock):
    """A good reply, and a function that reads and shows a reply of that kind."""
    if request.param == "Open-Meteo":
        good, parse, show = replies.open_meteo(days=2), open_meteo.parse, show_forecast
    elif request.param == "MET Norway":
        good, show = replies.met_norway(time.time()), show_forecast
        del good["properties"]["timeseries"][6:]

        def parse(body):
            return met_norway.parse(body, LONDON)
    else:
        good = sample.air_reply({"latitude": "51.51", "longitude": "-0.13"})
        good["hourly"] = {name: column[:30] for name, column in good["hourly"].items()}
        parse, show = open_meteo_air.parse, show_air

    def read_and_show(reply, chance):
        result, shown = show(read(reply, parse), chance)
        assert b"null" not in msgspec.json.encode(result) and "None" not in shown

    return good, read_and_show


def test_fuzz_every_reply_with_gaps_is_read(provider):
    (good, read_and_show), chance = provider, random.Random(1)
    for _ in range(fuzz_count(200)):
        read_and_show(with_gaps(good, chance, chance.choice([0.01, 0.5, 1])), chance)


def test_fuzz_a_damaged_reply_is_read_or_its_fault_is_named(provider):
    (good, read_and_show), chance = provider, random.Random(2)
    for _ in range(fuzz_count(1000)):
        try:
            read_and_show(damaged(good, chance), chance)
        except WeatherError as error:
            assert "unreadable reply: " in str(error) or "ends before today" in str(error)


@pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.country)
def test_fuzz_alerts(source):
    chance, good = random.Random(3), replies.two_alerts(source.setting)

    def parse(body):
        return as_alerts(source.parse(body), zone_named("America/Phoenix"))

    assert len(read(good, parse)) == 2
    for _ in range(fuzz_count(500)):
        try:
            found = read(damaged(good, chance), parse)
        except WeatherError as error:
            assert "unreadable reply: " in str(error)
        else:
            assert len({alert.id for alert in found}) == len(found) <= 2


def test_fuzz_landmarks():
    chance = random.Random(4)
    tower = replies.photon_hit(48.86, 2.29, name="Eiffel Tower", city="Paris", countrycode="FR")
    for _ in range(fuzz_count(500)):
        try:
            hits = read(damaged({"features": [tower]}, chance), landmarks.parse)
        except WeatherError as error:
            assert "unreadable reply: " in str(error)
        else:
            place = landmarks.judge("Eiffel Tower", hits).place
            assert place is None or place.label.startswith("Eiffel Tower")
