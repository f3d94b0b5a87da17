"""A point on the map with a name, which is all that a provider needs to know."""

import re
from datetime import tzinfo
from typing import Self
from zoneinfo import ZoneInfo

from msgspec import Struct

from quartet_weather.errors import WeatherError

_NUMBER = r"\d{1,3}(?:\.\d+)?"
# Degrees, perhaps with minutes and seconds: -2.35, 2.35° or 2°21'07".
_ANGLE = rf"[-+−]?{_NUMBER}(?: ?°(?: ?{_NUMBER}['′’](?: ?{_NUMBER}['′\"″”]*)?)?)?"
_COORDINATES = re.compile(rf"({_ANGLE} ?[NS]?)[,; ]+({_ANGLE} ?[EW]?)", re.IGNORECASE)
_POSTCODE = re.compile(r"\d+ \d+")  # such as Prague's 110 00


class Place(Struct, frozen=True):
    """Coordinates have four decimals, the most that MET Norway and the NWS accept."""

    label: str
    latitude: float
    longitude: float
    timezone: str = ""
    country_code: str = ""
    elevation: float | None = None
    credit: str = ""  # who knew where the name is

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
        """Read "48.85, -2.35", "48.85°N 2.35°W" or "48°51'N 2°21'W"."""
        found = _COORDINATES.fullmatch(text.strip("()[] "))
        if not found or _POSTCODE.fullmatch(text):
            return None
        return cls.at(_degrees(found[1]), _degrees(found[2]))


def _degrees(angle: str) -> float:
    numbers = re.findall(_NUMBER, angle)
    size = sum(float(number) / per for number, per in zip(numbers, (1, 60, 3600), strict=False))
    return -size if angle[0] in "-−" or angle[-1] in "SsWw" else size


def zone_named(name: str) -> tzinfo | None:
    try:
        return ZoneInfo(name)
    except (LookupError, ValueError, OSError):
        return None
