"""The second provider: MET Norway's Locationforecast, which has time steps but no days."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime, timedelta, timezone, tzinfo
from itertools import pairwise
from typing import Annotated

import httpx
import msgspec

from quartet_weather.forecast.model import (
    DAY,
    HOUR,
    Day,
    Forecast,
    Period,
    Reading,
    midnight,
    plausible,
)
from quartet_weather.net.cache import Entry
from quartet_weather.net.upstream import Upstream
from quartet_weather.places.place import Place, zone_named

URL = "https://api.met.no/weatherapi/locationforecast/2.0/complete"
CREDIT = "Data from MET Norway (CC BY 4.0)"
DEFAULT_LIFETIME = 1800  # for a reply with no Expires header
KMH_PER_MS = 3.6
SKIES = {"clearsky": "clear sky", "fair": "mainly clear", "cloudy": "overcast"}
# A day is named after its worst weather, as Open-Meteo does it. Mildest first.
SEVERITY = ["mainly", "partly", "overcast", "fog", "rain", "sleet", "snow", "thunder"]

log = logging.getLogger(__name__)


class _Details(msgspec.Struct, frozen=True):
    air_temperature: Reading = None
    air_temperature_max: Reading = None
    air_temperature_min: Reading = None
    relative_humidity: Reading = None
    wind_speed: Reading = None
    wind_from_direction: Reading = None
    precipitation_amount: Reading = None
    probability_of_precipitation: Reading = None


class _Summary(msgspec.Struct, frozen=True):
    symbol_code: str = ""


class _Block(msgspec.Struct, frozen=True):
    summary: _Summary = _Summary()
    details: _Details = _Details()


class _Data(msgspec.Struct):
    instant: _Block = _Block()
    next_1_hours: _Block | None = None
    next_6_hours: _Block | None = None


class _Step(msgspec.Struct):
    time: Annotated[datetime, msgspec.Meta(tz=True)]
    data: _Data


class _Properties(msgspec.Struct):
    timeseries: Annotated[list[_Step], msgspec.Meta(min_length=2)]


class _Reply(msgspec.Struct):
    properties: _Properties


class MetNorway:
    name = "MET Norway"

    def __init__(self, client: httpx.AsyncClient, url: str | None, contact: str) -> None:
        self._upstream = Upstream(client, self.name, url or URL, contact=contact)

    async def fetch(self, place: Place, previous: Entry[Forecast] | None) -> Entry[Forecast]:
        """MET's terms: wait for Expires, then ask only whether anything has changed."""
        params = {"lat": f"{place.latitude:.4f}", "lon": f"{place.longitude:.4f}"}
        if place.elevation is not None and -500 <= place.elevation <= 9000:
            params["altitude"] = str(round(place.elevation))
        since = previous.last_modified if previous else None
        reply = await self._upstream.get(params, {"If-Modified-Since": since} if since else None)
        if reply.status == 203:
            log.warning("MET Norway says that this version of its forecast is deprecated")
        expires = reply.seconds_until("expires")
        lifetime = DEFAULT_LIFETIME if expires is None else min(expires, DAY)
        if previous and reply.status == 304:
            return Entry.lasting(lifetime, previous.value, since)
        forecast = self._upstream.read(reply, lambda body: parse(body, place))
        return Entry.lasting(lifetime, forecast, reply.headers.get("last-modified"))


def parse(body: bytes, place: Place) -> Forecast:
    steps = msgspec.json.decode(body, type=_Reply).properties.timeseries
    notes = ["MET Norway gives no sunrise or sunset, and six-hour steps after the first days."]
    zone = zone_named(place.timezone)
    if zone is None:
        zone = timezone(timedelta(hours=round(place.longitude / 15)))
        notes.append(f"The time zone is unknown; {zone} is a guess from the longitude.")
    periods = []
    temperatures: defaultdict[date, list[Reading]] = defaultdict(list)
    # The last step only closes the one before it.
    for step, following in pairwise(steps):
        start, end = plausible(step.time.timestamp()), following.time.timestamp()
        if not 0 < end - start <= DAY:
            raise ValueError("its time steps are out of order")
        # The blocks of a step overlap. Only the one that reaches the next step may be counted.
        blocks = {float(HOUR): step.data.next_1_hours, 6 * HOUR: step.data.next_6_hours}
        ahead = blocks.get(end - start) or _Block()
        periods.append(_period(start, end, step.data.instant.details, ahead))
        temperatures[_date(start, zone)].append(periods[-1].temperature)
        extremes = [ahead.details.air_temperature_min, ahead.details.air_temperature_max]
        temperatures[_date((start + end) / 2, zone)] += extremes
    return Forecast(
        zone=zone,
        issued=periods[0].start,
        current=None,
        periods=periods,
        days=[_day(day, zone, periods, temperatures[day]) for day in sorted(temperatures)],
        credit=CREDIT,
        notes=tuple(notes),
    )


def _period(start: float, end: float, now: _Details, ahead: _Block) -> Period:
    return Period(
        start,
        end,
        condition=_condition(ahead.summary.symbol_code),
        temperature=now.air_temperature,
        precipitation=ahead.details.precipitation_amount,
        precipitation_chance=ahead.details.probability_of_precipitation,
        wind=None if now.wind_speed is None else now.wind_speed * KMH_PER_MS,
        wind_direction=now.wind_from_direction,
        humidity=now.relative_humidity,
    )


def _day(day: date, zone: tzinfo, periods: list[Period], temperatures: list[Reading]) -> Day:
    start, end = midnight(day, zone), midnight(day + timedelta(1), zone)
    periods = [period for period in periods if period.start < end and period.end > start]
    # A step that crosses midnight gives each day its share of the rain.
    rain = [
        p.precipitation * (min(p.end, end) - max(p.start, start)) / (p.end - p.start)
        for p in periods
        if p.precipitation is not None
    ]
    first, last = max(periods[0].start, start), min(periods[-1].end, end)
    since, until = (f"{datetime.fromtimestamp(moment, zone):%H:%M}" for moment in (first, last))
    covered = f"{since}-{'24:00' if last == end else until}"
    return Day(
        date=day,
        condition=max((p.condition for p in periods if p.condition), key=_severity, default=None),
        high=max(_known(temperatures), default=None),
        low=min(_known(temperatures), default=None),
        precipitation=sum(rain) if len(rain) == len(periods) else None,
        precipitation_chance=max(_known(p.precipitation_chance for p in periods), default=None),
        wind_max=max(_known(p.wind for p in periods), default=None),
        note=None if (first, last) == (start, end) else f"covers {covered} only",
    )


def _condition(symbol: str) -> str | None:
    """Put spaces into "lightrainshowers_day". Two of the codes have a doubled "s"."""
    name = symbol.partition("_")[0].replace("lightss", "lights")
    words = re.sub("(light|heavy|partly|rain|sleet|snow|showers|and)", r"\1 ", name)
    return SKIES.get(name, words.strip()) or None


def _severity(condition: str) -> tuple[int, int]:
    kind = max((rank for rank, word in enumerate(SEVERITY) if word in condition), default=-1)
    return kind, ("heavy" in condition) - ("light" in condition)


def _known(readings: Iterable[Reading]) -> list[float]:
    return [reading for reading in readings if reading is not None]


def _date(moment: float, zone: tzinfo) -> date:
    return datetime.fromtimestamp(moment, zone).date()
