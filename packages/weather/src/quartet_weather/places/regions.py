"""What people write for a country or a region: codes, short forms and other languages."""

import functools
import gettext
from importlib import resources

from quartet_weather.places.languages import LANGUAGES
from quartet_weather.places.names import name_key, region_key


def _table(text: str) -> dict[str, str]:
    return dict(entry.strip().split(" ", 1) for entry in text.split(","))


# People give these states alone as a place. Every search checks that, and pycountry loads slowly.
STATES = {
    "US": _table("""
        AL Alabama, AK Alaska, AZ Arizona, AR Arkansas, CA California, CO Colorado,
        CT Connecticut, DE Delaware, DC District of Columbia, FL Florida, GA Georgia, HI Hawaii,
        ID Idaho, IL Illinois, IN Indiana, IA Iowa, KS Kansas, KY Kentucky, LA Louisiana,
        ME Maine, MD Maryland, MA Massachusetts, MI Michigan, MN Minnesota, MS Mississippi,
        MO Missouri, MT Montana, NE Nebraska, NV Nevada, NH New Hampshire, NJ New Jersey,
        NM New Mexico, NY New York, NC North Carolina, ND North Dakota, OH Ohio, OK Oklahoma,
        OR Oregon, PA Pennsylvania, RI Rhode Island, SC South Carolina, SD South Dakota,
        TN Tennessee, TX Texas, UT Utah, VT Vermont, VA Virginia, WA Washington,
        WV West Virginia, WI Wisconsin, WY Wyoming"""),
    "CA": _table("""
        AB Alberta, BC British Columbia, MB Manitoba, NB New Brunswick,
        NL Newfoundland and Labrador, NS Nova Scotia, NT Northwest Territories, NU Nunavut,
        ON Ontario, PE Prince Edward Island, QC Quebec, SK Saskatchewan, YT Yukon"""),
    "AU": _table("""
        ACT Australian Capital Territory, NSW New South Wales, NT Northern Territory,
        QLD Queensland, SA South Australia, TAS Tasmania, VIC Victoria, WA Western Australia"""),
}
_EVERYDAY_COUNTRY_NAMES = {
    "AE": ["UAE"],
    "CI": ["Ivory Coast"],
    "CZ": ["Czechia"],
    "GB": ["UK", "United Kingdom", "Britain", "Great Britain"],
    "KR": ["Korea", "South Korea"],
    "NL": ["Holland"],
    "TR": ["Türkiye", "Turkey"],
    "US": ["USA", "America", "United States of America"],
}
# Everyday names that ISO 3166-2 lacks, by its code.
_EVERYDAY_REGION_NAMES = {"DE-NW": ["NRW"], "MX-CMX": ["CDMX"], "US-DC": ["Washington DC"]}


@functools.cache
def country_names() -> dict[str, str]:
    """English names by ISO code, from the time zone database."""
    table = resources.files("tzdata").joinpath("zoneinfo/iso3166.tab").read_text("utf-8")
    return dict(line.split("\t") for line in table.splitlines() if not line.startswith("#"))


@functools.lru_cache(300)
def country_keys(code: str) -> frozenset[str]:
    """For "DE": the keys of DE, DEU, Germany, Deutschland, Allemagne and so on."""
    import pycountry

    names = [code, country_names().get(code, ""), *_EVERYDAY_COUNTRY_NAMES.get(code, [])]
    if country := pycountry.countries.get(alpha_2=code):
        english = getattr(country, "common_name", country.name)
        names += [country.alpha_3, english]
        names += [_translations("iso3166-1", language).gettext(english) for language in LANGUAGES]
    return frozenset(map(region_key, names))


def languages_of_country(name: str) -> list[str]:
    """The languages of the country that `name` means. Empty, if it is not one that we list."""
    key = region_key(name)
    return [
        code
        for code, language in LANGUAGES.items()
        if any(key in country_keys(country) for country in language.countries.split())
    ]


@functools.lru_cache(4096)
def region_keys(country_code: str, region: str) -> frozenset[str]:
    """For "Bavaria" in "DE": the keys of Bavaria, Bayern and BY.

    The geocoder may write "Provincia di Milano" for Milano, so an official name only has to be
    part of `region`. The longest one counts, or West Virginia would be Virginia too.
    """
    key = region_key(region)
    known = _official_regions(country_code)
    longest = max((name for name in known if f" {name} " in f" {key} "), key=len, default=None)
    return frozenset({key}) if longest is None else known[longest] | {key}


@functools.lru_cache(300)
def _official_regions(country_code: str) -> dict[str, frozenset[str]]:
    """By each key of a region's name, all of its keys, with that of its code."""
    import pycountry

    regions: dict[str, frozenset[str]] = {}
    official = pycountry.subdivisions.get(country_code=country_code)  # type: ignore[no-untyped-call]
    for region in official or []:
        names = region.name.rstrip("]").split(" [")  # "Catalunya [Cataluña]"
        names += [_translations("iso3166-2", "en").gettext(region.name)]
        names += _EVERYDAY_REGION_NAMES.get(region.code, [])
        keys = frozenset(map(region_key, [*names, region.code.partition("-")[2]]))
        for name in map(region_key, names):
            regions[name] = keys.union(regions.get(name, ()))
    return regions


@functools.cache
def _translations(standard: str, language: str) -> gettext.NullTranslations:
    import pycountry

    return gettext.translation(standard, pycountry.LOCALES_DIR, [language], fallback=True)


@functools.cache
def state_keys() -> frozenset[str]:
    return frozenset(name_key(name) for name in STATES["US"].values())


@functools.cache
def wide_area_keys() -> frozenset[str]:
    """States and provinces, their codes, and everyday names of countries."""
    names = [name for states in STATES.values() for state in states.items() for name in state]
    names += [name for known_as in _EVERYDAY_COUNTRY_NAMES.values() for name in known_as]
    return frozenset(map(region_key, names))
