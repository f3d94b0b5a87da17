"""Which of the search's matches a typed name means. No I/O: `towns` does the searching.

The text is a name and its qualifiers, such as a region, a country or a postcode. A candidate is a
match that fits all of them. Candidates are weighed by population, and the best is taken only if it
clearly outweighs the rest. Otherwise the user chooses.
"""

import re
from typing import Self

from msgspec import Struct

from quartet_weather.places.languages import is_foreign
from quartet_weather.places.match import COUNTRY_MARK, POSTCODE, Match
from quartet_weather.places.names import name_key, region_key
from quartet_weather.places.place import POSITION_MARK, are_near, position
from quartet_weather.places.regions import wide_area_keys

DOMINANCE = 5  # the best match is taken unasked if it has this many times the people of the next
INEXACT_DISCOUNT = 20  # so that "York" is not Toronto, which once had that name
LEAST_POPULATION = 100  # what a place with no known population counts for
NAMESAKE_POPULATION = 500_000  # a city this large owns a name that it shares with a state
MAX_CHOICES = 8
MAX_QUALIFIER_WORDS = 4  # United States of America
# The word for "city" is part of names such as 北京市, but people leave it out.
CITY_SUFFIXES = {name_key(word) for word in ("", "市", "都", "시", "광역시", "특별시")}
# In "Seattle, WA 98101" and "Toronto, ON M5V 2T6" the postcode adds nothing to the region.
_POSTCODE_AFTER_REGION = r"(?<=[^\d ])( [A-Za-z]{0,2}\d[\w-]*)+$"
# "80331 München", "D-80331 München" or "1012 AB Amsterdam".
_POSTCODE_BEFORE_TOWN = rf"(?:[A-Z]{{1,2}}-)?({POSTCODE})(?: ?[A-Z]{{2}})? (\D+)"


class Query(Struct, frozen=True):
    name: str
    qualifiers: tuple[str, ...] = ()
    position: str = ""  # picks one of two namesakes in the same region

    @classmethod
    def parse(cls, text: str) -> Self:
        text, _, position = text.removesuffix(COUNTRY_MARK).partition(POSITION_MARK)
        name, *rest = [part.strip() for part in re.split("[,、]", text) if part.strip()] or [""]
        qualifiers = [re.sub(_POSTCODE_AFTER_REGION, "", part) for part in rest]
        if found := re.fullmatch(_POSTCODE_BEFORE_TOWN, name):
            name, qualifiers = found[2], [found[1], *qualifiers]
        return cls(name, tuple(qualifiers), position)

    def with_missing_comma(self) -> list["Query"]:
        """Other readings, for "Paris Texas" and "Portland New York USA"."""
        words = self.name.split()
        return [
            Query.parse(", ".join([" ".join(words[:-n]), " ".join(words[-n:]), *self.qualifiers]))
            for n in range(1, MAX_QUALIFIER_WORDS + 1)
            if n < len(words)
        ]

    def __str__(self) -> str:
        return ", ".join([self.name, *self.qualifiers])

    def is_exact(self, match: Match) -> bool:
        if self.name == match.name or self.name in match.postcodes:
            return True
        return any(ending in CITY_SUFFIXES for ending in self._endings(match))

    def is_fragment(self, match: Match) -> bool:
        """The service matches prefixes, so "Paris" also finds Parisot, and "9810" Seattle."""
        if self.is_exact(match):
            return False
        endings = self._endings(match)
        if not endings:  # it was found by a name that the reply does not show
            return self.name.isdecimal()
        return not any(ending.startswith(" ") for ending in endings)

    def _endings(self, match: Match) -> list[str]:
        """What follows the typed name, in each of the place's names that starts with it."""
        typed = name_key(self.name)
        keys = [name_key(version.name) for version in match.versions]
        return [key.removeprefix(typed) for key in keys if key.startswith(typed)]

    def weight(self, match: Match) -> float:
        # A match may rest on a longer name (Frankfurt am Main), a former one or a foreign one.
        people = max(match.population, LEAST_POPULATION)
        is_own_name = self.is_exact(match) and not self._is_foreign_name(match)
        return people if is_own_name else people / INEXACT_DISCOUNT

    def _is_foreign_name(self, match: Match) -> bool:
        """Tolosa is a town in Spain, and also the Italian name of Toulouse."""
        typed = name_key(self.name)
        named_in = [v.language for v in match.versions if name_key(v.name) == typed]
        return bool(named_in) and all(is_foreign(each, match.country_code) for each in named_in)

    def namesakes(self, matches: list[Match]) -> list[Match]:
        """The matches that fit the name, wherever they lie, best first."""
        whole = [match for match in matches if not self.is_fragment(match)] or matches
        return sorted(_capitals_before_countries(whole), key=self.weight, reverse=True)

    def candidates(self, matches: list[Match]) -> list[Match]:
        """The matches that fit the name and every qualifier, best first."""
        if self.position:
            return [match for match in matches if position(match) == self.position][:1]
        namesakes = self.namesakes(matches)
        if not self.qualifiers:
            return namesakes
        if labelled := [match for match in namesakes if match.label == str(self)]:
            return labelled
        fitting = [match for match in namesakes if all(map(match.lies_in, self.qualifiers))]
        with_postcode = [match for match in fitting if set(self.qualifiers) & set(match.postcodes)]
        return with_postcode or fitting

    def means_wide_area(self, candidates: list[Match]) -> bool:
        """The service lists no states, so for "Montana" its best match is a town in Bulgaria."""
        if self.qualifiers or region_key(self.name) not in wide_area_keys():
            return False
        return not candidates or candidates[0].population < NAMESAKE_POPULATION

    def winner(self, candidates: list[Match]) -> Match | None:
        """The candidate that is clearly meant, if one is."""
        if not candidates or self.is_fragment(best := candidates[0]):
            return None
        if not (best.population or self.qualifiers):
            return None  # more likely the namesake of something that the service does not know
        rival = next((match for match in candidates if not are_near(match, best)), None)
        if rival is None:
            return best
        if self.name in rival.postcodes:
            return None  # people know their own postcode, however small their town is
        return best if self.weight(best) >= DOMINANCE * self.weight(rival) else None


def _capitals_before_countries(matches: list[Match]) -> list[Match]:
    """A capital with its country's name (Singapore) says more than the country's middle."""
    capitals = {(m.name, m.country_code) for m in matches if m.feature_code == "PPLC"}
    return [m for m in matches if not (m.is_country and (m.name, m.country_code) in capitals)]


def distinct(candidates: list[Match]) -> list[Match]:
    """The best candidates to offer, with no two at the same spot."""
    offered: list[Match] = []
    for match in candidates:
        if len(offered) < MAX_CHOICES and not any(are_near(match, other) for other in offered):
            offered.append(match)
    return offered


def full_name(match: Match, matches: list[Match]) -> str:
    """A name that, typed back, finds this one of the matches."""
    label = match.label
    twins = [other for other in matches if other.name == match.name and other.label == label]
    query = Query.parse(label)
    if len(twins) <= 1 or query.winner(query.namesakes(twins)) == match:
        return label
    return f"{label}{POSITION_MARK}{position(match)}"
