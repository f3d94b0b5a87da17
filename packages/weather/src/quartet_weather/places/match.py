"""One result of Open-Meteo's place search, and whether it lies in a region that was typed."""

import re
from typing import Annotated, Self

from msgspec import Meta, Struct
from msgspec.structs import replace

from quartet_weather.places.names import name_key, region_key
from quartet_weather.places.regions import country_keys, country_names, region_keys, state_keys

COUNTRY_MARK = " (middle of the country)"
POSTCODE = r"\d{4,6}|\d{2,5}[- ]\d{2,4}"
POSTAL_ZONE_DIGITS = 2
CITY_POPULATION = 100_000


class Match(Struct, frozen=True):
    """The service leaves out every field that is empty or zero."""

    name: str
    id: int = 0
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
    # These two are ours, not the service's.
    language: str = "en"
    translations: tuple["Match", ...] = ()

    @property
    def identity(self) -> tuple[float, float, str]:
        return self.latitude, self.longitude, self.feature_code

    @property
    def versions(self) -> tuple["Match", ...]:
        """This place in each language in which it was found."""
        return self, *self.translations

    @property
    def is_country(self) -> bool:
        return self.feature_code.startswith("PCL")

    @property
    def label(self) -> str:
        if self.is_country:
            return self.name + COUNTRY_MARK
        # The service gives no country for a territory such as Puerto Rico.
        country = self.country or country_names().get(self.country_code, "")
        parts = [self.name, self.admin1, country]
        return ", ".join(part.replace(",", "") for part in parts if part)

    def joined(self, other: Self) -> Self:
        """The same place with one more language. English, once known, gives the label."""
        if any(version.language == other.language for version in self.versions):
            return self
        if other.language == "en":
            return replace(other, translations=self.versions)
        return replace(self, translations=(*self.translations, other))

    def lies_in(self, qualifier: str) -> bool:
        """Whether a qualifier names this place's region, or two of them, as "WA USA" does."""
        if re.fullmatch(POSTCODE, qualifier):
            return self._may_have_postcode(qualifier)
        words = qualifier.split()
        halves = ((" ".join(words[:n]), " ".join(words[n:])) for n in range(1, len(words)))
        return self._is_in(qualifier) or any(all(map(self._is_in, pair)) for pair in halves)

    def _may_have_postcode(self, postcode: str) -> bool:
        """GeoNames lists only some of a city's postcodes, and for many countries none."""
        if not self.postcodes:
            return self.population >= CITY_POPULATION
        return any(known.startswith(postcode[:POSTAL_ZONE_DIGITS]) for known in self.postcodes)

    def _is_in(self, region: str) -> bool:
        key = region_key(region)
        if not key:
            return False
        # "Washington" is the state, not a county of that name.
        may_be_district = name_key(region) not in state_keys()
        for version in self.versions:
            districts = [version.admin2, version.admin3, version.admin4]
            if key in region_keys(self.country_code, version.admin1):
                return True
            if may_be_district and any(self._is_district(key, name) for name in districts):
                return True
            if key == region_key(version.country):
                return True
        return key in country_keys(self.country_code) or region in self.postcodes

    def _is_district(self, key: str, district: str) -> bool:
        """A district that is named after a state does not share that state's code."""
        if region_key(district) in state_keys():
            return key == region_key(district)
        return key in region_keys(self.country_code, district)
