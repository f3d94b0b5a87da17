"""Finding a town through Open-Meteo's search of GeoNames.

The service matches the start of a name, letter by letter, in one language. It has no tolerance for
other spellings, and what it makes of a qualifier varies with its version. So we send the name
alone, and check the qualifiers ourselves.

Most names are settled by the first search. For the rest the search widens step by step: other
spellings, the regions' names in other languages, a few likely languages and special letters, and
last the unlikely ones. It stops as soon as a large town fits, or a populated place in the region
that was typed. A small town that fits saves only the last step, which has the most requests.

A text with no comma may hide a qualifier ("Paris Texas"), so each step is also taken for those
readings.
"""

import asyncio
import contextlib
from collections.abc import Callable

import msgspec
from msgspec.structs import replace

from quartet_weather.errors import ServiceError
from quartet_weather.net.endpoints import Endpoint
from quartet_weather.net.upstream import MAX_IN_FLIGHT, Network, Upstream
from quartet_weather.places import languages
from quartet_weather.places.languages import Search
from quartet_weather.places.match import Match
from quartet_weather.places.names import respellings
from quartet_weather.places.place import Finding, Place
from quartet_weather.places.query import Query, distinct, full_name
from quartet_weather.places.regions import languages_of_country

SETTLING_POPULATION = 50_000  # a smaller town may be the namesake of a city in another language
TOWN_POPULATION = 1000  # a smaller place is too weak a match to skip the unlikely searches
MAX_WORDS_TO_GUESS = 4  # a longer text is an address or a landmark
NAMESAKES_TO_TRANSLATE = 3
NAMESAKES_TO_LIST = 4

NOT_FOUND = (
    "Check the spelling, try the English name or a larger town, or give coordinates, "
    'such as "48.85, 2.35".'
)
_WIDE_AREA = "The search finds towns, not states, provinces or short forms: name a town in full. "


class TownFinding(Finding, frozen=True):
    is_final: bool = True  # no other search could do better
    is_a_towns_name: bool = False


class _Results(msgspec.Struct):
    results: list[Match] = []  # left out when nothing matches


_decode_results = msgspec.json.Decoder(_Results).decode
_decode_match = msgspec.json.Decoder(Match).decode


class Towns:
    def __init__(self, network: Network, endpoint: Endpoint) -> None:
        self.upstream = Upstream(network, "Open-Meteo's place search", endpoint)

    async def find(self, text: str) -> TownFinding:
        reading = await self._best_reading(Query.parse(text))
        await reading.translate(reading.to_offer(), ["en"])
        return _finding(reading.query, reading.matches, reading.candidates)

    async def suggest(self, typed: str) -> list[str]:
        matches = await _search(self.upstream, languages.first_search(Query.parse(typed).name))
        largest = distinct(sorted(matches, key=lambda match: -match.population))
        return [full_name(match, matches) for match in largest]

    async def _best_reading(self, query: Query) -> "_Reading":
        as_typed = _Reading(self.upstream, query)
        if not query.name:
            return as_typed
        others = [_Reading(self.upstream, q, is_guess=True) for q in query.with_missing_comma()]
        for step in _STEPS:
            for reading in as_typed, *others:
                if reading.is_guess and as_typed.knows_name:
                    continue
                await step(reading)
                if reading.is_settled:
                    return reading
        if as_typed.knows_name:
            return as_typed
        return next((r for r in (as_typed, *others) if r.is_plausible), as_typed)


class _Reading:
    """One way to split the text into a name and qualifiers, and what has been found for it."""

    def __init__(self, upstream: Upstream, query: Query, is_guess: bool = False) -> None:
        self.query = query
        self.is_guess = is_guess
        self.matches: list[Match] = []
        self.candidates: list[Match] = []
        self._upstream = upstream
        self._done: set[Search | tuple[int, str]] = set()

    @property
    def knows_name(self) -> bool:
        return any(map(self.query.is_exact, self.matches))

    @property
    def is_plausible(self) -> bool:
        """A guessed comma needs an exact name, or "Ciudad de México" is any "Ciudad de" there."""
        if not self.candidates:
            return False
        best = self.candidates[0]
        return self.query.is_exact(best) if self.is_guess else not self.query.is_fragment(best)

    @property
    def is_settled(self) -> bool:
        query = self.query
        if query.means_wide_area(self.candidates):
            return True
        if not self.candidates or query.is_fragment(best := self.candidates[0]):
            return False
        if query.position or query.weight(best) >= SETTLING_POPULATION:
            return True
        return bool(query.qualifiers and best.population and query.is_exact(best))

    @property
    def has_a_town(self) -> bool:
        return any(
            match.population >= TOWN_POPULATION and self.query.is_exact(match)
            for match in self.candidates
        )

    def to_offer(self) -> list[Match]:
        winner = self.query.winner(self.candidates)
        return [winner] if winner else distinct(self.candidates)

    async def search_as_typed(self) -> None:
        name = self.query.name
        local = [Search(name, language) for language in self._languages_of_named_country()]
        await self._search([languages.first_search(name), *local])

    async def search_respelled(self) -> None:
        await self._search([Search(spelling) for spelling in respellings(self.query.name)])

    async def translate_regions(self) -> None:
        """A name and its region may be typed in different languages: "Florence, Toscana"."""
        if self.query.qualifiers and self.knows_name:
            by_script = languages.of_scripts(self.query.qualifiers)
            for match in self.query.namesakes(self.matches)[:NAMESAKES_TO_TRANSLATE]:
                local = by_script or languages.spoken_in(match.country_code)
                await self.translate([match], ["en", *local])

    async def search_likely(self) -> None:
        """Even if a small town has the name: there is a Roma in Texas."""
        if self._may_be_a_foreign_town():
            await self._search(languages.likely_searches(self.query.name))

    async def search_unlikely(self) -> None:
        if self._may_be_a_foreign_town():
            searches = languages.unlikely_searches(self.query.name)
            await self._search(searches, until=lambda: self.has_a_town)

    async def search_with_qualifiers(self) -> None:
        """A small namesake may lie beyond the first hundred matches."""
        if self.query.qualifiers and self.knows_name and not self.candidates:
            language = languages.first_search(self.query.name).language
            await self._search([Search(str(self.query), language)])

    async def translate(self, matches: list[Match], wanted: list[str]) -> None:
        """Add these languages to each match that lacks them, if the service can."""
        missing = [
            (match.id, language)
            for match in matches
            for language in wanted
            if match.id and all(version.language != language for version in match.versions)
        ]
        missing = [each for each in missing if each not in self._done]
        self._done.update(missing)
        if missing:
            self._add(await asyncio.gather(*(_get(self._upstream, *each) for each in missing)))

    def _languages_of_named_country(self) -> list[str]:
        return languages_of_country(self.query.qualifiers[-1]) if self.query.qualifiers else []

    def _may_be_a_foreign_town(self) -> bool:
        name = self.query.name
        is_address = len(name.split()) > MAX_WORDS_TO_GUESS or any(map(str.isdigit, name))
        looks_foreign = not name.isascii() or bool(self._languages_of_named_country())
        return not is_address and (looks_foreign or not self.is_guess)

    async def _search(
        self, searches: list[Search], until: Callable[[], bool] = lambda: False
    ) -> None:
        """A few at a time. It stops early if the name is settled, or if `until` holds."""
        waiting = [search for search in searches if search not in self._done]
        self._done.update(waiting)
        while waiting and not (self.matches and self.is_settled) and not until():
            batch, waiting = waiting[:MAX_IN_FLIGHT], waiting[MAX_IN_FLIGHT:]
            self._add(await _search_all(self._upstream, batch))

    def _add(self, replies: list[list[Match]]) -> None:
        known = {match.identity: match for match in self.matches}
        for reply in replies:
            for match in reply:
                earlier = known.get(match.identity)
                known[match.identity] = earlier.joined(match) if earlier else match
        self.matches = list(known.values())
        self.candidates = self.query.candidates(self.matches)


_STEPS = [
    _Reading.search_as_typed,
    _Reading.search_respelled,
    _Reading.translate_regions,
    _Reading.search_with_qualifiers,
    _Reading.search_likely,
    _Reading.search_unlikely,
    _Reading.translate_regions,  # of what those two found
]


async def _search_all(upstream: Upstream, searches: list[Search]) -> list[list[Match]]:
    """If one fails, all fail: it may have been the one to find the city."""
    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(_search(upstream, search)) for search in searches]
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
    return [task.result() for task in tasks]


async def _search(upstream: Upstream, search: Search) -> list[Match]:
    reply = await upstream.get({"name": search.text, "count": "100", "language": search.language})
    matches = upstream.read(reply, _decode_results).results
    return [replace(match, language=search.language) for match in matches]


async def _get(upstream: Upstream, place_id: int, language: str) -> list[Match]:
    """One place in one language, or nothing. The endpoint stands beside that of the search."""
    base, _, name = upstream.url.rpartition("/")
    if name == "search":
        with contextlib.suppress(ServiceError):
            query = {"id": str(place_id), "language": language}
            reply = await upstream.get(query, url=f"{base}/get")
            return [replace(upstream.read(reply, _decode_match), language=language)]
    return []


def _finding(query: Query, matches: list[Match], candidates: list[Match]) -> TownFinding:
    if query.means_wide_area(candidates):
        return TownFinding(advice=_WIDE_AREA + _elsewhere(query, matches))
    if winner := query.winner(candidates):
        return TownFinding(_place(winner, full_name(winner, matches)))
    is_a_towns_name = any(match.population and query.is_exact(match) for match in matches)
    return TownFinding(
        choices=[full_name(match, matches) for match in distinct(candidates)],
        advice="" if candidates else _elsewhere(query, matches) or NOT_FOUND,
        is_final=any(match.population and query.is_exact(match) for match in candidates),
        is_a_towns_name=is_a_towns_name,
    )


def _place(match: Match, label: str) -> Place:
    point = round(match.latitude, 4), round(match.longitude, 4)
    return Place(label, *point, match.timezone, match.country_code, match.elevation, "GeoNames")


def _elsewhere(query: Query, matches: list[Match]) -> str:
    namesakes = distinct(query.namesakes(matches))[:NAMESAKES_TO_LIST]
    names = "; ".join(full_name(match, matches) for match in namesakes)
    return f"That name exists elsewhere: {names}." if names else ""
