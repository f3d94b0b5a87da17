"""The weather server against a loopback stand-in for its services."""

import functools
import time
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec

from bench.driver import installed
from bench.workloads import Operation, Workload, prompt, resource, tool
from quartet_weather.demo import sample
from stand_ins.weather.gazetteer import place
from stand_ins.weather.geocoder import search
from stand_ins.weather.replies import alert, met_norway, photon_hit
from stand_ins.weather.server import RESET, Reply, StandIn

POINT = {"latitude": "45.52", "longitude": "-122.68"}
# A forecast for one of these latitudes fails, at both providers.
FAULTS = {
    "81.0000": Reply({"reason": "Daily API request limit exceeded."}, 429),
    "82.0000": Reply(b"<html>Sign in to continue</html>"),
    "83.0000": RESET,
}


@contextmanager
def services(scale: int = 1) -> Iterator[StandIn]:
    """Knows "Town 0", "Town 1" and so on without end, each with ten namesakes per unit of scale."""

    def towns(query: dict[str, str]) -> object:
        number = query["name"].removeprefix("Town ")
        if not number.isdecimal():
            return search(query)
        longitude = -125 + int(number) % 500_000 / 10_000
        found = [
            place(query["name"], "Oregon", "US", 45 - rank / 5, longitude, 0 if rank else 90_000)
            for rank in range(min(10 * scale, int(query["count"])))
        ]
        return msgspec.json.encode({"results": found})

    def landmarks(query: dict[str, str]) -> object:
        about = {"street": "High Street", "housenumber": query["q"].partition(" ")[0]}
        return {"features": [photon_hit(45, 7, "place=house", **about)] * scale}

    def forecast(query: dict[str, str]) -> object:
        shape = int(query["forecast_days"]), "hourly" in query
        return FAULTS.get(query["latitude"]) or _forecast(*shape, int(time.time() / 900))

    with StandIn(record=False) as stand_in:
        stand_in.replies |= {
            "geocoding": towns,
            "forecast": forecast,
            "photon": landmarks,
            "archive": lambda query: _archive(query["start_date"], query["end_date"]),
            "air": lambda query: _air(int(time.time() / 3600)),
            "metno": lambda query: FAULTS.get(query["lat"]) or met_norway(time.time()),
            "alerts": {"features": [alert(number) for number in range(2 * scale)]},
        }
        yield stand_in


@functools.lru_cache(8)
def _forecast(days: int, hourly: bool, quarter_hour: int) -> bytes:
    """Only what was asked for, and encoded once, so that the stand-in is not what is timed."""
    reply = sample.forecast_reply(45.52, -122.68, quarter_hour * 900)
    for section, rows in ("daily", days), ("hourly", 24 * days):
        reply[section] = {name: column[:rows] for name, column in reply[section].items()}
    if not hourly:
        del reply["hourly"]
    return msgspec.json.encode(reply)


@functools.lru_cache(8)
def _archive(first: str, last: str) -> bytes:
    return msgspec.json.encode(
        sample.archive_reply(POINT | {"start_date": first, "end_date": last})
    )


@functools.lru_cache(2)
def _air(hour: int) -> bytes:
    return msgspec.json.encode(sample.air_reply(POINT))


@contextmanager
def workload(scale: int) -> Iterator[Workload]:
    places, days = 10 * scale, min(3 * scale, 16)

    def city(n: int) -> dict[str, object]:
        return {"city": f"Town {n % places}"}

    def failing(latitude: str) -> Operation:
        arguments = {"latitude": float(latitude), "longitude": 0}
        return tool("get_forecast", lambda n: arguments, f"failing services at {latitude}")

    with services(scale) as stand_in:
        yield Workload(
            command=[installed("quartet-weather"), *stand_in.flags, "--contact=bench@example.org"],
            size=f"{places} places, {days} days of hours",
            operations=[
                tool("weather_forecast", city),
                tool(
                    "weather_forecast",
                    lambda n: {"city": f"Town {places + n}"},
                    "weather_forecast, new place",
                ),
                tool(
                    "weather_forecast",
                    lambda n: city(n) | {"hourly": True, "days": days},
                    "weather_forecast, hourly",
                ),
                tool("get_forecast", lambda n: {"latitude": 0, "longitude": n % places}),
                tool(
                    "weather_forecast",
                    lambda n: city(n) | {"start_date": "2020-05-01", "days": min(3 * scale, 31)},
                    "weather_forecast, the past",
                ),
                tool(
                    "weather_forecast",
                    lambda n: {"city": f"{n % 9999} High Street"},
                    "weather_forecast, an address",
                ),
                tool("weather_air", city),
                tool("weather_alerts", city),
                tool("weather_chart", lambda n: city(n) | {"days": days}),
                resource(
                    "weather://{city}/forecast", lambda n: f"weather://Town%20{n % places}/forecast"
                ),
                prompt("plan_outing", lambda n: city(n) | {"when": "Saturday"}),
            ],
            troubles=[
                tool("weather_forecast", lambda n: {"city": f"Nowhere {n}"}, "unknown place"),
                tool("weather_forecast", lambda n: {"city": "Springfield"}, "ambiguous place"),
                tool("weather_forecast", lambda n: {"city": "Warszawa, Bayern"}, "wrong region"),
                *map(failing, FAULTS),
            ],
            env={"no_proxy": "*"},
        )
