"""Every country's bulletins in one form: most severe first, in local time, and not too long."""

import re
from datetime import datetime, tzinfo

from msgspec.structs import replace

from quartet_weather.alerts.source import Bulletin
from quartet_weather.results import Alert

# "not graded" does not mean mild, so it does not sort last.
SEVERITIES = ["Extreme", "Severe", "Moderate", "not graded", "Minor"]
MAX_FULL_ALERTS = 10
MAX_TEXT_LENGTH = 4000


def as_alerts(bulletins: list[Bulletin], zone: tzinfo | None) -> list[Alert]:
    distinct = {bulletin.id: bulletin for bulletin in bulletins}.values()
    return [
        Alert(
            event=bulletin.event,
            severity=bulletin.severity if bulletin.severity in SEVERITIES else "not graded",
            headline=_prose(bulletin.headline),
            starts=_local(bulletin.starts, zone),
            ends=_local(bulletin.ends, zone),
            area=_prose(bulletin.area),
            sender=bulletin.sender,
            description=_prose(bulletin.description),
            instruction=_prose(bulletin.instruction),
            id=bulletin.id,
        )
        for bulletin in distinct
    ]


def most_severe_first(alerts: list[Alert]) -> list[Alert]:
    """All of the alerts. After the first ten, their long texts are left out."""
    ordered = sorted(alerts, key=lambda alert: SEVERITIES.index(alert.severity))
    brief = [
        replace(alert, area=None, description=None, instruction=None)
        for alert in ordered[MAX_FULL_ALERTS:]
    ]
    return ordered[:MAX_FULL_ALERTS] + brief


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
