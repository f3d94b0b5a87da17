"""Joins the place search, the providers and the reports. It is imported at the first call."""

import asyncio
import functools
from collections.abc import Callable

import httpx

from quartet_weather.alerts.nws import Alerts
from quartet_weather.demo import sample
from quartet_weather.errors import AmbiguousPlace, ServiceError, UnknownPlace, WeatherError
from quartet_weather.forecast import report
from quartet_weather.forecast.forecaster import Answer, Forecaster
from quartet_weather.forecast.model import Provider
from quartet_weather.places.geocoder import Geocoder
from quartet_weather.places.place import Place
from quartet_weather.providers.met_norway import MetNorway
from quartet_weather.providers.open_meteo import OpenMeteo
from quartet_weather.render.text import alerts_text, forecast_text
from quartet_weather.results import AlertsReport, ForecastReport, View
from quartet_weather.settings import Settings

Where = str | tuple[float, float] | None
"""A name, a latitude and longitude, or None for the default city."""
Chooser = Callable[[str, list[str]], str | None]
"""Puts a question and its options to the user. None is a refusal."""


class Weather:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._client = client = _http_client(settings)
        providers: list[Provider] = [OpenMeteo(client, settings.forecast_url, settings.api_key)]
        if settings.contact:
            providers.append(MetNorway(client, settings.metno_url, settings.contact))
        self._forecaster = Forecaster(providers)
        self._geocoder = Geocoder(client, settings.geocoding_url, settings.api_key)
        self._alerts = Alerts(client, settings.alerts_url, settings.contact)
        # Writing out 384 hours takes longer than all the rest of a call that needs no request.
        self._written = functools.lru_cache(32)(self._write)

    async def forecast(
        self, where: Where, view: View, choose: Chooser | None = None
    ) -> tuple[ForecastReport, str]:
        place, answer = await self.look_up(where, choose)
        return self._written(place, answer, view)

    async def alerts(self, where: Where, choose: Chooser | None = None) -> tuple[AlertsReport, str]:
        deadline = self._deadline()
        place = await self._locate(where, choose, deadline)
        result = await self._alerts.active(place, deadline)
        self._credit(result, place)
        return result, alerts_text(result)

    async def suggest(self, typed: str) -> list[str]:
        """Place names that complete `typed`. A failure only means no suggestions."""
        try:
            async with asyncio.timeout_at(self._deadline()):
                return await self._geocoder.suggest(typed)
        except (ServiceError, TimeoutError):
            return []

    async def look_up(self, where: Where, choose: Chooser | None) -> tuple[Place, Answer]:
        deadline = self._deadline()
        place = await self._locate(where, choose, deadline)
        return place, await self._forecaster.forecast(place, deadline)

    def report(self, place: Place, answer: Answer, view: View) -> ForecastReport:
        result = report.build(place, answer, view)
        self._credit(result, place)
        return result

    async def close(self) -> None:
        await self._client.aclose()

    def _deadline(self) -> float:
        return asyncio.get_running_loop().time() + self._settings.timeout

    async def _locate(self, where: Where, choose: Chooser | None, deadline: float) -> Place:
        if isinstance(where, tuple):
            return Place.at(*where)
        name = (where or "").strip() or self._settings.default_city
        if not name:
            raise WeatherError("Name a city. This server has no --default-city.")
        try:
            return await self._geocoder.locate(name, deadline)
        except AmbiguousPlace as error:
            if choose is None:
                raise
            choice = choose(f'Which place do you mean by "{name}"?', error.choices)
            if choice is None:
                raise WeatherError(f'The user did not choose a place for "{name}".') from None
        except UnknownPlace as error:
            if self._settings.demo:
                raise UnknownPlace(f"{error} The sample data has only {sample.NAMES}.") from None
            raise
        return await self._geocoder.locate(choice, deadline)

    def _write(self, place: Place, answer: Answer, view: View) -> tuple[ForecastReport, str]:
        result = self.report(place, answer, view)
        return result, forecast_text(result)

    def _credit(self, result: ForecastReport | AlertsReport, place: Place) -> None:
        if self._settings.demo:
            result.notes.insert(0, sample.NOTE)
            result.source = sample.CREDIT
            result.sample = True
        elif place.timezone:  # only a place from the geocoder has one
            result.source += "; place from GeoNames"


def _http_client(settings: Settings) -> httpx.AsyncClient:
    if settings.demo:
        return httpx.AsyncClient(transport=httpx.MockTransport(sample.respond))
    try:
        return httpx.AsyncClient(
            # A stalled connect is cut short, to leave time for another try.
            timeout=httpx.Timeout(settings.timeout, connect=3),
            # Left to itself, httpx loads the root certificates again for each proxy variable.
            verify=httpx.create_ssl_context(),
        )
    except (OSError, ValueError, httpx.InvalidURL) as error:
        # The error's own text may hold a proxy's password.
        raise WeatherError(
            f"Unusable network settings ({type(error).__name__}). Check that HTTPS_PROXY and "
            "ALL_PROXY, if set, are http:// or socks5:// URLs, and that SSL_CERT_FILE, if set, "
            "names a file of certificates."
        ) from None
