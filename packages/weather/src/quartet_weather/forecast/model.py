"""A forecast as every provider delivers it, and the interface of a provider.

Values are metric (°C, km/h, mm; snow in cm), moments are Unix times, and None means that the
provider did not say. Local times and other units appear only in `report` and `chart`.
"""

from datetime import date, datetime, time, tzinfo
from typing import Annotated, Protocol

from msgspec import Meta, Struct

from quartet_weather.net.cache import Entry
from quartet_weather.places.place import Place

HOUR = 3600
DAY = 24 * HOUR
Reading = Annotated[float, Meta(ge=-10_000, le=10_000)] | None
"""A number from a provider. One far outside any weather makes the reply unreadable."""


def midnight(day: date, zone: tzinfo) -> float:
    return datetime.combine(day, time(), zone).timestamp()


def plausible(moment: float) -> float:
    """Refuse a provider's time that later date arithmetic could not handle."""
    if not 10**8 < moment < 10**10:
        raise ValueError("it holds a date from another age")
    return moment


class Period(Struct, gc=False):
    """The readings at `start`, and the weather from then until `end`."""

    start: float
    end: float
    condition: str | None = None
    temperature: float | None = None
    precipitation: float | None = None
    precipitation_chance: float | None = None
    wind: float | None = None
    wind_direction: float | None = None
    humidity: float | None = None
    feels_like: float | None = None


class Day(Struct, kw_only=True):
    date: date
    condition: str | None = None
    high: float | None = None
    low: float | None = None
    precipitation: float | None = None
    precipitation_chance: float | None = None
    snow: float | None = None
    wind_max: float | None = None
    uv_index: float | None = None
    sunrise: float | None = None
    sunset: float | None = None
    note: str | None = None


class Forecast(Struct, kw_only=True, eq=False):
    zone: tzinfo
    issued: float  # the provider's own "now"
    current: Period | None
    periods: list[Period]
    days: list[Day]
    credit: str
    notes: tuple[str, ...] = ()


class Provider(Protocol):
    name: str

    async def fetch(self, place: Place, previous: Entry[Forecast] | None) -> Entry[Forecast]:
        """The whole forecast, and how long it may be kept. Raises ServiceError."""
