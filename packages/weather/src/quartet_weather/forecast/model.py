"""Weather as every provider delivers it, and the interface of a provider.

A provider gives periods, not days: `days` builds each day from its own periods.

Values are metric (°C, km/h, mm; snow in cm), moments are Unix times, and None means that the
provider did not say. Local times and other units appear only in `report` and `render`.
"""

import functools
from bisect import bisect_left
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from operator import attrgetter
from typing import Annotated, Protocol

from msgspec import Meta, Struct

from quartet_weather.net.cache import Entry
from quartet_weather.places.place import Place

HOUR = 3600
DAY = 24 * HOUR
POLAR_DAY = "the sun does not set"
POLAR_NIGHT = "the sun does not rise"
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
Reading = Annotated[float, Meta(ge=-10_000, le=10_000)] | None
"""A number from a provider. One far outside any weather makes the reply unreadable."""


def midnight(day: date, zone: tzinfo) -> float:
    return datetime.combine(day, time(), zone).timestamp()


def day_bounds(day: date, zone: tzinfo) -> tuple[float, float]:
    """When a local day starts and ends. The day of a clock change has 23 or 25 hours."""
    return midnight(day, zone), midnight(day + timedelta(1), zone)


def local_datetime(moment: float, zone: tzinfo) -> datetime:
    """On Windows, `datetime.fromtimestamp` refuses a time before 1970."""
    return (_EPOCH + timedelta(seconds=moment)).astimezone(zone)


def local_date(moment: float, zone: tzinfo) -> date:
    return local_datetime(moment, zone).date()


@functools.lru_cache(2048)  # the slowest part of an hourly row, and the same for a whole zone
def local_time(moment: float, zone: tzinfo) -> str:
    return local_datetime(moment, zone).isoformat("T", "minutes")


def plausible(moment: float) -> float:
    """Refuse a provider's time that later date arithmetic could not handle."""
    if not -(10**9) < moment < 10**10:  # from 1938 to 2286
        raise ValueError("it holds an implausible date")
    return moment


class Period(Struct, gc=False):
    """The readings at `start`, and the weather from then until `end`: most often one hour."""

    start: float
    end: float
    # From start to end:
    condition: str | None = None
    precipitation: float | None = None
    precipitation_chance: float | None = None
    snow: float | None = None
    gust: float | None = None
    # At the start:
    temperature: float | None = None
    feels_like: float | None = None
    wind: float | None = None
    wind_direction: float | None = None
    humidity: float | None = None
    # The range of temperature, for a period of several hours:
    high: float | None = None
    low: float | None = None

    @property
    def hours(self) -> int:
        return round((self.end - self.start) / HOUR)


class Sun(Struct, frozen=True):
    """What is known of a day without its hours."""

    rises: float | None = None
    sets: float | None = None
    uv_index: float | None = None
    note: str | None = None


class Forecast(Struct, kw_only=True, eq=False):
    zone: tzinfo
    issued: float  # the provider's own "now"
    current: Period | None
    periods: list[Period]  # in order of time
    dates: dict[date, Sun]  # the local days that it covers, in order
    credit: str
    notes: tuple[str, ...] = ()

    def periods_between(self, start: float, end: float) -> list[Period]:
        """A period belongs to the time in which it starts, so none is counted twice."""
        first = bisect_left(self.periods, start, key=attrgetter("start"))
        last = bisect_left(self.periods, end, key=attrgetter("start"))
        return self.periods[first:last]


class Provider(Protocol):
    name: str

    async def fetch(self, place: Place, previous: Entry[Forecast] | None) -> Entry[Forecast]:
        """The whole forecast, and how long it may be kept. Raises ServiceError."""
