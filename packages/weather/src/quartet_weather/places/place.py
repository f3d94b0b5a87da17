"""A point on the map with a name, which is all that a provider needs to know."""

import math
import re
from datetime import tzinfo
from typing import Protocol, Self
from zoneinfo import ZoneInfo

from msgspec import Struct

from quartet_weather.errors import WeatherError

SAME_PLACE_KM = 10
KM_PER_DEGREE = 111
POSITION_MARK = " @ "  # in a label, before the coordinates that tell two namesakes apart


def _coordinates(number: str, separator: str) -> str:
    # Degrees, perhaps with minutes and seconds: -2.35, 2.35° or 2°21'07".
    angle = rf"[-+−]?{number}(?: ?°(?: ?{number}['′’](?: ?{number}['′\"″”]*)?)?)?"
    return rf"(?i)({angle} ?[NS]?){separator}({angle} ?[EW]?)"


_NUMBER = r"\d{1,3}(?:\.\d+)?"
_WITH_DECIMAL_POINTS = _coordinates(_NUMBER, "[,;/ ]+")
# A comma cannot be both a decimal mark and all that stands between the two numbers.
_WITH_DECIMAL_COMMAS = _coordinates(r"\d{1,3}(?:,\d+)?", "(?:,? | ?[;/] ?)")
_POSTCODE = r"\d+ \d+"  # such as Prague's 110 00


class Place(Struct, frozen=True):
    """Coordinates have four decimals, the most that MET Norway and the NWS accept."""

    label: str
    latitude: float
    longitude: float
    timezone: str = ""
    country_code: str = ""
    elevation: float | None = None
    credit: str = ""  # the source that knew the name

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
        """Read "48.85, -2.35", "48,85; -2,35", "48.85°N 2.35°W" or "48°51'N 2°21'W"."""
        text = text.strip("()[] ")
        found = re.fullmatch(_WITH_DECIMAL_POINTS, text) or re.fullmatch(_WITH_DECIMAL_COMMAS, text)
        if not found or re.fullmatch(_POSTCODE, text):
            return None
        return cls.at(_degrees(found[1]), _degrees(found[2]))


class Finding(Struct, frozen=True):
    """What a search made of a name: one place, some to choose from, or advice."""

    place: Place | None = None
    choices: list[str] = []
    advice: str = ""


class Point(Protocol):
    @property
    def latitude(self) -> float: ...

    @property
    def longitude(self) -> float: ...


def are_near(one: Point, other: Point) -> bool:
    """Whether two points have the same weather, so that nobody needs to choose between them."""
    north = one.latitude - other.latitude
    east = (one.longitude - other.longitude) * math.cos(math.radians(one.latitude))
    return math.hypot(north, east) * KM_PER_DEGREE < SAME_PLACE_KM


def position(point: Point) -> str:
    return Place.at(point.latitude, point.longitude).label


def zone_named(name: str) -> tzinfo | None:
    try:
        return ZoneInfo(name) if name else None
    except (LookupError, ValueError, OSError):
        return None


def _degrees(angle: str) -> float:
    numbers = re.findall(_NUMBER, angle.replace(",", "."))
    size = sum(float(number) / per for number, per in zip(numbers, (1, 60, 3600), strict=False))
    return -size if angle[0] in "-−" or angle[-1] in "SsWw" else size
