"""Active alerts from the US National Weather Service (NWS)."""

import asyncio
import re
from datetime import datetime, tzinfo

import httpx
import msgspec

from quartet_weather.errors import ServiceError
from quartet_weather.net.cache import Cache, Entry
from quartet_weather.net.upstream import Upstream
from quartet_weather.places.place import Place, zone_named
from quartet_weather.results import Alert, AlertsReport

URL = "https://api.weather.gov/alerts/active"
NAME = "The US National Weather Service"
CREDIT = "Alerts from the US National Weather Service"
CACHE_SECONDS = 30
COVERED_COUNTRIES = {"US", "PR", "VI", "GU", "MP", "AS"}
# "Unknown" means ungraded, not mild, so it does not sort last.
SEVERITIES = ["Extreme", "Severe", "Moderate", "Unknown", "Minor"]
MAX_FULL_ALERTS = 10
MAX_TEXT_LENGTH = 4000


class _Properties(msgspec.Struct, rename="camel"):
    id: str
    event: str
    status: str = "Actual"
    message_type: str = "Alert"
    severity: str = "Unknown"
    headline: str | None = None
    effective: datetime | None = None
    onset: datetime | None = None
    ends: datetime | None = None  # not `expires`, which is when the message needs renewing
    area_desc: str | None = None
    sender_name: str | None = None
    description: str | None = None
    instruction: str | None = None


class _Feature(msgspec.Struct):
    properties: _Properties


class _Reply(msgspec.Struct):
    features: list[_Feature]


class Alerts:
    def __init__(self, client: httpx.AsyncClient, url: str | None, contact: str | None) -> None:
        self._upstream = Upstream(client, NAME, url or URL, contact=contact)
        self._cache = Cache(self._fetch, size=64)

    async def active(self, place: Place, deadline: float) -> AlertsReport:
        """An expired answer is never used: an old "no alerts" is worse than an error."""
        # Just over the border the service may answer with an empty list, so it is not asked.
        abroad = place.country_code and place.country_code not in COVERED_COUNTRIES
        alerts = None if abroad else await self._alerts(place, deadline)
        notes = []
        if alerts is None:
            summary = (
                f"{place.label} is not covered: this source serves the United States only. "
                "Warnings may be in force there; check the national weather service."
            )
        elif alerts:
            summary = f"{len(alerts)} active alert{'s' * (len(alerts) > 1)} for {place.label}."
            if len(alerts) > MAX_FULL_ALERTS:
                notes.append(f"Only the {MAX_FULL_ALERTS} most severe are given in full.")
        else:
            summary = f"No active alerts for {place.label}."
            if not place.country_code:
                notes.append("This holds only if the point is in the United States or its waters.")
        return AlertsReport(
            place=place.label,
            covered=alerts is not None,
            summary=summary,
            alerts=alerts,
            notes=notes,
            source=CREDIT,
        )

    async def _alerts(self, place: Place, deadline: float) -> list[Alert] | None:
        try:
            async with asyncio.timeout_at(deadline):
                return (await self._cache.get(place)).value
        except TimeoutError:
            cause = f"{NAME} did not answer in time."
        except ServiceError as error:
            cause = str(error)
        raise ServiceError(f"Alerts for {place.label} are unknown. {cause}")

    async def _fetch(self, place: Place, previous: object) -> Entry[list[Alert] | None]:
        try:
            reply = await self._upstream.get(
                {"point": f"{place.latitude:.4f},{place.longitude:.4f}"}
            )
        except ServiceError as error:
            if "out of bounds" in str(error):
                return Entry.lasting(CACHE_SECONDS, None)
            raise
        zone = zone_named(place.timezone)
        return Entry.lasting(CACHE_SECONDS, self._upstream.read(reply, lambda b: parse(b, zone)))


def parse(body: bytes, zone: tzinfo | None) -> list[Alert]:
    """The real alerts in force, most severe first. Drills and cancellations are left out."""
    sent = (feature.properties for feature in msgspec.json.decode(body, type=_Reply).features)
    real = {a.id: a for a in sent if a.status == "Actual" and a.message_type != "Cancel"}
    ranks = {severity: rank for rank, severity in enumerate(SEVERITIES)}
    ordered = sorted(real.values(), key=lambda alert: ranks.get(alert.severity, ranks["Unknown"]))
    return [
        Alert(
            event=alert.event,
            severity="not graded" if alert.severity == "Unknown" else alert.severity,
            headline=alert.headline,
            starts=_local(alert.onset or alert.effective, zone),
            ends=_local(alert.ends, zone),
            area=_prose(alert.area_desc) if rank < MAX_FULL_ALERTS else None,
            sender=alert.sender_name,
            description=_prose(alert.description) if rank < MAX_FULL_ALERTS else None,
            instruction=_prose(alert.instruction) if rank < MAX_FULL_ALERTS else None,
            id=alert.id,
        )
        for rank, alert in enumerate(ordered)
    ]


def _local(moment: datetime | None, zone: tzinfo | None) -> str | None:
    if moment is None:
        return None
    return (moment.astimezone(zone) if zone else moment).isoformat(timespec="minutes")


def _prose(text: str | None) -> str | None:
    """Undo the bulletins' fixed line width, and keep their paragraphs."""
    if not text:
        return None
    text = "\n".join(" ".join(paragraph.split()) for paragraph in re.split(r"\n{2,}", text.strip()))
    return text if len(text) <= MAX_TEXT_LENGTH else text[:MAX_TEXT_LENGTH] + " [Truncated]"
