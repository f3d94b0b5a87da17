"""Getting a forecast from whichever provider can give one before the deadline."""

import asyncio
import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from quartet_weather.errors import ServiceError
from quartet_weather.forecast.model import DAY, Forecast, Provider, local_date
from quartet_weather.net.cache import Cache, Entry
from quartet_weather.places.place import Place

CACHED_PLACES = 128
REST_SECONDS = 60  # a provider that failed is tried last, so a hang delays one call and not all
MAX_STALE_SECONDS = DAY

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Answer:
    forecast: Forecast
    now: float  # to the minute, so that repeated calls get equal answers
    notes: tuple[str, ...] = ()
    stale_minutes: int | None = None

    @property
    def today(self) -> date:
        return local_date(self.now, self.forecast.zone)


class _Source:
    def __init__(self, provider: Provider) -> None:
        self.name = provider.name
        self.cache = Cache(provider.fetch, CACHED_PLACES)
        self.failure = ""
        self.failed_at = 0.0

    def is_resting(self, place: Place) -> bool:
        return 0 <= time.time() - self.failed_at < REST_SECONDS and not self.cache.has_fresh(place)


class Forecaster:
    def __init__(self, providers: Sequence[Provider]) -> None:
        self._sources = [_Source(provider) for provider in providers]

    async def forecast(self, place: Place, deadline: float) -> Answer:
        """`deadline` is on the event loop's clock."""
        first = self._sources[0]
        waiting = sorted(self._sources, key=lambda source: source.is_resting(place))
        while waiting:
            # Providers share the time left equally, so a hang leaves room for the next.
            seconds = max(deadline - asyncio.get_running_loop().time(), 0) / len(waiting)
            source = waiting.pop(0)
            try:
                async with asyncio.timeout(seconds):
                    entry = await source.cache.get(place)
            except TimeoutError:
                source.failure = f"{source.name} did not answer within {seconds:.1f} s."
            except ServiceError as error:
                source.failure = str(error)
            else:
                notes = () if source is first else (f"{first.failure} This is the fallback.",)
                return _answer(entry, notes)
            source.failed_at = time.time()
            log.warning("%s", source.failure)
        return self._last_resort(place)

    def _last_resort(self, place: Place) -> Answer:
        failures = " ".join(source.failure for source in self._sources)
        entries = [entry for source in self._sources if (entry := source.cache.peek(place))]
        entry = max(entries, key=lambda entry: entry.fetched, default=None)
        if entry and 0 <= (age := time.time() - entry.fetched) <= MAX_STALE_SECONDS:
            minutes = round(age / 60)
            note = f"OLD FORECAST, fetched {minutes} minutes ago. {failures}"
            return _answer(entry, (note,), minutes)
        if len(self._sources) == 1:
            failures += " Start the server with --contact to fall back on MET Norway."
        raise ServiceError(f"No forecast for {place.label}. {failures}")


def _answer(
    entry: Entry[Forecast], notes: tuple[str, ...], stale_minutes: int | None = None
) -> Answer:
    now, skew = time.time(), entry.fetched - entry.value.issued
    if abs(skew) > DAY:
        # Most likely this machine's clock is wrong, but the reader should know either way.
        now -= skew
        notes += ("The provider's date, used here, differs from this computer's.",)
    return Answer(entry.value, now - now % 60, notes, stale_minutes)
