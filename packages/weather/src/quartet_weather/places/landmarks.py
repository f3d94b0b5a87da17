"""Finding a landmark or an address through Photon, a search of OpenStreetMap.

Photon forgives mistakes, so it nearly always finds something. A hit counts only if it explains
every word that was typed. It is taken unasked only if its whole name was typed, and no equal hit
lies elsewhere. Hits come with the most prominent first.
"""

import re
from typing import Annotated

from msgspec import Meta, Struct, json
from msgspec.structs import replace

from quartet_weather.net.endpoints import Endpoint
from quartet_weather.net.upstream import Network, Upstream
from quartet_weather.places.names import name_key
from quartet_weather.places.place import POSITION_MARK, Finding, Place, are_near, position
from quartet_weather.places.query import MAX_CHOICES
from quartet_weather.places.regions import country_keys, region_keys

CREDIT = "© OpenStreetMap contributors (ODbL), through Photon"
_HOUSE_NUMBER = r"\d{1,4}[a-z]?"
_FILLER_WORDS = {"the", "in", "at", "of", "and"}
_TOO_WIDE = {"state", "country"}
_BUSINESS_TAGS = {"amenity", "shop", "office", "craft", "hotel", "hostel", "guest_house"}
_TOWNS = {"city", "town"}
_UNPOPULATED = {"hamlet", "locality", "isolated_dwelling", "farm"}


class _Properties(Struct, frozen=True):
    type: str = ""
    osm_key: str = ""
    osm_value: str = ""
    name: str = ""
    housenumber: str = ""
    street: str = ""
    postcode: str = ""
    locality: str = ""
    district: str = ""
    city: str = ""
    county: str = ""
    state: str = ""
    country: str = ""
    countrycode: str = ""


class _Geometry(Struct, frozen=True):
    coordinates: tuple[
        Annotated[float, Meta(ge=-180, le=180)], Annotated[float, Meta(ge=-90, le=90)]
    ]


class Hit(Struct, frozen=True):
    geometry: _Geometry
    properties: _Properties

    @property
    def latitude(self) -> float:
        return round(self.geometry.coordinates[1], 4)

    @property
    def longitude(self) -> float:
        return round(self.geometry.coordinates[0], 4)

    @property
    def label(self) -> str:
        about = self.properties
        name = about.name or f"{about.street} {about.housenumber}".strip()
        parts = [name, about.city, about.state, about.country]
        return ", ".join(dict.fromkeys(part.replace(",", "") for part in parts if part))

    @property
    def kind(self) -> str:
        """Such as "city", "village", "tourism" or "highway"."""
        about = self.properties
        return about.osm_value if about.osm_key == "place" else about.osm_key

    @property
    def is_business(self) -> bool:
        return bool({self.properties.osm_key, self.properties.osm_value} & _BUSINESS_TAGS)

    @property
    def street_words(self) -> list[str]:
        about = self.properties
        return _words(about.name if about.type == "street" else about.street)

    def explains(self, typed: list[str]) -> bool:
        """Whether every typed word is part of this hit's name or address."""
        about = self.properties
        code = about.countrycode.upper()
        parts = [about.name, about.housenumber, about.street, about.postcode, about.locality]
        parts += [about.district, about.city, about.county, about.state, about.country]
        parts += [*country_keys(code), *region_keys(code, about.state)]
        own_words = set(_words(" ".join(parts)))
        return all(word in own_words or self._fits_street(word) for word in typed)

    def _fits_street(self, word: str) -> bool:
        """Any house of the right street has the right weather."""
        street = self.street_words
        if re.fullmatch(_HOUSE_NUMBER, word):
            return bool(street)
        return any(_is_short_for(word, full) for full in street)

    def is_named_by(self, typed: list[str]) -> bool:
        """Whether its whole name, street or postcode was typed, and not only its surroundings."""
        name, street = _words(self.properties.name), self.street_words
        if name and set(name) <= set(typed):
            return True
        if street and all(any(_is_short_for(word, full) for word in typed) for full in street):
            return True
        return typed == _words(self.properties.postcode)

    def as_named_by(self, typed: list[str]) -> "Hit":
        """Someone who types an address does not mean the shop that stands there."""
        about = self.properties
        if about.street and not set(_words(about.name)) <= set(typed):
            return replace(self, properties=replace(about, name=""))
        return self

    def place(self, label: str) -> Place:
        code = self.properties.countrycode.upper()
        return Place(label, self.latitude, self.longitude, country_code=code, credit=CREDIT)


class _Reply(Struct):
    features: list[Hit]


class Landmarks:
    def __init__(self, network: Network, endpoint: Endpoint) -> None:
        self.upstream = Upstream(network, "Photon", endpoint)

    async def find(self, text: str, skip_businesses: bool) -> Finding:
        """A hit has its name in one language. If English does not fit, the local name may."""
        finding = Finding()
        for language in {"lang": "en"}, {}:
            query = {"q": text.partition(POSITION_MARK)[0], "limit": "10", **language}
            hits = self.upstream.read(await self.upstream.get(query), parse)
            if not hits:
                break
            if skip_businesses:
                hits = [hit for hit in hits if not hit.is_business]
            finding = judge(text, hits)
            if finding.place or finding.choices:
                break
        return finding


def parse(body: bytes) -> list[Hit]:
    return json.decode(body, type=_Reply).features


def judge(text: str, hits: list[Hit]) -> Finding:
    name, _, wanted_position = text.partition(POSITION_MARK)
    typed = _words(name)
    fitting = [hit for hit in hits if typed and hit.explains(typed)]
    if wanted_position:
        chosen = [hit for hit in fitting if position(hit) == wanted_position]
        return Finding(chosen[0].place(text)) if chosen else Finding()
    named = [hit for hit in fitting if hit.is_named_by(typed)]
    if named and named[0].properties.type in _TOO_WIDE:
        return Finding(advice=f"{named[0].label} is too wide an area. Name a town in it.")
    if named and _is_clear(named, typed):
        best = named[0].as_named_by(typed)
        return Finding(best.place(best.label))
    # A hit that only lies in the place that was typed is not worth offering.
    partly_named = [hit for hit in fitting if set(typed) & set(_words(hit.properties.name))]
    return Finding(choices=_choices(named or partly_named))


def _is_clear(named: list[Hit], typed: list[str]) -> bool:
    best = named[0]
    if best.kind in _UNPOPULATED and typed == _words(best.properties.name):
        return False
    elsewhere = [hit for hit in named if not are_near(hit, best)]
    if best.kind != "city" and any(hit.kind in _TOWNS for hit in elsewhere):
        return False
    is_address = not set(_words(best.properties.name)) - set(best.street_words)
    return not any(is_address or hit.kind == best.kind for hit in elsewhere)


def _choices(hits: list[Hit]) -> list[str]:
    offered: list[Hit] = []
    for hit in hits:
        if hit.properties.type not in _TOO_WIDE and not any(are_near(hit, o) for o in offered):
            offered.append(hit)
    return [f"{hit.label}{POSITION_MARK}{position(hit)}" for hit in offered[:MAX_CHOICES]]


def _words(text: str) -> list[str]:
    return [word for word in name_key(text).split() if word not in _FILLER_WORDS]


def _is_short_for(short: str, full: str) -> bool:
    """True for "ave" and "avenue", "rd" and "road", "hauptstr" and "hauptstrasse"."""
    if any(map(str.isdigit, short)):
        return short == full
    letters = iter(full)
    is_outline = len(short) <= 4 and short[0] == full[0] and all(c in letters for c in short)
    return is_outline or full.startswith(short)
