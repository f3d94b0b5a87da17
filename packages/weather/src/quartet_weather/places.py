"""A point on the map with a name, which is all that a provider needs to know."""

import re
from datetime import tzinfo
from typing import Self
from zoneinfo import ZoneInfo

from msgspec import Struct

from quartet_weather.errors import WeatherError

_DEGREES = r"([-+]?\d{1,3}(?:\.\d+)?)\s*°?\s*"
_COORDINATES = re.compile(rf"{_DEGREES}([NS]?)\s*,\s*{_DEGREES}([EW]?)", re.IGNORECASE)


class Place(Struct, frozen=True):
    """Coordinates have four decimals, the most that MET Norway and the NWS accept."""

    label: str
    latitude: float
    longitude: float
    timezone: str = ""
    country_code: str = ""
    elevation: float | None = None

    @classmethod
    def at(cls, latitude: float, longitude: float) -> Self:
        if not (-90 <= latitude <= 90 and -180 <= longitude <= 180):
            raise WeatherError("Latitude runs from -90 to 90, and longitude from -180 to 180.")
        latitude, longitude = round(latitude, 4), round(longitude, 4)
        north, east = "S" if latitude < 0 else "N", "W" if longitude < 0 else "E"
        label = f"{abs(latitude):.7g}°{north}, {abs(longitude):.7g}°{east}"
        return cls(label, latitude, longitude)

    @classmethod
    def from_coordinates(cls, text: str) -> Self | None:
        """Read "48.85, -2.35" or "48.85°N, 2.35°W"."""
        if not (found := _COORDINATES.fullmatch(text)):
            return None
        latitude, north, longitude, east = found.groups()
        return cls.at(
            -abs(float(latitude)) if north.upper() == "S" else float(latitude),
            -abs(float(longitude)) if east.upper() == "W" else float(longitude),
        )


def zone_named(name: str) -> tzinfo | None:
    try:
        return ZoneInfo(name)
    except (LookupError, ValueError, OSError):
        return None
