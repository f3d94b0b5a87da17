"""The alerts in force at a place, from whichever national services cover it.

There are four answers, and they must never be confused: some alerts, no alerts, not covered, and
unknown. "No alerts" needs a fresh reply from every service that may cover the place. So a failure
is an error, and an expired reply is never used.

A named place has a country, and only that country's service is asked. Bare coordinates have none,
so every service near them is asked, and "no alerts" names the countries for which it holds.
"""

import asyncio
from typing import NamedTuple

from quartet_weather.alerts.canada import Canada
from quartet_weather.alerts.germany import Germany
from quartet_weather.alerts.norway import Norway
from quartet_weather.alerts.source import AlertSource
from quartet_weather.alerts.united_states import UnitedStates
from quartet_weather.alerts.wording import MAX_FULL_ALERTS, as_alerts, most_severe_first
from quartet_weather.errors import Refused, ServiceError, TurnedOff
from quartet_weather.net.cache import Cache, Entry
from quartet_weather.net.endpoints import endpoint
from quartet_weather.net.upstream import Network, Upstream
from quartet_weather.places.place import Place, zone_named
from quartet_weather.results import Alert, AlertsReport
from quartet_weather.settings import Settings

SOURCES: list[AlertSource] = [UnitedStates(), Canada(), Germany(), Norway()]
CACHE_SECONDS = 30
CACHED_PLACES = 64


class _Outcome(NamedTuple):
    source: AlertSource
    alerts: list[Alert] | None = None  # None if the service did not answer for the place
    failure: str = ""
    turned_off: str = ""


class _Service:
    def __init__(self, source: AlertSource, upstream: Upstream) -> None:
        self._source = source
        self._upstream = upstream
        self._cache = Cache(self._fetch, CACHED_PLACES)

    def may_cover(self, place: Place) -> bool:
        # Just over its border a service may answer with an empty list, so it is not asked there.
        if place.country_code:
            return place.country_code in self._source.country_codes
        return any(box.holds(place) for box in self._source.boxes)

    async def ask(self, place: Place, deadline: float) -> _Outcome:
        try:
            async with self._upstream.until(deadline):
                return _Outcome(self._source, (await self._cache.get(place)).value)
        except TurnedOff as error:
            return _Outcome(self._source, turned_off=str(error))
        except ServiceError as error:
            return _Outcome(self._source, failure=str(error))

    async def _fetch(self, place: Place, previous: object) -> Entry[list[Alert] | None]:
        try:
            reply = await self._upstream.get(self._source.query(place))
        except Refused as refusal:
            if self._source.means_outside(refusal):
                return Entry.lasting(CACHE_SECONDS, None)
            raise
        zone = zone_named(place.timezone)
        alerts = self._upstream.read(reply, lambda body: as_alerts(self._source.parse(body), zone))
        return Entry.lasting(CACHE_SECONDS, alerts)


class Alerts:
    def __init__(self, network: Network, settings: Settings) -> None:
        self._services = [
            _Service(source, Upstream(network, source.name, endpoint(settings, source.setting)))
            for source in SOURCES
        ]

    async def active(self, place: Place, deadline: float) -> AlertsReport:
        services = [service for service in self._services if service.may_cover(place)]
        outcomes = await asyncio.gather(*(service.ask(place, deadline) for service in services))
        failures = [outcome.failure for outcome in outcomes if outcome.failure]
        alerts = [alert for outcome in outcomes for alert in outcome.alerts or []]
        if failures and not alerts:
            raise ServiceError(f"Alerts for {place.label} are unknown. {' '.join(failures)}")
        notes = [f"There may be more. {failure}" for failure in failures]
        notes += [outcome.turned_off for outcome in outcomes if outcome.turned_off]
        if len(alerts) > MAX_FULL_ALERTS:
            notes.append(f"Only the {MAX_FULL_ALERTS} most severe are given in full.")
        answered = [outcome.source for outcome in outcomes if outcome.alerts is not None]
        return AlertsReport(
            place=place.label,
            covered=bool(answered),
            summary=_summary(place, answered, len(alerts)),
            alerts=most_severe_first(alerts) if answered else None,
            notes=notes,
            source="; ".join(source.credit for source in answered) or "No alert service",
        )


def _summary(place: Place, answered: list[AlertSource], count: int) -> str:
    if not answered:
        return (
            f"{place.label} is not covered. "
            "Warnings may be in force there; check the national weather service."
        )
    if count:
        return f"{count} active {'alert' if count == 1 else 'alerts'} for {place.label}."
    if place.country_code:
        return f"No active alerts for {place.label}."
    countries = " or ".join(source.country for source in answered)
    return (
        f"No active alerts for {place.label}, if it is in {countries}. If not, it is not covered."
    )
