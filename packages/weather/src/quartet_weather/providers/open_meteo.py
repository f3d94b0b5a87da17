"""The first provider: Open-Meteo's forecast, and its archive of past days in the same format."""

import functools
import time
from datetime import UTC, date, timedelta
from typing import Annotated

import msgspec

from quartet_weather.errors import ServiceError
from quartet_weather.forecast.model import (
    DAY,
    HOUR,
    POLAR_DAY,
    POLAR_NIGHT,
    Forecast,
    Period,
    Reading,
    Sun,
    local_date,
    midnight,
    plausible,
)
from quartet_weather.forecast.past import FIRST_DAY
from quartet_weather.net.cache import Cache, Entry
from quartet_weather.net.endpoints import Endpoint
from quartet_weather.net.upstream import Network, Upstream
from quartet_weather.places.place import Place
from quartet_weather.providers.open_meteo_format import LabelledReply, column, point_query
from quartet_weather.results import MAX_DAYS

CREDIT = "Weather data by Open-Meteo.com (CC BY 4.0)"
REFRESH_SECONDS = 900  # current conditions move on at each quarter of an hour
CACHED_PAST_RANGES = 32

CONDITIONS: dict[float | None, str] = {
    0: "clear sky", 1: "mainly clear", 2: "partly cloudy", 3: "overcast",
    45: "fog", 48: "freezing fog",
    51: "light drizzle", 53: "drizzle", 55: "heavy drizzle",
    56: "light freezing drizzle", 57: "freezing drizzle",
    61: "light rain", 63: "rain", 65: "heavy rain",
    66: "light freezing rain", 67: "freezing rain",
    71: "light snow", 73: "snow", 75: "heavy snow", 77: "snow grains",
    80: "light showers", 81: "showers", 82: "violent showers",
    85: "light snow showers", 86: "heavy snow showers",
    # The WMO's table speaks of hail, but Open-Meteo derives these from a storm's strength.
    95: "thunderstorm", 96: "strong thunderstorm", 97: "strong thunderstorm",
    99: "severe thunderstorm",
}  # fmt: skip


# The fields of these three are both what we ask for and what we read.
class _Current(msgspec.Struct):
    time: str
    weather_code: Reading = None
    temperature_2m: Reading = None
    apparent_temperature: Reading = None
    relative_humidity_2m: Reading = None
    wind_speed_10m: Reading = None
    wind_gusts_10m: Reading = None
    wind_direction_10m: Reading = None


class _Hourly(msgspec.Struct):
    time: list[str] = []
    weather_code: list[Reading] = []
    precipitation: list[Reading] = []
    precipitation_probability: list[Reading] = []
    snowfall: list[Reading] = []
    wind_gusts_10m: list[Reading] = []
    temperature_2m: list[Reading] = []
    apparent_temperature: list[Reading] = []
    wind_speed_10m: list[Reading] = []
    wind_direction_10m: list[Reading] = []


class _Daily(msgspec.Struct):
    time: Annotated[list[date], msgspec.Meta(min_length=1)]
    sunrise: list[str | None] = []
    sunset: list[str | None] = []
    uv_index_max: list[Reading] = []


class _Reply(LabelledReply):
    daily: _Daily
    current: _Current | None = None
    hourly: _Hourly = msgspec.field(default_factory=_Hourly)


def _variables(section: type[msgspec.Struct], *without: str) -> str:
    return ",".join(name for name in section.__struct_fields__ if name not in ("time", *without))


# Always everything, in the default metric units: one cached reply then serves every call.
_FORECAST_QUERY = {
    "current": _variables(_Current),
    "hourly": _variables(_Hourly),
    "daily": _variables(_Daily),
    "forecast_days": str(MAX_DAYS),
}
_ARCHIVE_QUERY = {
    "hourly": _variables(_Hourly, "precipitation_probability"),
    "daily": _variables(_Daily, "uv_index_max"),
}
_decode = msgspec.json.Decoder(_Reply).decode


class OpenMeteo:
    name = "Open-Meteo"

    def __init__(self, network: Network, endpoint: Endpoint) -> None:
        self._upstream = Upstream(network, self.name, endpoint)

    async def fetch(self, place: Place, previous: Entry[Forecast] | None) -> Entry[Forecast]:
        reply = await self._upstream.get(point_query(place) | _FORECAST_QUERY)
        forecast = self._upstream.read(reply, parse)
        return Entry.lasting(REFRESH_SECONDS - time.time() % REFRESH_SECONDS, forecast)


class OpenMeteoArchive:
    def __init__(self, network: Network, endpoint: Endpoint) -> None:
        self._upstream = Upstream(network, "Open-Meteo's archive", endpoint)
        self._cache = Cache(self._fetch, CACHED_PAST_RANGES)

    async def days(self, place: Place, first: date, last: date, deadline: float) -> Forecast:
        try:
            async with self._upstream.until(deadline):
                return (await self._cache.get((place, first, last))).value
        except ServiceError as error:
            raise ServiceError(f"No past weather for {place.label}. {error}") from None

    async def _fetch(self, key: tuple[Place, date, date], previous: object) -> Entry[Forecast]:
        place, first, last = key
        # A day more at each end: the labels may be an hour off the local day, and the rain of a
        # day's last hour stands in the next day's first row.
        start = max(first - timedelta(1), FIRST_DAY)
        end = min(last + timedelta(1), local_date(time.time(), UTC))
        dates = {"start_date": str(start), "end_date": str(end)}
        reply = await self._upstream.get(point_query(place) | dates | _ARCHIVE_QUERY)
        past = self._upstream.read(reply, parse)
        wanted = [first + timedelta(n) for n in range((last - first).days + 1)]
        past.dates = {day: past.dates.get(day, Sun()) for day in wanted}
        return Entry.lasting(HOUR, past)  # the latest days are still being revised


def parse(body: bytes) -> Forecast:
    reply = _decode(body)
    current = _current(reply, reply.current) if reply.current else None
    return Forecast(
        zone=reply.zone,
        issued=current.start if current else reply.moment(f"{reply.daily.time[0]}T00:00"),
        current=current,
        periods=_hours(reply),
        dates=_dates(reply),
        credit=CREDIT,
    )


def _current(reply: _Reply, now: _Current) -> Period:
    start = reply.moment(now.time)
    return Period(
        start,
        end=start + 2 * REFRESH_SECONDS,
        condition=_condition(now.weather_code),
        gust=now.wind_gusts_10m,
        temperature=now.temperature_2m,
        feels_like=now.apparent_temperature,
        wind=now.wind_speed_10m,
        wind_direction=now.wind_direction_10m,
        humidity=now.relative_humidity_2m,
    )


def _hours(reply: _Reply) -> list[Period]:
    hourly = reply.hourly
    starts = reply.hour_starts(hourly.time)
    ends = range(starts.start + HOUR, starts.stop + HOUR, HOUR)
    # These describe the hour before their label. People ask about the hour that starts at 4 pm,
    # so they are read one row on.
    during = (
        map(_condition, column(hourly.weather_code, skip=1)),
        column(hourly.precipitation, skip=1),
        column(hourly.precipitation_probability, skip=1),
        column(hourly.snowfall, skip=1),
        column(hourly.wind_gusts_10m, skip=1),
    )
    at_start = (
        column(hourly.temperature_2m),
        column(hourly.apparent_temperature),
        column(hourly.wind_speed_10m),
        column(hourly.wind_direction_10m),
    )
    return list(map(Period, starts, ends, *during, *at_start))  # in the order of Period's fields


def _dates(reply: _Reply) -> dict[date, Sun]:
    daily = reply.daily
    if daily.time != sorted(set(daily.time)):
        raise ValueError("its days are out of order")
    for day in daily.time[0], daily.time[-1]:
        plausible(midnight(day, UTC))
    columns = column(daily.sunrise), column(daily.sunset), column(daily.uv_index_max)
    rows = zip(daily.time, *columns, strict=False)
    return {day: _sun(reply, sunrise, sunset, uv) for day, sunrise, sunset, uv in rows}


def _sun(reply: _Reply, sunrise: str | None, sunset: str | None, uv_index: float | None) -> Sun:
    """Near the poles the service gives midnight for a sunrise or sunset that never happens."""
    if not (sunrise and sunset):
        return Sun(uv_index=uv_index)
    rises, sets = reply.moment(sunrise), reply.moment(sunset)
    if sets - rises >= DAY:
        return Sun(uv_index=uv_index, note=POLAR_DAY)
    if sets == rises:
        return Sun(uv_index=uv_index, note=POLAR_NIGHT)
    return Sun(rises, sets, uv_index)


@functools.lru_cache(64)
def _condition(code: float | None) -> str | None:
    if code is None:
        return None
    return CONDITIONS.get(code, f"WMO weather code {code:g}")
