"""What every reply of Open-Meteo has: columns of hourly values, under labels with one offset.

A label such as "2026-07-31T05:00" has no offset of its own. The reply's one offset applies to all
labels, even past a clock change, so a label is not always the local time.
"""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta, timezone, tzinfo
from itertools import chain, islice, repeat
from typing import Annotated, TypeVar

import msgspec

from quartet_weather.forecast.model import DAY, HOUR, plausible
from quartet_weather.places.place import Place, zone_named

T = TypeVar("T")


class LabelledReply(msgspec.Struct, kw_only=True):
    utc_offset_seconds: Annotated[int, msgspec.Meta(gt=-DAY, lt=DAY)]
    timezone: str = ""

    @property
    def zone(self) -> tzinfo:
        return zone_named(self.timezone) or timezone(timedelta(seconds=self.utc_offset_seconds))

    def moment(self, label: str) -> float:
        return plausible(datetime.fromisoformat(label + "Z").timestamp() - self.utc_offset_seconds)

    def hour_starts(self, labels: Sequence[str]) -> range:
        """The labels are an hour apart, so counting is as good as reading each, and much faster."""
        if not labels:
            return range(0, 0, HOUR)
        starts = range(int(self.moment(labels[0])), int(self.moment(labels[-1])) + 1, HOUR)
        if len(starts) != len(labels):
            raise ValueError("its hours do not follow one another")
        return starts


def column(values: Sequence[T], skip: int = 0) -> Iterator[T | None]:
    """A column that is absent or ends early is missing from there on."""
    return chain(islice(values, skip, None), repeat(None))


def point_query(place: Place) -> dict[str, str]:
    return {
        "latitude": f"{place.latitude:.4f}",
        "longitude": f"{place.longitude:.4f}",
        "timezone": "auto",
    }
