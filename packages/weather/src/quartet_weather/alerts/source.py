"""The interface of a national warning service. Each country's file fills it in."""

from datetime import datetime
from typing import NamedTuple, Protocol

from msgspec import Struct

from quartet_weather.errors import Refused
from quartet_weather.places.place import Place


class Bulletin(Struct, kw_only=True):
    """One warning in force, as its service words it."""

    id: str
    event: str
    severity: str  # Extreme, Severe, Moderate or Minor, as in the Common Alerting Protocol
    headline: str | None = None
    starts: datetime | None = None
    ends: datetime | None = None  # of the hazard, not of the message
    area: str | None = None
    sender: str | None = None
    description: str | None = None
    instruction: str | None = None


class Box(NamedTuple):
    south: float
    north: float
    west: float
    east: float

    def holds(self, place: Place) -> bool:
        between_parallels = self.south <= place.latitude <= self.north
        return between_parallels and self.west <= place.longitude <= self.east


class AlertSource(Protocol):
    name: str
    credit: str
    setting: str  # the setting that holds its URL
    country: str
    country_codes: tuple[str, ...]
    boxes: tuple[Box, ...]  # where a point with no known country may lie in its area

    def query(self, place: Place) -> dict[str, str]: ...

    def parse(self, body: bytes) -> list[Bulletin]:
        """The real warnings in force. Drills, cancellations and ended ones are left out."""

    def means_outside(self, refusal: Refused) -> bool:
        """Whether this is its way to say that a point is outside its area. Some never say so."""
        return False
