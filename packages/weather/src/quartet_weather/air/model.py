"""A forecast of the air, as its provider delivers it."""

from datetime import tzinfo
from typing import NamedTuple

POLLUTANTS = {
    "pm2_5": "PM2.5",
    "pm10": "PM10",
    "ozone": "ozone",
    "nitrogen_dioxide": "nitrogen dioxide",
    "sulphur_dioxide": "sulphur dioxide",
}
PLANTS = ["alder", "birch", "grass", "mugwort", "olive", "ragweed"]


class AirHour(NamedTuple):
    start: float
    values: dict[str, float | None]
    """By names such as "ozone" (µg/m³), "us_aqi", "us_aqi_ozone" and "birch_pollen" (grains/m³)."""


class AirForecast(NamedTuple):
    zone: tzinfo
    now: AirHour
    hours: list[AirHour]
    credit: str
