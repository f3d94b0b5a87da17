"""Which of the geocoder's matches a name means. No I/O: `geocoder` does the searching."""

import math
import re
from typing import Annotated, Self

from msgspec import Meta, Struct

from quartet_weather.places.names import (
    country_names,
    name_key,
    other_names,
    region_key,
    state_keys,
    wide_area_keys,
)
from quartet_weather.places.place import Place

DOMINANCE = 5  # the best match is taken unasked if it has this many times the people of the next
INEXACT_DISCOUNT = 20  # so that "York" is not Toronto, which once had that name
NAMESAKE_POPULATION = 500_000  # a city this large owns a name that it shares with a state
SAME_PLACE_KM = 10
MAX_CHOICES = 8
COUNTRY_MARK = " (middle of the country)"
# The word for "city" is part of names such as 北京市, but people leave it out.
CITY_SUFFIXES = {name_key(word) for word in ("", "市", "都", "시", "광역시", "특별시")}


class Match(Struct, frozen=True):
    """One result of the geocoder, which leaves out every field that is empty or zero."""

    name: str
    latitude: Annotated[float, Meta(ge=-90, le=90)] = 0.0
    longitude: Annotated[float, Meta(ge=-180, le=180)] = 0.0
    elevation: float | None = None
    timezone: str = ""
    population: Annotated[int, Meta(ge=0, le=10**10)] = 0
    feature_code: str = ""
    country_code: str = ""
    country: str = ""
    admin1: str = ""
    admin2: str = ""
    admin3: str = ""
    admin4: str = ""
    postcodes: tuple[str, ...] = ()

    @property
    def is_country(self) -> bool:
        return self.feature_code.startswith("PCL")

    @property
    def label(self) -> str:
        if self.is_country:
            return self.name + COUNTRY_MARK
        # The geocoder gives no country for a territory such as Puerto Rico.
        country = self.country or country_names().get(self.country_code, "")
        parts = [self.name, self.admin1, country]
        return ", ".join(part.replace(",", "") for part in parts if part)

    @property
    def position(self) -> str:
        return Place.at(self.latitude, self.longitude).label

    def place(self) -> Place:
        point = round(self.latitude, 4), round(self.longitude, 4)
        return Place(
            self.label, *point, self.timezone, self.country_code, self.elevation, "GeoNames"
        )

    def lies_in(self, qualifier: str) -> bool:
        """Whether a qualifier names this place's region, or two of them, as "WA USA" does."""
        words = qualifier.split()
        halves = ((" ".join(words[:n]), " ".join(words[n:])) for n in range(1, len(words)))
        return self._is_in(qualifier) or any(all(map(self._is_in, pair)) for pair in halves)

    def _is_in(self, region: str) -> bool:
        regions = [self.country, self.admin1]
        # "Washington" is the state, not a county of that name.
        if name_key(region) not in state_keys():
            regions += [self.admin2, self.admin3, self.admin4]
        keys = other_names(self.country_code, self.admin1).union(map(region_key, regions)) - {""}
        return region_key(region) in keys or region in self.postcodes

    def is_near(self, other: Self) -> bool:
        north = self.latitude - other.latitude
        east = (self.longitude - other.longitude) * math.cos(math.radians(self.latitude))
        return math.hypot(north, east) * 111 < SAME_PLACE_KM


class Query(Struct, frozen=True):
    name: str
    qualifiers: tuple[str, ...] = ()
    position: str | None = None  # picks one of two namesakes in the same region

    @classmethod
    def parse(cls, text: str) -> Self:
        text, _, position = text.removesuffix(COUNTRY_MARK).partition(" @ ")
        name, *rest = [part.strip() for part in re.split("[,、]", text) if part.strip()] or [""]
        # In "Seattle, WA 98101" the postcode adds nothing to the state.
        qualifiers = tuple(re.sub(r"(?<=\D) \d[\d-]*$", "", part) for part in rest)
        return cls(name, qualifiers, position or None)

    def with_missing_comma(self) -> list["Query"]:
        """Other readings, for "Paris Texas" and "Portland New York USA"."""
        words = self.name.split()
        return [
            Query.parse(", ".join([" ".join(words[:-n]), " ".join(words[-n:]), *self.qualifiers]))
            for n in (1, 2, 3)
            if n < len(words)
        ]

    def __str__(self) -> str:
        return ", ".join([self.name, *self.qualifiers])

    def is_exact(self, match: Match) -> bool:
        typed, key = name_key(self.name), name_key(match.name)
        return key.startswith(typed) and key[len(typed) :] in CITY_SUFFIXES

    def is_fragment(self, match: Match) -> bool:
        """The geocoder matches prefixes, so "Paris" also finds Parisot."""
        typed, key = name_key(self.name), name_key(match.name)
        return key.startswith(typed) and not (key.startswith(typed + " ") or self.is_exact(match))

    def weight(self, match: Match) -> float:
        # A match may rest on a longer name (Frankfurt am Main) or another one (Bombay).
        return max(match.population, 100) / (1 if self.is_exact(match) else INEXACT_DISCOUNT)

    def candidates(self, matches: list[Match]) -> list[Match]:
        """The matches that fit the name and every qualifier, best first."""
        if self.position:
            return [match for match in matches if match.position == self.position][:1]
        whole = [match for match in matches if not self.is_fragment(match)] or matches
        fitting = [match for match in whole if all(map(match.lies_in, self.qualifiers))]
        # A capital with its country's name (Singapore) says more than the country's middle.
        named = {m.country_code for m in fitting if m.feature_code == "PPLC" and self.is_exact(m)}
        fitting = [m for m in fitting if not (m.is_country and m.country_code in named)]
        return sorted(fitting, key=self.weight, reverse=True)

    def means_wide_area(self, matches: list[Match]) -> bool:
        """The geocoder lists no states, so for "Montana" its best match is a town in Bulgaria."""
        if self.qualifiers or region_key(self.name) not in wide_area_keys():
            return False
        candidates = self.candidates(matches)
        return not candidates or candidates[0].population < NAMESAKE_POPULATION

    def winner(self, candidates: list[Match]) -> Match | None:
        """The candidate that clearly dominates, if one does."""
        if not candidates or self.is_fragment(best := candidates[0]):
            return None
        rival = next((match for match in candidates if not match.is_near(best)), None)
        if rival and self.weight(best) < DOMINANCE * self.weight(rival):
            return None
        return best


def choices(candidates: list[Match]) -> list[str]:
    """Names to offer for the best distinct candidates. Each name, typed back, finds its place."""
    distinct: list[Match] = []
    for match in candidates:
        if len(distinct) < MAX_CHOICES and not any(map(match.is_near, distinct)):
            distinct.append(match)

    def name(match: Match) -> str:
        query = Query.parse(match.label)
        if query.winner(query.candidates(candidates)) == match:
            return match.label
        return f"{match.label} @ {match.position}"

    return [name(match) for match in distinct]
