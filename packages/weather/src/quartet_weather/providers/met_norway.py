"""The second provider: MET Norway's Locationforecast, whose steps widen from one hour to six."""

import logging
import math
import re
from datetime import datetime, timedelta, timezone, tzinfo
from itertools import pairwise
from typing import Annotated

import msgspec
from msgspec.structs import replace

from quartet_weather.forecast.model import (
    DAY,
    HOUR,
    Forecast,
    Period,
    Reading,
    Sun,
    day_bounds,
    local_date,
    plausible,
)
from quartet_weather.net.cache import Entry
from quartet_weather.net.endpoints import Endpoint
from quartet_weather.net.upstream import Network, Upstream
from quartet_weather.places.place import Place, zone_named

CREDIT = "Data from MET Norway (CC BY 4.0)"
STEPS_NOTE = (
    "MET Norway gives no sunrise or sunset, and six-hour steps after the first days. "
    "A step that crosses midnight is divided between the two days."
)
DEFAULT_LIFETIME = 1800  # for a reply with no Expires header
KMH_PER_MS = 3.6
SKIES = {"clearsky": "clear sky", "fair": "mainly clear", "cloudy": "overcast"}

log = logging.getLogger(__name__)


class _Details(msgspec.Struct, frozen=True):
    air_temperature: Reading = None
    air_temperature_max: Reading = None
    air_temperature_min: Reading = None
    relative_humidity: Reading = None
    wind_speed: Reading = None
    wind_speed_of_gust: Reading = None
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

    def __init__(self, network: Network, endpoint: Endpoint) -> None:
        self._upstream = Upstream(network, self.name, endpoint)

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
    notes = [STEPS_NOTE]
    zone = zone_named(place.timezone)
    if zone is None:
        zone = timezone(timedelta(hours=round(place.longitude / 15)))
        notes.append(f"The time zone is unknown; {zone} is a guess from the longitude.")
    periods = []
    for step, following in pairwise(steps):  # the last step only closes the one before it
        next_temperature = following.data.instant.details.air_temperature
        periods += _cut_at_midnight(_period(step, following.time), next_temperature, zone)
    return Forecast(
        zone=zone,
        issued=periods[0].start,
        current=None,
        periods=periods,
        dates={local_date(period.start, zone): Sun() for period in periods},
        credit=CREDIT,
        notes=tuple(notes),
    )


def _period(step: _Step, until: datetime) -> Period:
    start, end = plausible(step.time.timestamp()), until.timestamp()
    if not 0 < end - start <= DAY:
        raise ValueError("its time steps are out of order")
    # The blocks of a step overlap. Only the one that reaches the next step may be counted.
    blocks = {float(HOUR): step.data.next_1_hours, 6 * HOUR: step.data.next_6_hours}
    ahead = blocks.get(end - start) or _Block()
    now = step.data.instant.details
    return Period(
        start,
        end,
        condition=_condition(ahead.summary.symbol_code),
        precipitation=ahead.details.precipitation_amount,
        precipitation_chance=ahead.details.probability_of_precipitation,
        gust=_kmh(now.wind_speed_of_gust),
        temperature=now.air_temperature,
        wind=_kmh(now.wind_speed),
        wind_direction=now.wind_from_direction,
        humidity=now.relative_humidity,
        high=ahead.details.air_temperature_max,
        low=ahead.details.air_temperature_min,
    )


def _cut_at_midnight(period: Period, next_temperature: Reading, zone: tzinfo) -> list[Period]:
    """One period for each local day that a step touches, each with its share of the rain."""
    _, day_end = day_bounds(local_date(period.start, zone), zone)
    cut = period.start + math.ceil((day_end - period.start) / HOUR) * HOUR
    if not period.start < cut < period.end:
        return [period]
    before, after = replace(period, end=cut), replace(period, start=cut)
    share = (cut - period.start) / (period.end - period.start)
    if period.precipitation is not None:
        before.precipitation = round(period.precipitation * share, 1)
        after.precipitation = period.precipitation - before.precipitation
    if period.temperature is not None and next_temperature is not None:
        after.temperature = period.temperature + share * (next_temperature - period.temperature)
    # The step's high and low have no time. They more likely lie in its longer part.
    shorter = before if share < 0.5 else after
    shorter.high = shorter.low = None
    return [before, after]


def _kmh(metres_per_second: Reading) -> float | None:
    return None if metres_per_second is None else metres_per_second * KMH_PER_MS


def _condition(symbol: str) -> str | None:
    """Put spaces into "lightrainshowers_day". Two of the codes have a doubled "s"."""
    name = symbol.partition("_")[0].replace("lightss", "lights")
    words = re.sub("(light|heavy|partly|rain|sleet|snow|showers|and)", r"\1 ", name)
    return SKIES.get(name, words.strip()) or None
