"""Answers `weather_chart`: draws off the event loop, and keeps the latest pictures."""

import asyncio
import functools
from concurrent.futures import ThreadPoolExecutor

import msgspec

from quartet_weather.forecast.forecaster import Answer
from quartet_weather.places.place import Place
from quartet_weather.render import chart
from quartet_weather.render.text import forecast_text
from quartet_weather.results import ForecastReport, View
from quartet_weather.service import Chooser, Weather, Where

# One thread, because charts share their fonts.
_painter = ThreadPoolExecutor(max_workers=1)


class ChartService:
    def __init__(self, weather: Weather) -> None:
        self._weather = weather
        self._drawn = functools.lru_cache(16)(self._draw)

    async def chart(
        self, where: Where, view: View, choose: Chooser | None
    ) -> tuple[ForecastReport, str, bytes]:
        """The daily forecast, its text, and a PNG of its hours."""
        place, answer = await self._weather.look_up(where, choose)
        return await asyncio.wrap_future(_painter.submit(self._drawn, place, answer, view))

    def _draw(self, place: Place, answer: Answer, view: View) -> tuple[ForecastReport, str, bytes]:
        by_day = self._weather.report(place, answer, view)
        by_hour = self._weather.report(place, answer, msgspec.structs.replace(view, hourly=True))
        return by_day, forecast_text(by_day), chart.draw(by_hour, answer.forecast.zone)
