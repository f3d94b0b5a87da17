"""Warnings for Germany, from the Deutscher Wetterdienst (DWD) through Bright Sky."""

from datetime import datetime

import msgspec

from quartet_weather.alerts.source import AlertSource, Box, Bulletin
from quartet_weather.errors import Refused
from quartet_weather.places.place import Place


class _Alert(msgspec.Struct):
    alert_id: str
    status: str = "actual"
    severity: str | None = None
    event_en: str | None = None
    headline_en: str | None = None
    onset: datetime | None = None
    expires: datetime | None = None  # the DWD puts the hazard's end here
    description_en: str | None = None
    instruction_en: str | None = None


class _Location(msgspec.Struct, frozen=True):
    name: str | None = None


class _Reply(msgspec.Struct):
    alerts: list[_Alert]
    location: _Location = _Location()


class Germany(AlertSource):
    name = "Bright Sky"
    credit = "Alerts from the Deutscher Wetterdienst, through Bright Sky"
    setting = "germany_alerts_url"
    country = "Germany"
    country_codes = ("DE",)
    boxes = (Box(47.2, 55.1, 5.8, 15.1),)

    def query(self, place: Place) -> dict[str, str]:
        return {"lat": f"{place.latitude:.4f}", "lon": f"{place.longitude:.4f}"}

    def parse(self, body: bytes) -> list[Bulletin]:
        reply = msgspec.json.decode(body, type=_Reply)
        return [
            Bulletin(
                id=alert.alert_id,
                event=alert.event_en or "warning",
                severity=(alert.severity or "unknown").capitalize(),
                headline=alert.headline_en,
                starts=alert.onset,
                ends=alert.expires,
                area=reply.location.name,
                description=alert.description_en,
                instruction=alert.instruction_en,
            )
            for alert in reply.alerts
            if alert.status != "test"
        ]

    def means_outside(self, refusal: Refused) -> bool:
        return refusal.status == 404 and "not covered" in str(refusal)
