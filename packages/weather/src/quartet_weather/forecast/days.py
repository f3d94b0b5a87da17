"""A day, built from its own local hours, so that the two always agree.

Open-Meteo offers daily totals too, but they are not the totals of the local day. Its rain runs
from 23:00 to 23:00, and after a clock change all its days are an hour off.
"""

import functools
from collections import defaultdict
from collections.abc import Sized
from datetime import date, tzinfo
from typing import TypeVar

from msgspec import Struct

from quartet_weather.forecast.model import HOUR, Forecast, Period, Sun, day_bounds, local_datetime
from quartet_weather.forecast.units import one_decimal

T = TypeVar("T")

# Words of a condition, mildest first. The numbers of WMO codes are no ranking: they would put
# light showers above heavy snow.
_KINDS = [
    ("mainly",), ("partly",), ("overcast",), ("fog",), ("drizzle",), ("rain", "showers"),
    ("sleet",), ("snow",), ("freezing drizzle",), ("freezing rain",), ("thunder",),
]  # fmt: skip
_STRENGTHS = {"light": -1, "heavy": 1, "strong": 1, "violent": 2, "severe": 2}


class Day(Struct, kw_only=True):
    date: date
    periods: list[Period]
    condition: str | None
    high: float | None
    low: float | None
    precipitation: float | None
    precipitation_chance: float | None
    snow: float | None
    wind_max: float | None
    wind_direction: float | None
    gust_max: float | None
    sun: Sun
    notes: list[str]


def build_day(forecast: Forecast, day: date) -> Day:
    """Each value comes from the hours that have it. The notes say which hours are missing."""
    start, end = day_bounds(day, forecast.zone)
    periods = forecast.periods_between(start, end)
    conditions = _known([period.condition for period in periods])
    temperatures = _known([period.temperature for period in periods])
    highs = _known([period.high for period in periods])
    lows = _known([period.low for period in periods])
    # Rounded first, so that the total is the sum of the hours as they are shown.
    rain = _known([one_decimal(period.precipitation) for period in periods])
    chances = _known([period.precipitation_chance for period in periods])
    snow = _known([period.snow for period in periods])
    winds = _known([period.wind for period in periods])
    gusts = _known([period.gust for period in periods])
    wind_max = max(winds, default=None)
    directions = (period.wind_direction for period in periods if period.wind == wind_max)
    sun = forecast.dates[day]
    known_values: dict[str, Sized] = {
        "condition": conditions,
        "temperature": temperatures,
        "precipitation": rain,
        "precipitation_chance": chances,
        "wind": winds,
        "gust": gusts,
    }
    partly_known = [name for name, found in known_values.items() if 0 < len(found) < len(periods)]
    coverage = _coverage(periods, start, end, forecast.zone)
    return Day(
        date=day,
        periods=periods,
        condition=max(conditions, key=_severity, default=None),
        high=max(temperatures + highs, default=None),
        low=min(temperatures + lows, default=None),
        precipitation=sum(rain) if rain else None,
        precipitation_chance=max(chances, default=None),
        snow=sum(snow) or None,
        wind_max=wind_max,
        wind_direction=next(directions, None),
        gust_max=max(gusts, default=None),
        sun=sun,
        notes=_known([coverage, *_gaps(periods, partly_known), sun.note]),
    )


def _known(values: list[T | None]) -> list[T]:
    return [value for value in values if value is not None]


@functools.lru_cache(128)
def _severity(condition: str) -> tuple[int, int]:
    ranks = [rank for rank, words in enumerate(_KINDS) if any(w in condition for w in words)]
    strength = _STRENGTHS.get(condition.partition(" ")[0], 0)
    return max(ranks, default=-1), strength


def _coverage(periods: list[Period], start: float, end: float, zone: tzinfo) -> str | None:
    """A note for a day in which the forecast begins or ends."""
    if not periods:
        return "all its hours are missing"
    # Where the offset has half an hour, a whole day's hours may start at 00:30.
    starts_late = periods[0].start - start >= HOUR
    ends_early = periods[-1].end < end
    if not (starts_late or ends_early):
        return None
    since = f"{local_datetime(periods[0].start, zone):%H:%M}"
    until = f"{local_datetime(periods[-1].end, zone):%H:%M}" if ends_early else "24:00"
    return f"covers {since}-{until} only"


def _gaps(periods: list[Period], fields: list[str]) -> list[str]:
    """Notes such as "3 h missing for temperature, wind"."""
    names_by_hours = defaultdict(list)
    for field in fields:
        hours = sum(period.hours for period in periods if getattr(period, field) is None)
        names_by_hours[hours].append(field.removeprefix("precipitation_"))
    return [f"{hours} h missing for {', '.join(names)}" for hours, names in names_by_hours.items()]
