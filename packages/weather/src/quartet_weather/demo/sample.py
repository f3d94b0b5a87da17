"""Made-up replies for --demo, in the services' own formats, so that the real parsers read them."""

import math
import random
import time
from collections import defaultdict
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import httpx
import msgspec

from quartet_weather.places.names import name_key

Json = dict[str, Any]

NOTE = "SAMPLE DATA: made up for the demo, not real weather."
CREDIT = "Sample data (--demo)"

_FIELDS = ("name", "admin1", "country", "country_code", "latitude", "longitude", "timezone")
_US = ("United States", "US")
PLACES: list[Json] = [
    dict(zip((*_FIELDS, "population"), row, strict=True))
    for row in [
        ("London", "England", "United Kingdom", "GB", 51.51, -0.13, "Europe/London", 9_000_000),
        ("London", "Ontario", "Canada", "CA", 42.98, -81.23, "America/Toronto", 420_000),
        ("Paris", "Île-de-France", "France", "FR", 48.85, 2.35, "Europe/Paris", 2_100_000),
        ("Paris", "Texas", *_US, 33.66, -95.56, "America/Chicago", 25_000),
        ("Portland", "Oregon", *_US, 45.52, -122.68, "America/Los_Angeles", 650_000),
        ("Portland", "Maine", *_US, 43.66, -70.26, "America/New_York", 68_000),
        ("São Paulo", "São Paulo", "Brazil", "BR", -23.55, -46.64, "America/Sao_Paulo", 12_000_000),
        ("Seattle", "Washington", *_US, 47.61, -122.33, "America/Los_Angeles", 740_000),
        ("Springfield", "Missouri", *_US, 37.22, -93.3, "America/Chicago", 170_000),
        ("Springfield", "Massachusetts", *_US, 42.1, -72.59, "America/New_York", 155_000),
        ("Springfield", "Illinois", *_US, 39.8, -89.64, "America/Chicago", 115_000),
        ("Tokyo", "Tokyo", "Japan", "JP", 35.69, 139.69, "Asia/Tokyo", 9_700_000),
    ]
]
NAMES = ", ".join(sorted({place["name"] for place in PLACES}))


def respond(request: httpx.Request) -> httpx.Response:
    """Stands in for the network, as the handler of an httpx.MockTransport."""
    query = request.url.params
    if "name" in query:
        typed = name_key(query["name"].replace("東京", "Tokyo"))
        body: Json = {"results": [p for p in PLACES if name_key(p["name"]).startswith(typed)]}
    elif "point" in query:
        body = {"features": [{"properties": _ALERT}]}
    else:
        body = forecast_reply(float(query["latitude"]), float(query["longitude"]), time.time())
    # A reply made from bytes counts as read already; this one has to be streamed like a real one.
    return httpx.Response(200, stream=httpx.ByteStream(msgspec.json.encode(body)))


_ALERT = {
    "id": "sample-1",
    "event": "Sample Wind Advisory",
    "severity": "Moderate",
    "description": "A made-up advisory, to show what an alert looks like.",
}


def forecast_reply(latitude: float, longitude: float, now: float) -> Json:
    """Sixteen days of mild, showery weather from today. A place always gets the same."""
    zones = {(place["latitude"], place["longitude"]): place["timezone"] for place in PLACES}
    zone = zones.get((latitude, longitude), f"Etc/GMT{-round(longitude / 15):+d}")
    local = datetime.fromtimestamp(now - now % 900, ZoneInfo(zone))
    dates = [str(local.date() + timedelta(day)) for day in range(16)]
    hourly = _hours(random.Random(f"{latitude},{longitude}"))

    def by_day(column: str, summarise: Callable[[list[float]], float]) -> list[float]:
        return [round(summarise(hourly[column][day * 24 : day * 24 + 24]), 1) for day in range(16)]

    return {
        "timezone": zone,
        "utc_offset_seconds": int((local.utcoffset() or timedelta()).total_seconds()),
        "current": {
            "time": f"{local:%Y-%m-%dT%H:%M}",
            **{column: values[local.hour] for column, values in hourly.items()},
            "apparent_temperature": hourly["temperature_2m"][local.hour] - 1.5,
            "relative_humidity_2m": 70,
            "wind_direction_10m": 230,
        },
        "hourly": {"time": [f"{day}T{hour:02}:00" for day in dates for hour in range(24)]} | hourly,
        "daily": {
            "time": dates,
            "weather_code": by_day("weather_code", max),
            "temperature_2m_max": by_day("temperature_2m", max),
            "temperature_2m_min": by_day("temperature_2m", min),
            "precipitation_sum": by_day("precipitation", sum),
            "precipitation_probability_max": by_day("precipitation_probability", max),
            "wind_speed_10m_max": by_day("wind_speed_10m", max),
            "uv_index_max": [3.0] * 16,
            "sunrise": [f"{day}T06:30" for day in dates],
            "sunset": [f"{day}T18:45" for day in dates],
        },
    }


def _hours(chance: random.Random) -> dict[str, list[float]]:
    phase = chance.uniform(0, math.tau)
    columns: dict[str, list[float]] = defaultdict(list)
    for hour in range(16 * 24):
        # Two slow waves make fronts pass; cloud flattens the daily swing of temperature.
        front = (math.sin(hour / 9 + phase) + math.sin(hour / 23 + 2 * phase)) / 2
        rain = round(max(0, front - 0.55) * chance.uniform(1, 8), 1)
        swing = (4 - 2 * front) * math.cos((hour - 15) / 24 * math.tau)
        sky = min(3, max(0, round(2 + 3 * front)))
        columns["temperature_2m"].append(round(13 + 3 * math.sin(hour / 50 + phase) + swing, 1))
        columns["precipitation"].append(rain)
        columns["precipitation_probability"].append(min(100, max(0, round(110 * front))))
        columns["weather_code"].append(63 if rain >= 2.5 else 61 if rain else sky)
        columns["wind_speed_10m"].append(round(14 + 10 * front, 1))
    return columns
