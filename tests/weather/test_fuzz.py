"""Seeded random input: damaged replies and odd names end in a result or a plain error."""

import copy
import json
import random

import httpx
import msgspec
import pytest

from quartet_weather.alerts import nws as alerts
from quartet_weather.errors import WeatherError
from quartet_weather.forecast import report
from quartet_weather.forecast.forecaster import Answer
from quartet_weather.net.upstream import Reply, Upstream
from quartet_weather.places.matching import Match, Query, choices
from quartet_weather.places.place import Place, zone_named
from quartet_weather.providers import met_norway, open_meteo
from quartet_weather.render import chart, text
from quartet_weather.results import View
from stand_ins.weather import replies
from stand_ins.weather.gazetteer import PLACES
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


def read(reply, parse):
    body = json.dumps(reply).encode()
    return Upstream(None, "Service", "").read(Reply(200, httpx.Headers(), body), parse)


@pytest.mark.parametrize("provider", ["Open-Meteo", "MET Norway"])
def test_fuzz_forecasts(provider):
    chance, read_well = random.Random(provider), 0
    good, parse = replies.open_meteo(days=2), open_meteo.parse
    if provider == "MET Norway":
        good, parse = replies.met_norway(1785489600), lambda body: met_norway.parse(body, LONDON)
        del good["properties"]["timeseries"][6:]
    for number in range(count := fuzz_count(1000)):
        try:
            forecast = read(damaged(good, chance), parse)
            view = View(2, chance.choice(["metric", "imperial"]), hourly=True)
            result = report.build(LONDON, Answer(forecast, forecast.issued, (), None), view)
        except WeatherError:
            continue
        read_well += 1
        assert b"null" not in msgspec.json.encode(result)
        assert "None" not in text.forecast_text(result)
        if number % 50 == 0:
            assert chart.draw(result, forecast.zone).startswith(b"\x89PNG")
    assert count / 20 < read_well < count


def test_fuzz_alerts():
    chance, good = random.Random(1), {"features": [replies.alert(1), replies.alert(2)]}
    zone = zone_named("America/Phoenix")
    for _ in range(fuzz_count(1000)):
        try:
            found = read(damaged(good, chance), lambda body: alerts.parse(body, zone))
        except WeatherError as error:
            assert "unreadable" in str(error)
        else:
            assert len({alert.id for alert in found}) == len(found) <= 2


def test_fuzz_names():
    """Whatever is typed, a winner lies in every qualifier and each choice finds one place."""
    chance, matches = random.Random(2), msgspec.convert(PLACES, list[Match])
    words = [word for m in matches for word in (m.name, m.admin1, m.country, m.country_code)]
    words += [",", ", ", " ", " @ ", "°", "-", "12.5", "the", "\u0301", "市", "(", "."] * 8
    for _ in range(fuzz_count(1000)):
        typed = chance.choice([", ", " ", ""]).join(chance.choices(words, k=chance.randint(1, 3)))
        query = Query.parse(typed)
        candidates = query.candidates(chance.sample(matches, 6))
        if winner := query.winner(candidates):
            assert all(map(winner.lies_in, query.qualifiers))
        again = [Query.parse(name) for name in choices(candidates)]
        found = [each.winner(each.candidates(candidates)) for each in again]
        assert None not in found and len(set(found)) == len(found)
