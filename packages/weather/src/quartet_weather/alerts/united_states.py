"""Warnings for the United States and its territories, from the National Weather Service (NWS)."""

from datetime import datetime

import msgspec

from quartet_weather.alerts.source import AlertSource, Box, Bulletin
from quartet_weather.errors import Refused
from quartet_weather.places.place import Place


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


class UnitedStates(AlertSource):
    name = "The US National Weather Service"
    credit = "Alerts from the US National Weather Service"
    setting = "alerts_url"
    country = "the United States"
    country_codes = ("US", "PR", "VI", "GU", "MP", "AS")
    # Its waters and islands reach far, and it says when a point is outside them.
    boxes = (Box(-90, 90, -180, 0), Box(0, 90, 130, 180))

    def query(self, place: Place) -> dict[str, str]:
        return {"point": f"{place.latitude:.4f},{place.longitude:.4f}"}

    def parse(self, body: bytes) -> list[Bulletin]:
        sent = [feature.properties for feature in msgspec.json.decode(body, type=_Reply).features]
        return [
            Bulletin(
                id=alert.id,
                event=alert.event,
                severity=alert.severity,
                headline=alert.headline,
                starts=alert.onset or alert.effective,
                ends=alert.ends,
                area=alert.area_desc,
                sender=alert.sender_name,
                description=alert.description,
                instruction=alert.instruction,
            )
            for alert in sent
            if alert.status == "Actual" and alert.message_type != "Cancel"
        ]

    def means_outside(self, refusal: Refused) -> bool:
        return "out of bounds" in str(refusal)
