"""How people spell places and regions: accents, abbreviations and everyday country names."""

import functools
import re
import unicodedata
from importlib import resources

# Letters that Unicode does not split into a plain letter and an accent.
_PLAIN_LETTERS = str.maketrans("łŁøØđĐðıħĦ’‘ʻ–", "lLoOdDdihH'''-") | str.maketrans(
    {"ß": "ss", "æ": "ae", "Æ": "Ae", "œ": "oe", "þ": "th", "Þ": "Th"}
)
_SHORT_WORDS = {"saint": "st", "sainte": "ste", "mount": "mt", "fort": "ft"}
_REGION_WORDS = {"the", "of", "and", "state", "province", "region", "county", "prefecture"}


def _table(text: str) -> dict[str, str]:
    return dict(entry.strip().split(" ", 1) for entry in text.split(","))


# The geocoder spells out a place's state, so its postal abbreviation has to come from us.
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


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    letters = unicodedata.normalize("NFKD", text.translate(_PLAIN_LETTERS))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def spelled_out(name: str) -> str:
    """The name with "St.", "Mt" or "Ft" in full."""
    full_words = {short: full for full, short in _SHORT_WORDS.items()}
    return " ".join(full_words.get(word.lower().rstrip("."), word) for word in name.split())


@functools.lru_cache(4096)
def name_key(name: str) -> str:
    """The same text for "St. Étienne" and "saint-etienne"."""
    words = re.findall(r"\w+", re.sub("[.']", "", without_accents(name.casefold())))
    return " ".join(_SHORT_WORDS.get(word, word) for word in words)


@functools.lru_cache(4096)
def region_key(name: str) -> str:
    """The same text for "County Cork" and "cork"."""
    return " ".join(word for word in name_key(name).split() if word not in _REGION_WORDS)


@functools.cache
def country_names() -> dict[str, str]:
    """English names by ISO code, from the time zone database."""
    table = resources.files("tzdata").joinpath("zoneinfo/iso3166.tab").read_text("utf-8")
    return dict(line.split("\t") for line in table.splitlines() if not line.startswith("#"))


@functools.lru_cache(4096)
def other_names(country_code: str, state: str) -> frozenset[str]:
    """The keys of what people write for a country and a state, beside the geocoder's names."""
    names = [country_code, country_names().get(country_code, "")]
    names += _EVERYDAY_COUNTRY_NAMES.get(country_code, [])
    for code, name in STATES.get(country_code, {}).items():
        if region_key(state) == region_key(name):
            names += [code, name]
    if (country_code, region_key(state)) == ("US", "washington dc"):
        names += ["DC", "District of Columbia"]
    return frozenset(map(region_key, names))


@functools.cache
def state_keys() -> frozenset[str]:
    return frozenset(name_key(name) for name in STATES["US"].values())


@functools.cache
def wide_area_keys() -> frozenset[str]:
    """States and provinces, their codes, and everyday names of countries."""
    names = [name for states in STATES.values() for state in states.items() for name in state]
    names += [name for known_as in _EVERYDAY_COUNTRY_NAMES.values() for name in known_as]
    return frozenset(map(region_key, names))
