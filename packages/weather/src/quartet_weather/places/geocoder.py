"""From typed text to a place: coordinates first, then towns, then landmarks and addresses."""

import asyncio
import math

from quartet_weather.errors import AmbiguousPlace, ServiceError, UnknownPlace
from quartet_weather.net.cache import Cache, Entry
from quartet_weather.net.endpoints import endpoint
from quartet_weather.net.upstream import Network
from quartet_weather.places.landmarks import Landmarks
from quartet_weather.places.names import tidy
from quartet_weather.places.place import Finding, Place
from quartet_weather.places.query import MAX_CHOICES
from quartet_weather.places.towns import TownFinding, Towns
from quartet_weather.settings import Settings

MAX_NAME_LENGTH = 200
CACHED_NAMES = 1000
CACHED_SUGGESTIONS = 100
UNSURE_SECONDS = 3600  # for all but a clear match, which is kept because places do not move


class Geocoder:
    def __init__(self, network: Network, settings: Settings) -> None:
        self._towns = Towns(network, endpoint(settings, "geocoding_url"))
        self._landmarks = Landmarks(network, endpoint(settings, "photon_url"))
        self._known_towns = Cache(self._find_town, CACHED_NAMES)
        self._known_landmarks = Cache(self._find_landmark, CACHED_NAMES)
        self._suggestions = Cache(self._suggest, CACHED_SUGGESTIONS)

    async def locate(self, text: str, deadline: float) -> Place:
        if len(text) > MAX_NAME_LENGTH:
            raise UnknownPlace(f"A place name has at most {MAX_NAME_LENGTH} characters.")
        text = tidy(text)
        if place := Place.from_coordinates(text):
            return place
        finding = await self._search(text, deadline)
        if finding.place:
            return finding.place
        if finding.choices:
            raise AmbiguousPlace(text, finding.choices)
        raise UnknownPlace(f'No place matches "{text}". {finding.advice}'.strip())

    async def suggest(self, typed: str) -> list[str]:
        if not 3 <= len(typed) <= MAX_NAME_LENGTH:
            return []
        return (await self._suggestions.get(tidy(typed))).value

    async def _search(self, text: str, deadline: float) -> Finding:
        has_photon = self._landmarks.upstream.is_on
        # A search that hangs must leave time for Photon and for the forecast.
        now = asyncio.get_running_loop().time()
        first_deadline = (now + deadline) / 2 if has_photon else deadline
        try:
            async with self._towns.upstream.until(first_deadline):
                town = (await self._known_towns.get(text)).value
        except ServiceError as error:
            return await self._without_towns(text, error, deadline)
        if town.is_final or not has_photon:
            return town
        try:
            # "Paris, Germany" is a mistake, and must not find a restaurant of that name.
            landmark = await self._landmark(text, town.is_a_towns_name, deadline)
        except ServiceError as error:
            advice = f"{town.advice} Landmarks and addresses were not searched: {error}"
            return Finding(choices=town.choices, advice=advice)
        if landmark.place or landmark.advice:
            return landmark
        return Finding(choices=(landmark.choices + town.choices)[:MAX_CHOICES], advice=town.advice)

    async def _without_towns(self, text: str, failure: ServiceError, deadline: float) -> Finding:
        """Photon knows towns too. But if it finds nothing, the name may still be right."""
        causes = str(failure)
        if self._landmarks.upstream.is_on:
            try:
                landmark = await self._landmark(text, False, deadline)
            except ServiceError as error:
                causes += f" {error}"
            else:
                if landmark.place or landmark.choices:
                    return landmark
        raise ServiceError(f'Could not look up "{text}". {causes} Coordinates need no search.')

    async def _landmark(self, text: str, skip_businesses: bool, deadline: float) -> Finding:
        async with self._landmarks.upstream.until(deadline):
            return (await self._known_landmarks.get((text, skip_businesses))).value

    async def _find_town(self, text: str, previous: object) -> Entry[TownFinding]:
        finding = await self._towns.find(text)
        return Entry.lasting(_lifetime(finding), finding)

    async def _find_landmark(self, key: tuple[str, bool], previous: object) -> Entry[Finding]:
        finding = await self._landmarks.find(*key)
        return Entry.lasting(_lifetime(finding), finding)

    async def _suggest(self, typed: str, previous: object) -> Entry[list[str]]:
        return Entry.lasting(UNSURE_SECONDS, await self._towns.suggest(typed))


def _lifetime(finding: Finding) -> float:
    return math.inf if finding.place else UNSURE_SECONDS
