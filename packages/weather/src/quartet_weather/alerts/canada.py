"""Warnings for Canada, from Environment and Climate Change Canada (ECCC)."""

from datetime import datetime

import msgspec

from quartet_weather.alerts.source import AlertSource, Box, Bulletin
from quartet_weather.places.place import Place

SEVERITY_BY_COLOUR = {"yellow": "Moderate", "orange": "Severe", "red": "Extreme"}


class _Properties(msgspec.Struct):
    alert_name_en: str
    status_en: str | None = None
    risk_colour_en: str | None = None
    validity_datetime: datetime | None = None
    event_end_datetime: datetime | None = None  # not `expiration_datetime`, the bulletin's end
    feature_name_en: str | None = None
    alert_text_en: str | None = None


class _Feature(msgspec.Struct):
    id: str
    properties: _Properties


class _Reply(msgspec.Struct):
    features: list[_Feature]


class Canada(AlertSource):
    name = "Environment and Climate Change Canada"
    credit = "Alerts from Environment and Climate Change Canada (Open Government Licence)"
    setting = "canada_alerts_url"
    country = "Canada"
    country_codes = ("CA",)
    boxes = (Box(48.2, 83.2, -141.1, -89), Box(41.6, 83.2, -89, -52.5))

    def query(self, place: Place) -> dict[str, str]:
        corner = f"{place.longitude:.4f},{place.latitude:.4f}"
        return {"f": "json", "bbox": f"{corner},{corner}", "limit": "100"}

    def parse(self, body: bytes) -> list[Bulletin]:
        features = msgspec.json.decode(body, type=_Reply).features
        return [
            _bulletin(f.id, f.properties) for f in features if f.properties.status_en != "ended"
        ]


def _bulletin(feature_id: str, alert: _Properties) -> Bulletin:
    colour = (alert.risk_colour_en or "").lower()
    return Bulletin(
        id=feature_id,
        event=f"{colour} {alert.alert_name_en}".strip(),
        severity=SEVERITY_BY_COLOUR.get(colour, "Unknown"),
        starts=alert.validity_datetime,
        ends=alert.event_end_datetime,
        area=alert.feature_name_en,
        description=alert.alert_text_en,
    )
