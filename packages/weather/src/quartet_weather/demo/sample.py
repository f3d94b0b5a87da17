"""Made-up replies for --demo, in the services' own formats, so that the real parsers read them."""

import time
from collections.abc import Callable, Mapping
from datetime import date, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import httpx
import msgspec

from quartet_mcp.kit.text import fold
from quartet_weather.demo.readings import Readings, air_at, weather_at
from quartet_weather.results import MAX_AIR_DAYS, MAX_DAYS

Json = dict[str, Any]
Query = Mapping[str, str]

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

_ALERT_TEXT = "A made-up advisory, to show what an alert looks like."
_US_ALERT = {
    "id": "sample-1",
    "event": "Sample Wind Advisory",
    "severity": "Moderate",
    "description": _ALERT_TEXT,
}
_CANADIAN_ALERT = {
    "alert_name_en": "sample wind warning",
    "risk_colour_en": "yellow",
    "alert_text_en": _ALERT_TEXT,
}


class SampleNetwork:
    """Takes the place of the network. A demo endpoint's path is the name of its setting."""

    async def send(self, request: httpx.Request, limit: int) -> tuple[httpx.Response, bytes]:
        reply = _reply(request.url.path.removeprefix("/"), request.url.params)
        return httpx.Response(200), msgspec.json.encode(reply)

    async def close(self) -> None:
        """There is no connection to close."""


def _reply(setting: str, query: Query) -> Json:
    match setting:
        case "geocoding_url":
            typed = fold(query["name"].replace("東京", "Tokyo"))
            return {"results": [place for place in PLACES if fold(place["name"]).startswith(typed)]}
        case "forecast_url":
            return forecast_reply(*_point(query), time.time())
        case "archive_url":
            return archive_reply(query)
        case "air_url":
            return air_reply(query)
        case "alerts_url":
            return {"features": [{"properties": _US_ALERT}]}
        case "canada_alerts_url":
            return {"features": [{"id": "sample-2", "properties": _CANADIAN_ALERT}]}
        case _:  # the other services find nothing
            return {"features": [], "alerts": []}


def forecast_reply(latitude: float, longitude: float, now: float) -> Json:
    return _series(latitude, longitude, now, weather_at, MAX_DAYS)


def archive_reply(query: Query) -> Json:
    first, last = date.fromisoformat(query["start_date"]), date.fromisoformat(query["end_date"])
    reply = _series(*_point(query), time.time(), weather_at, (last - first).days + 1, first)
    del reply["current"], reply["hourly"]["precipitation_probability"]
    del reply["daily"]["uv_index_max"]
    return reply


def air_reply(query: Query) -> Json:
    return _series(*_point(query), time.time(), air_at, MAX_AIR_DAYS)


def _point(query: Query) -> tuple[float, float]:
    return float(query["latitude"]), float(query["longitude"])


def _series(
    latitude: float,
    longitude: float,
    now: float,
    readings_at: Callable[[int, float, str], Readings],
    days: int,
    first: date | None = None,
) -> Json:
    """Days of hours in Open-Meteo's format, from today unless `first` is given."""
    zones = {(place["latitude"], place["longitude"]): place["timezone"] for place in PLACES}
    zone = zones.get((latitude, longitude), f"Etc/GMT{-round(longitude / 15):+d}")
    local = datetime.fromtimestamp(now - now % 900, ZoneInfo(zone))
    dates = [(first or local.date()) + timedelta(n) for n in range(days)]

    def readings(day: date, hour: int) -> Readings:
        return readings_at(day.toordinal() * 24 + hour, latitude + longitude, zone)

    rows = [readings(day, hour) for day in dates for hour in range(24)]
    return {
        "timezone": zone,
        "utc_offset_seconds": int((local.utcoffset() or timedelta()).total_seconds()),
        "current": {"time": f"{local:%Y-%m-%dT%H:%M}", **readings(local.date(), local.hour)},
        "hourly": {
            "time": [f"{day}T{hour:02}:00" for day in dates for hour in range(24)],
            **{variable: [row[variable] for row in rows] for variable in rows[0]},
        },
        "daily": {
            "time": list(map(str, dates)),
            "uv_index_max": [3.0] * days,
            "sunrise": [f"{day}T06:30" for day in dates],
            "sunset": [f"{day}T18:45" for day in dates],
        },
    }
