"""The weather server beside open-meteo-mcp-server, both on one loopback stand-in.

The job is "the forecast for this town". The peer needs two tool calls for it, a search and a
forecast, and the model's turn between them is not counted. It asks for only the days and
variables shown, where we always fetch sixteen days of hours. Loopback has no latency, so the
real services would add a round trip to every request that is not answered from a cache.
"""

import itertools
import json
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import Any

from bench.driver import PACKAGES, StdioDriver, installed_alone, median_seconds, print_table
from bench.peers import NODE, node_module
from bench.workloads.weather import services

PEER = "open-meteo-mcp-server"
CURRENT = ["temperature_2m", "weather_code", "relative_humidity_2m", "wind_speed_10m"]
HOURLY = ["temperature_2m", "weather_code", "precipitation", "precipitation_probability"]
DAILY = ["temperature_2m_max", "temperature_2m_min", "weather_code", "precipitation_sum"]
SHAPES = [("7 days", 7, False), ("2 days by hour", 2, True), ("16 days by hour", 16, True)]
ROUNDS, CALLS, LAUNCHES = 7, 40, 7

Job = Callable[[StdioDriver, str, int, bool], object]


def ours(server: StdioDriver, city: str, days: int, hourly: bool) -> object:
    return server.call("weather_forecast", city=city, days=days, hourly=hourly)


def theirs(server: StdioDriver, city: str, days: int, hourly: bool) -> object:
    found = json.loads(server.call("geocoding", name=city)["content"][0]["text"])["results"][0]
    return server.call(
        "weather_forecast",
        latitude=found["latitude"],
        longitude=found["longitude"],
        timezone="auto",
        forecast_days=days,
        current=CURRENT,
        daily=DAILY,
        **({"hourly": HOURLY} if hourly else {}),
    )


def row(label: str, samples: list[tuple[float, ...]]) -> list[str]:
    """Each sample is our time and the peer's, taken one after the other."""
    our_time, their_time = map(statistics.median, zip(*samples, strict=True))
    return [
        label,
        milliseconds(our_time),
        milliseconds(their_time),
        f"{their_time / our_time:.1f}x",
    ]


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:.2f} ms" if seconds < 0.01 else f"{seconds * 1000:.0f} ms"


def first_forecast(launch: Callable[[], StdioDriver], job: Job) -> float:
    with launch() as server:
        job(server, "Town 0", 7, False)
        return time.perf_counter() - server.started


def main() -> None:
    new_towns = (f"Town {n}" for n in itertools.count(1))
    same_town = itertools.repeat("Town 0")

    def forecasts(server: StdioDriver, job: Job, towns: Iterator[str], *shape: Any) -> float:
        return median_seconds(lambda: job(server, next(towns), *shape), CALLS)

    with services() as stand_in, ExitStack() as stack:
        program = stack.enter_context(installed_alone(PACKAGES / "weather", "quartet-weather"))
        env = {"no_proxy": "*", "OPEN_METEO_API_KEY": ""}
        peer_env = env | {
            "OPEN_METEO_API_URL": stand_in.origin,
            "OPEN_METEO_GEOCODING_API_URL": stand_in.origin,
            "TRANSPORT": "stdio",
        }
        peer_command = [NODE, str(node_module(PEER) / "dist" / "index.js")]
        rivals = [
            (lambda: StdioDriver([program, *stand_in.flags], env), ours),
            (lambda: StdioDriver(peer_command, peer_env), theirs),
        ]
        samples = [tuple(first_forecast(*rival) for rival in rivals) for _ in range(LAUNCHES)]
        rows = [row("Launch to first forecast", samples)]
        running = [(stack.enter_context(launch()), job) for launch, job in rivals]
        for label, towns in ("New town", new_towns), ("Same town again", same_town):
            for shape, days, hourly in SHAPES:
                samples = [
                    tuple(forecasts(*rival, towns, days, hourly) for rival in running)
                    for _ in range(ROUNDS)
                ]
                rows.append(row(f"{label}, {shape}", samples))
        print_table("Weather: forecasts", ["Job", "Quartet", PEER, "Times faster"], rows)
        print_table(
            "Weather: other jobs", ["Job", "New place"], other_rows(running[0][0], new_towns)
        )
        print_table(
            "Weather: charts (the peer draws none)",
            ["Days", "New town", "Same town again", "PNG"],
            [chart_row(running[0][0], days, new_towns) for days in (1, 3, 16)],
        )


def other_rows(server: StdioDriver, new_towns: Iterator[str]) -> list[list[str]]:
    houses = (f"{n} High Street" for n in itertools.count(1))
    jobs: dict[str, Callable[[], object]] = {
        "Air, 5 days": lambda: server.call("weather_air", city=next(new_towns), days=5),
        "A past month": lambda: server.call(
            "weather_forecast", city=next(new_towns), start_date="2020-05-01", days=31
        ),
        "Alerts": lambda: server.call("weather_alerts", city=next(new_towns)),
        "An address, 7 days": lambda: server.call("weather_forecast", city=next(houses)),
    }
    return [[label, milliseconds(median_seconds(job, CALLS))] for label, job in jobs.items()]


def chart_row(server: StdioDriver, days: int, new_towns: Iterator[str]) -> list[object]:
    def chart(city: str) -> str:
        return str(server.call("weather_chart", city=city, days=days)["content"][1]["data"])

    size = len(chart("Town 0")) * 3 / 4
    new = median_seconds(lambda: chart(next(new_towns)), CALLS)
    again = median_seconds(lambda: chart("Town 0"), CALLS)
    return [days, milliseconds(new), milliseconds(again), f"{size / 1000:.0f} KB"]


if __name__ == "__main__":
    main()
