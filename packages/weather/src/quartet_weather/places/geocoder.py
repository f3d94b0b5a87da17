"""From a typed name to a place, through Open-Meteo's search of GeoNames."""

import asyncio
import math
import unicodedata

import msgspec

from quartet_weather.errors import AmbiguousPlace, ServiceError, UnknownPlace
from quartet_weather.net.cache import Cache, Entry
from quartet_weather.net.endpoints import endpoint
from quartet_weather.net.upstream import Network, Upstream
from quartet_weather.places.matching import Match, Query, choices
from quartet_weather.places.names import spelled_out
from quartet_weather.places.place import Place
from quartet_weather.settings import Settings

MAX_NAME_LENGTH = 200
CACHED_NAMES = 1000
DAY = 24 * 3600
CITY_POPULATION = 100_000  # a match this large ends the search through languages and spellings

_NOT_FOUND = "Check the spelling, try the English name or a larger town, or give coordinates."
_WIDE_AREA = "The search finds towns, not states, provinces or short forms: name a town in full. "

# The service searches one language's names at a time, so a name's script picks the languages
# to try. Each pair is a language, and the word for "city" that its names may end in.
_CHINESE_OR_JAPANESE = [("ja", ""), ("zh", ""), ("ja", "都"), ("ja", "市"), ("zh", "市")]
_SEARCHES_BY_SCRIPT = {
    "ARABIC": [("ar", ""), ("fa", ""), ("ur", "")],
    "ARMENIAN": [("hy", "")],
    "BENGALI": [("bn", "")],
    "CJK": _CHINESE_OR_JAPANESE,
    "CYRILLIC": [("ru", ""), ("uk", ""), ("bg", ""), ("sr", "")],
    "DEVANAGARI": [("hi", "")],
    "GEORGIAN": [("ka", "")],
    "GREEK": [("el", "")],
    "HANGUL": [("ko", ""), ("ko", "특별시"), ("ko", "광역시"), ("ko", "시")],
    "HEBREW": [("he", "")],
    "HIRAGANA": [("ja", "")],
    "KATAKANA": [("ja", "")],
    "TAMIL": [("ta", "")],
    "THAI": [("th", "")],
}


class _Results(msgspec.Struct):
    results: list[Match] = []  # left out when nothing matches


_decode = msgspec.json.Decoder(_Results).decode


class _Finding(msgspec.Struct):
    place: Place | None = None
    choices: list[str] = []
    advice: str = ""  # when there is neither


class Geocoder:
    def __init__(self, network: Network, settings: Settings) -> None:
        self._upstream = Upstream(
            network, "Open-Meteo's place search", endpoint(settings, "geocoding_url")
        )
        self._findings = Cache(self._find, CACHED_NAMES)
        self._suggestions = Cache(self._suggest, size=100)

    async def locate(self, text: str, deadline: float) -> Place:
        if len(text) > MAX_NAME_LENGTH:
            raise UnknownPlace(f"A place name has at most {MAX_NAME_LENGTH} characters.")
        text = _tidy(text)
        if place := Place.from_coordinates(text):
            return place
        finding = await self._finding(text, deadline)
        if finding.place:
            return finding.place
        if finding.choices:
            raise AmbiguousPlace(text, finding.choices)
        raise UnknownPlace(f'No place matches "{text}". {finding.advice}')

    async def suggest(self, typed: str) -> list[str]:
        if not 3 <= len(typed) <= MAX_NAME_LENGTH:
            return []
        return (await self._suggestions.get(_tidy(typed))).value

    async def _finding(self, text: str, deadline: float) -> _Finding:
        try:
            async with asyncio.timeout_at(deadline):
                return (await self._findings.get(text)).value
        except TimeoutError:
            cause = f"{self._upstream.name} did not answer in time."
        except ServiceError as error:
            cause = str(error)
        raise ServiceError(f'Could not look up "{text}". {cause} Coordinates need no search.')

    async def _suggest(self, typed: str, previous: object) -> Entry[list[str]]:
        query = Query.parse(typed)
        matches = await self._search(*_searches(query.name)[0])
        return Entry.lasting(DAY, choices(sorted(matches, key=lambda match: -match.population)))

    async def _find(self, text: str, previous: object) -> Entry[_Finding]:
        query = Query.parse(text)
        matches = await self._matches(query)
        if query.means_wide_area(matches):
            advice = _WIDE_AREA + _namesakes(query, matches) if matches else _NOT_FOUND
            return Entry.lasting(DAY, _Finding(advice=advice))
        if not matches:
            query, matches = await self._reread(query)
        candidates = query.candidates(matches)
        if winner := query.winner(candidates):
            return Entry.lasting(math.inf, _Finding(winner.place()))  # places do not move
        if candidates:
            return Entry.lasting(DAY, _Finding(choices=choices(candidates)))
        return Entry.lasting(600, _Finding(advice=_namesakes(query, matches) or _NOT_FOUND))

    async def _reread(self, query: Query) -> tuple[Query, list[Match]]:
        """The first reading with a comma put in that finds its place, if there is one."""
        for reading in query.with_missing_comma():
            matches = await self._matches(reading)
            if reading.candidates(matches):
                return reading, matches
        return query, []

    async def _matches(self, query: Query) -> list[Match]:
        """Search by name alone: what the service makes of a qualifier varies with its version."""
        if not query.name:
            return []
        matches: list[Match] = []
        searches = _searches(query.name)
        for name, language in searches:
            matches = _merged(matches, await self._search(name, language))
            candidates = query.candidates(matches)
            if candidates and candidates[0].population >= CITY_POPULATION:
                break
        # A small namesake may lie beyond the first hundred. Its qualifier is still checked here.
        if matches and query.qualifiers and not candidates:
            _, language = searches[0]
            matches = _merged(matches, await self._search(str(query), language))
        return matches

    async def _search(self, name: str, language: str) -> list[Match]:
        reply = await self._upstream.get({"name": name, "count": "100", "language": language})
        return self._upstream.read(reply, _decode).results


def _tidy(text: str) -> str:
    """Undo what keyboards and copying add: wide commas, odd spaces, quotes, control codes."""
    letters = unicodedata.normalize("NFKC", text)
    words = "".join(c for c in letters if c.isprintable() or c.isspace()).split()
    return " ".join(words).strip('"“”?! ')


def _searches(name: str) -> list[tuple[str, str]]:
    """Each text to search for, with its language."""
    script = unicodedata.name(name[:1] or " ", "").partition(" ")[0]
    if script in _SEARCHES_BY_SCRIPT:
        return [(name + suffix, language) for language, suffix in _SEARCHES_BY_SCRIPT[script]]
    # The service compares letters, so "Ft Worth" does not find Fort Worth.
    return [(spelling, "en") for spelling in dict.fromkeys([name, spelled_out(name)])]


def _merged(known: list[Match], found: list[Match]) -> list[Match]:
    """Both lists, with a place that comes again in another language left out."""
    seen = {(match.latitude, match.longitude, match.feature_code) for match in known}
    return known + [m for m in found if (m.latitude, m.longitude, m.feature_code) not in seen]


def _namesakes(query: Query, matches: list[Match]) -> str:
    names = choices(Query(query.name).candidates(matches))[:4]
    return f"That name exists elsewhere: {'; '.join(names)}." if names else ""
