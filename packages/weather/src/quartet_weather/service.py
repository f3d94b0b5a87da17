"""Joins the place search, the providers and the reports. It is imported at the first call."""

import asyncio
import functools
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from msgspec.structs import replace

from quartet_mcp.kit.outbound import Outbound
from quartet_weather.air import report as air_report
from quartet_weather.alerts.active import Alerts
from quartet_weather.demo import sample
from quartet_weather.errors import AmbiguousPlace, ServiceError, UnknownPlace, WeatherError
from quartet_weather.forecast import report as forecast_report
from quartet_weather.forecast.forecaster import Answer, Forecaster
from quartet_weather.forecast.model import Provider
from quartet_weather.forecast.past import weather_in_view
from quartet_weather.net.endpoints import endpoint
from quartet_weather.net.upstream import Network
from quartet_weather.places.geocoder import Geocoder
from quartet_weather.places.place import Place
from quartet_weather.providers.met_norway import MetNorway
from quartet_weather.providers.open_meteo import OpenMeteo, OpenMeteoArchive
from quartet_weather.providers.open_meteo_air import OpenMeteoAir
from quartet_weather.render.text import air_text, alerts_text, forecast_text
from quartet_weather.results import AirReport, AlertsReport, ForecastReport, View
from quartet_weather.settings import Settings

Where = str | tuple[float, float] | None
"""A name, a latitude and longitude, or None for the default city."""
Chooser = Callable[[str, list[str]], str | None]
"""Puts a question and its options to the user. None is a refusal."""


class Shown(NamedTuple):
    report: ForecastReport
    text: str
    city: str  # the name that found the place, and so finds it again


class Chart(NamedTuple):
    by_day: Shown
    by_hour: ForecastReport
    png: bytes


class Weather:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        network: Network = sample.SampleNetwork() if settings.demo else Outbound()
        self._network = network
        providers: list[Provider] = [OpenMeteo(network, endpoint(settings, "forecast_url"))]
        if settings.contact:
            providers.append(MetNorway(network, endpoint(settings, "metno_url")))
        self._forecaster = Forecaster(providers)
        self._archive = OpenMeteoArchive(network, endpoint(settings, "archive_url"))
        self._air = OpenMeteoAir(network, endpoint(settings, "air_url"))
        self._geocoder = Geocoder(network, settings)
        self._alerts = Alerts(network, settings)
        self._painter = ThreadPoolExecutor(max_workers=1)  # one, because charts share their fonts
        # Writing out 384 hours, or drawing them, takes longer than all the rest of a repeated call.
        self._written = functools.lru_cache(32)(self._write)
        self._drawn = functools.lru_cache(16)(self._draw)

    async def forecast(self, where: Where, view: View, choose: Chooser | None = None) -> Shown:
        city, place, answer = await self._look_up(where, view, choose)
        return Shown(*self._written(place, answer, view), city)

    async def chart(self, where: Where, view: View, choose: Chooser | None) -> Chart:
        city, place, answer = await self._look_up(where, view, choose)
        drawing = self._painter.submit(self._drawn, place, answer, replace(view, hourly=True))
        by_hour, png = await asyncio.wrap_future(drawing)
        return Chart(Shown(*self._written(place, answer, view), city), by_hour, png)

    async def air(self, where: Where, days: int, choose: Chooser | None) -> tuple[AirReport, str]:
        deadline = self._deadline()
        _, place = await self._locate(where, choose, deadline)
        report = air_report.build(place, await self._air.forecast(place, deadline), days)
        self._credit(report, place)
        return report, air_text(report)

    async def alerts(self, where: Where, choose: Chooser | None) -> tuple[AlertsReport, str]:
        deadline = self._deadline()
        _, place = await self._locate(where, choose, deadline)
        report = await self._alerts.active(place, deadline)
        self._credit(report, place)
        return report, alerts_text(report)

    async def suggest(self, typed: str) -> list[str]:
        """Place names that complete `typed`. A failure only means no suggestions."""
        try:
            async with asyncio.timeout_at(self._deadline()):
                return await self._geocoder.suggest(typed)
        except (ServiceError, TimeoutError):
            return []

    async def close(self) -> None:
        self._painter.shutdown(wait=False, cancel_futures=True)
        await self._network.close()

    def _deadline(self) -> float:
        return asyncio.get_running_loop().time() + self._settings.timeout

    async def _look_up(
        self, where: Where, view: View, choose: Chooser | None
    ) -> tuple[str, Place, Answer]:
        deadline = self._deadline()
        city, place = await self._locate(where, choose, deadline)
        answer = await weather_in_view(place, view, self._forecaster, self._archive, deadline)
        return city, place, answer

    async def _locate(
        self, where: Where, choose: Chooser | None, deadline: float
    ) -> tuple[str, Place]:
        """The place, and the name that found it."""
        if isinstance(where, tuple):
            place = Place.at(*where)
            return place.label, place
        name = (where or "").strip() or self._settings.default_city
        if not name:
            raise WeatherError("Name a city. This server has no --default-city.")
        try:
            return name, await self._geocoder.locate(name, deadline)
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
        return choice, await self._geocoder.locate(choice, deadline)

    def _write(self, place: Place, answer: Answer, view: View) -> tuple[ForecastReport, str]:
        report = self._report(place, answer, view)
        return report, forecast_text(report)

    def _draw(self, place: Place, answer: Answer, view: View) -> tuple[ForecastReport, bytes]:
        from quartet_weather.render import chart  # Pillow is slow to import

        report = self._report(place, answer, view)
        return report, chart.draw(report, answer.forecast.zone)

    def _report(self, place: Place, answer: Answer, view: View) -> ForecastReport:
        report = forecast_report.build(place, answer, view)
        self._credit(report, place)
        return report

    def _credit(self, report: ForecastReport | AirReport | AlertsReport, place: Place) -> None:
        if self._settings.demo:
            report.notes.insert(0, sample.NOTE)
            report.source = sample.CREDIT
            report.sample = True
        elif place.credit:
            report.source += f"; place from {place.credit}"
