"""Warnings for Norway, Svalbard and their waters, from MET Norway's MetAlerts."""

from datetime import datetime

import msgspec

from quartet_weather.alerts.source import AlertSource, Box, Bulletin
from quartet_weather.places.place import Place


class _Properties(msgspec.Struct, rename="camel"):
    id: str
    event: str
    event_awareness_name: str | None = None
    status: str = "Actual"
    type: str = "Alert"
    severity: str = "Unknown"
    title: str | None = None
    area: str | None = None
    description: str | None = None
    consequences: str | None = None
    instruction: str | None = None


class _When(msgspec.Struct, frozen=True):
    interval: tuple[datetime | None, datetime | None] = (None, None)


class _Feature(msgspec.Struct):
    properties: _Properties
    when: _When = _When()


class _Reply(msgspec.Struct):
    features: list[_Feature]


class Norway(AlertSource):
    name = "MET Norway's alert service"
    credit = "Alerts from MET Norway (CC BY 4.0)"
    setting = "norway_alerts_url"
    country = "Norway"
    country_codes = ("NO", "SJ")
    boxes = (Box(57.8, 64, 0, 13), Box(64, 68, 0, 17), Box(68, 81, -10, 35))

    def query(self, place: Place) -> dict[str, str]:
        return {"lat": f"{place.latitude:.4f}", "lon": f"{place.longitude:.4f}", "lang": "en"}

    def parse(self, body: bytes) -> list[Bulletin]:
        return [
            _bulletin(feature.properties, feature.when)
            for feature in msgspec.json.decode(body, type=_Reply).features
            if feature.properties.status == "Actual" and feature.properties.type != "Cancel"
        ]


def _bulletin(alert: _Properties, when: _When) -> Bulletin:
    starts, ends = when.interval
    return Bulletin(
        id=alert.id,
        event=alert.event_awareness_name or alert.event,
        severity=alert.severity,
        headline=alert.title,
        starts=starts,
        ends=ends,
        area=alert.area,
        description="\n\n".join(filter(None, [alert.description, alert.consequences])),
        instruction=alert.instruction,
    )
