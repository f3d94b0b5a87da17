"""What the tools return as structured content. A value that the source lacks is left out.

Times are local to the place and carry their UTC offset.
"""

from datetime import date

from msgspec import Struct

from quartet_weather.settings import UnitSystem

MAX_DAYS = 16  # of a forecast
MAX_PAST_DAYS = 31
MAX_AIR_DAYS = 5


class View(Struct, frozen=True):
    """Which part of a forecast to show, and how."""

    days: int
    units: UnitSystem
    hourly: bool = False
    start_date: date | None = None


class Units(Struct, frozen=True):
    temperature: str
    wind: str
    precipitation: str
    snow: str
    chance: str


class DayReport(Struct, kw_only=True, omit_defaults=True):
    date: str
    condition: str | None = None
    high: float | None = None
    low: float | None = None
    precipitation: float | None = None
    precipitation_chance: int | None = None
    snow: float | None = None
    wind_max: int | None = None
    wind_from: str | None = None  # in the hour of the strongest wind
    gust_max: int | None = None
    uv_index: float | None = None
    sunrise: str | None = None
    sunset: str | None = None
    note: str | None = None


class HourReport(Struct, omit_defaults=True):
    time: str
    condition: str | None = None
    temperature: float | None = None
    feels_like: int | None = None
    precipitation: float | None = None
    precipitation_chance: int | None = None
    wind: int | None = None
    gust: int | None = None
    wind_from: str | None = None
    # The rest is stated only for a row that covers more than one hour.
    span_hours: int | None = None
    high: float | None = None
    low: float | None = None


class ForecastReport(Struct, kw_only=True, omit_defaults=True):
    place: str
    latitude: float
    longitude: float
    timezone: str
    time: str
    temperature: float | None = None
    feels_like: float | None = None
    condition: str | None = None
    humidity_percent: int | None = None
    wind: int | None = None
    gust: int | None = None
    wind_from: str | None = None
    units: Units
    days: list[DayReport]
    hours: list[HourReport] | None = None
    notes: list[str]
    stale_minutes: int | None = None
    sample: bool | None = None
    source: str


class AirReading(Struct, kw_only=True, omit_defaults=True):
    """The air now, or in the worst hour of a day."""

    time: str
    index: int | None = None
    band: str | None = None
    main_pollutant: str | None = None  # the one that sets the index
    pollutants: dict[str, float] | None = None
    pollen: dict[str, float] | None = None  # each plant's highest count of the day
    note: str | None = None


class AirReport(Struct, kw_only=True, omit_defaults=True):
    place: str
    timezone: str
    scale: str
    now: AirReading
    days: list[AirReading]
    notes: list[str]
    sample: bool | None = None
    source: str


class Alert(Struct, kw_only=True, omit_defaults=True):
    event: str
    severity: str
    headline: str | None = None
    starts: str | None = None
    ends: str | None = None
    area: str | None = None
    sender: str | None = None
    description: str | None = None
    instruction: str | None = None
    id: str


class AlertsReport(Struct, kw_only=True, omit_defaults=True):
    place: str
    covered: bool
    summary: str
    alerts: list[Alert] | None = None  # an empty list would read as "no alerts" where not covered
    notes: list[str]
    sample: bool | None = None
    source: str
