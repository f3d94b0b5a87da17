"""The first provider: Open-Meteo's forecast, requested and read."""

import functools
import time
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta, timezone
from itertools import chain, islice, repeat
from typing import Annotated, TypeVar

import httpx
import msgspec

from quartet_weather.forecast.model import (
    DAY,
    HOUR,
    Day,
    Forecast,
    Period,
    Reading,
    midnight,
    plausible,
)
from quartet_weather.net.cache import Entry
from quartet_weather.net.upstream import Upstream
from quartet_weather.places.place import Place, zone_named

T = TypeVar("T")

FREE_URL = "https://api.open-meteo.com/v1/forecast"
PAID_URL = "https://customer-api.open-meteo.com/v1/forecast"
CREDIT = "Weather data by Open-Meteo.com (CC BY 4.0)"
REFRESH_SECONDS = 900  # current conditions move on at each quarter of an hour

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
    95: "thunderstorm", 96: "thunderstorm with hail", 99: "thunderstorm with heavy hail",
}  # fmt: skip


# The fields of these three are both what we ask for and what we read.
class _Current(msgspec.Struct):
    time: str
    weather_code: Reading = None
    temperature_2m: Reading = None
    apparent_temperature: Reading = None
    relative_humidity_2m: Reading = None
    wind_speed_10m: Reading = None
    wind_direction_10m: Reading = None


class _Hourly(msgspec.Struct):
    time: list[str] = []
    weather_code: list[Reading] = []
    temperature_2m: list[Reading] = []
    precipitation: list[Reading] = []
    precipitation_probability: list[Reading] = []
    snowfall: list[Reading] = []
    wind_speed_10m: list[Reading] = []


class _Daily(msgspec.Struct):
    time: Annotated[list[date], msgspec.Meta(min_length=1)]
    weather_code: list[Reading] = []
    temperature_2m_max: list[Reading] = []
    temperature_2m_min: list[Reading] = []
    precipitation_sum: list[Reading] = []
    precipitation_probability_max: list[Reading] = []
    wind_speed_10m_max: list[Reading] = []
    uv_index_max: list[Reading] = []
    sunrise: list[str | None] = []
    sunset: list[str | None] = []


class _Reply(msgspec.Struct):
    utc_offset_seconds: Annotated[int, msgspec.Meta(gt=-DAY, lt=DAY)]
    daily: _Daily
    timezone: str = ""
    current: _Current | None = None
    hourly: _Hourly = msgspec.field(default_factory=_Hourly)

    def moment(self, label: str) -> float:
        """Labels all use the offset in force at the request, even past a clock change."""
        return plausible(datetime.fromisoformat(label + "Z").timestamp() - self.utc_offset_seconds)


_decode = msgspec.json.Decoder(_Reply).decode

# Always everything, in metric: one cached reply then serves every tool, length and unit.
_QUERY = {
    "current": ",".join(_Current.__struct_fields__[1:]),
    "hourly": ",".join(_Hourly.__struct_fields__[1:]),
    "daily": ",".join(_Daily.__struct_fields__[1:]),
    "forecast_days": "16",
    "timezone": "auto",
    "temperature_unit": "celsius",
    "wind_speed_unit": "kmh",
    "precipitation_unit": "mm",
}


class OpenMeteo:
    name = "Open-Meteo"

    def __init__(self, client: httpx.AsyncClient, url: str | None, api_key: str | None) -> None:
        url = url or (PAID_URL if api_key else FREE_URL)
        self._upstream = Upstream(client, self.name, url, api_key=api_key)

    async def fetch(self, place: Place, previous: Entry[Forecast] | None) -> Entry[Forecast]:
        point = {"latitude": f"{place.latitude:.4f}", "longitude": f"{place.longitude:.4f}"}
        forecast = self._upstream.read(await self._upstream.get(point | _QUERY), parse)
        return Entry.lasting(REFRESH_SECONDS - time.time() % REFRESH_SECONDS, forecast)


def parse(body: bytes) -> Forecast:
    reply = _decode(body)
    current = _current(reply, reply.current) if reply.current else None
    return Forecast(
        zone=zone_named(reply.timezone) or timezone(timedelta(seconds=reply.utc_offset_seconds)),
        issued=current.start if current else reply.moment(f"{reply.daily.time[0]}T00:00"),
        current=current,
        periods=_hours(reply),
        days=_days(reply),
        credit=CREDIT,
    )


def _current(reply: _Reply, now: _Current) -> Period:
    start = reply.moment(now.time)
    return Period(
        start,
        end=start + 2 * REFRESH_SECONDS,
        condition=_condition(now.weather_code),
        temperature=now.temperature_2m,
        wind=now.wind_speed_10m,
        wind_direction=now.wind_direction_10m,
        humidity=now.relative_humidity_2m,
        feels_like=now.apparent_temperature,
    )


def _hours(reply: _Reply) -> list[Period]:
    hourly = reply.hourly
    if not hourly.time:
        return []
    # The labels are an hour apart, so counting is as good as reading all 384, and much faster.
    first, last = int(reply.moment(hourly.time[0])), int(reply.moment(hourly.time[-1]))
    starts = range(first, last + 1, HOUR)
    if len(starts) != len(hourly.time):
        raise ValueError("its hours do not follow one another")
    # Rain, its chance and the code describe the hour before their label. People ask about the
    # hour that starts at 4 pm, so those three columns are read one row on.
    rows = zip(
        starts,
        map(_condition, _column(hourly.weather_code, skip=1)),
        _column(hourly.temperature_2m),
        _column(hourly.precipitation, skip=1),
        _column(hourly.precipitation_probability, skip=1),
        _column(hourly.wind_speed_10m),
        strict=False,
    )
    return [
        Period(start, start + HOUR, condition, temperature, rain, chance, wind)
        for start, condition, temperature, rain, chance, wind in rows
    ]


def _days(reply: _Reply) -> list[Day]:
    daily = reply.daily
    if daily.time != sorted(set(daily.time)):
        raise ValueError("its days are out of order")
    snow: defaultdict[str, float] = defaultdict(float)
    for label, fallen in zip(reply.hourly.time, reply.hourly.snowfall, strict=False):
        if fallen:
            snow[label[:10]] += fallen
    days = []
    for index, day in enumerate(daily.time):
        plausible(midnight(day, UTC))
        sunrise, sunset, note = _sun(reply, _at(daily.sunrise, index), _at(daily.sunset, index))
        days.append(
            Day(
                date=day,
                condition=_condition(_at(daily.weather_code, index)),
                high=_at(daily.temperature_2m_max, index),
                low=_at(daily.temperature_2m_min, index),
                precipitation=_at(daily.precipitation_sum, index),
                precipitation_chance=_at(daily.precipitation_probability_max, index),
                snow=snow.get(day.isoformat()),
                wind_max=_at(daily.wind_speed_10m_max, index),
                uv_index=_at(daily.uv_index_max, index),
                sunrise=sunrise,
                sunset=sunset,
                note=note,
            )
        )
    return days


def _sun(
    reply: _Reply, rise: str | None, set_: str | None
) -> tuple[float | None, float | None, str | None]:
    """Near the poles the service gives midnight for a sunrise or sunset that never happens."""
    if not (rise and set_):
        return None, None, None
    sunrise, sunset = reply.moment(rise), reply.moment(set_)
    if sunset - sunrise >= DAY:
        return None, None, "the sun does not set"
    if sunset == sunrise:
        return None, None, "the sun does not rise"
    return sunrise, sunset, None


@functools.lru_cache(64)
def _condition(code: float | None) -> str | None:
    return CONDITIONS.get(code) or (None if code is None else f"WMO weather code {code:g}")


def _column(values: list[Reading], skip: int = 0) -> Iterator[Reading]:
    """A column that is absent or ends early is missing from there on."""
    return chain(islice(values, skip, None), repeat(None))


def _at(values: list[T], index: int) -> T | None:
    return values[index] if index < len(values) else None
