"""Open-Meteo's forecast of air quality and pollen, requested and read."""

import time
from typing import Annotated

import msgspec

from quartet_weather.air.model import PLANTS, POLLUTANTS, AirForecast, AirHour
from quartet_weather.air.scales import EUROPEAN, US
from quartet_weather.errors import ServiceError
from quartet_weather.forecast.model import HOUR
from quartet_weather.net.cache import Cache, Entry
from quartet_weather.net.endpoints import Endpoint
from quartet_weather.net.upstream import Network, Upstream
from quartet_weather.places.place import Place
from quartet_weather.providers.open_meteo_format import LabelledReply, column, point_query
from quartet_weather.results import MAX_AIR_DAYS

CREDIT = "Air data by Open-Meteo.com and the Copernicus Atmosphere Monitoring Service (CC BY 4.0)"
CACHED_PLACES = 64

_INDEXES = [
    name
    for scale in (EUROPEAN, US)
    for name in (scale.variable, *(f"{scale.variable}_{pollutant}" for pollutant in POLLUTANTS))
]
_NOW = [*_INDEXES, *POLLUTANTS]
_BY_HOUR = [*_INDEXES, *(f"{plant}_pollen" for plant in PLANTS)]
_QUERY = {
    "current": ",".join(_NOW),
    "hourly": ",".join(_BY_HOUR),
    "forecast_days": str(MAX_AIR_DAYS),
}
_Amount = Annotated[float, msgspec.Meta(ge=-1000, le=1_000_000)] | None


class _Reply(LabelledReply):
    """Each section has "time" and a key for each variable. The two differ in type."""

    current: dict[str, object]
    hourly: dict[str, object]


class OpenMeteoAir:
    def __init__(self, network: Network, endpoint: Endpoint) -> None:
        self._upstream = Upstream(network, "Open-Meteo's air quality service", endpoint)
        self._cache = Cache(self._fetch, CACHED_PLACES)

    async def forecast(self, place: Place, deadline: float) -> AirForecast:
        try:
            async with self._upstream.until(deadline):
                return (await self._cache.get(place)).value
        except ServiceError as error:
            raise ServiceError(f"The air quality of {place.label} is unknown. {error}") from None

    async def _fetch(self, place: Place, previous: object) -> Entry[AirForecast]:
        reply = await self._upstream.get(point_query(place) | _QUERY)
        return Entry.lasting(HOUR - time.time() % HOUR, self._upstream.read(reply, parse))


def parse(body: bytes) -> AirForecast:
    reply = msgspec.json.decode(body, type=_Reply)
    now = AirHour(
        reply.moment(msgspec.convert(reply.current.get("time"), str)),
        msgspec.convert({name: reply.current.get(name) for name in _NOW}, dict[str, _Amount]),
    )
    starts = reply.hour_starts(msgspec.convert(reply.hourly.get("time"), list[str]))
    columns = msgspec.convert([reply.hourly.get(n, []) for n in _BY_HOUR], list[list[_Amount]])
    hours = [
        AirHour(start, dict(zip(_BY_HOUR, values, strict=True)))
        for start, *values in zip(starts, *map(column, columns), strict=False)
    ]
    return AirForecast(reply.zone, now, hours, CREDIT)
