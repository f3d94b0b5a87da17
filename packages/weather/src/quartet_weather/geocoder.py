"""From a typed name to a place, through Open-Meteo's search of GeoNames."""

import asyncio
import math
import unicodedata

import httpx
import msgspec

from quartet_weather.cache import Cache, Entry
from quartet_weather.errors import AmbiguousPlace, ServiceError, UnknownPlace
from quartet_weather.forecast import DAY
from quartet_weather.matching import Match, Query, choices
from quartet_weather.places import Place
from quartet_weather.upstream import Upstream

FREE_URL = "https://geocoding-api.open-meteo.com/v1/search"
PAID_URL = "https://customer-geocoding-api.open-meteo.com/v1/search"
MAX_NAME_LENGTH = 200
CITY_POPULATION = 100_000  # a match this large ends the search through languages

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
    elsewhere: list[str] = []  # places of that name that a qualifier ruled out


class Geocoder:
    def __init__(self, client: httpx.AsyncClient, url: str | None, api_key: str | None) -> None:
        url = url or (PAID_URL if api_key else FREE_URL)
        self._upstream = Upstream(client, "Open-Meteo's place search", url, api_key=api_key)
        self._findings = Cache(self._find, size=1000)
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
        advice = "Check the spelling, try the English name or a larger town, or give coordinates."
        if finding.elsewhere:
            advice = f"That name exists elsewhere: {'; '.join(finding.elsewhere)}."
        raise UnknownPlace(f'No place matches "{text}". {advice}')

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
        language = _searches(query.name)[0][0]
        matches = await self._search(query.name, language)
        return Entry.lasting(DAY, choices(sorted(matches, key=lambda match: -match.population)))

    async def _find(self, text: str, previous: object) -> Entry[_Finding]:
        query = Query.parse(text)
        matches = await self._matches(query)
        for reading in [] if matches else query.with_missing_comma():
            if reading.candidates(found := await self._matches(reading)):
                query, matches = reading, found
                break
        candidates = query.candidates(matches)
        if winner := query.winner(candidates):
            return Entry.lasting(math.inf, _Finding(winner.place()))  # places do not move
        if candidates:
            return Entry.lasting(DAY, _Finding(choices=choices(candidates)))
        elsewhere = choices(Query(query.name).candidates(matches))[:4]
        return Entry.lasting(600, _Finding(elsewhere=elsewhere))

    async def _matches(self, query: Query) -> list[Match]:
        """Search by name alone: what the service makes of a qualifier varies with its version."""
        matches: dict[tuple[float, float, str], Match] = {}

        async def search(name: str, language: str) -> list[Match]:
            for match in await self._search(name, language):
                matches.setdefault((match.latitude, match.longitude, match.feature_code), match)
            return query.candidates(list(matches.values()))

        searches = _searches(query.name)
        for language, suffix in searches if query.name else []:
            candidates = await search(query.name + suffix, language)
            if candidates and candidates[0].population >= CITY_POPULATION:
                break
        # A small namesake may lie beyond the first hundred. Its qualifier is still checked here.
        if matches and query.qualifiers and not candidates:
            await search(str(query), searches[0][0])
        return list(matches.values())

    async def _search(self, name: str, language: str) -> list[Match]:
        reply = await self._upstream.get({"name": name, "count": "100", "language": language})
        return self._upstream.read(reply, _decode).results


def _tidy(text: str) -> str:
    """Undo what keyboards and copying add: wide commas, odd spaces, quotes, control codes."""
    letters = unicodedata.normalize("NFKC", text)
    words = "".join(c for c in letters if c.isprintable() or c.isspace()).split()
    return " ".join(words).strip('"“”?! ')


def _searches(name: str) -> list[tuple[str, str]]:
    script = unicodedata.name(name[:1] or " ", "").partition(" ")[0]
    return _SEARCHES_BY_SCRIPT.get(script, [("en", "")])
