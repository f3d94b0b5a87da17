"""Days before today: which ones a view needs from the archive, and how they join the forecast."""

import dataclasses
import time
from datetime import date, timedelta, timezone
from typing import Protocol

from msgspec.structs import replace

from quartet_weather.errors import WeatherError
from quartet_weather.forecast.forecaster import Answer, Forecaster
from quartet_weather.forecast.model import Forecast, day_bounds, local_date, midnight
from quartet_weather.places.place import Place, zone_named
from quartet_weather.results import MAX_DAYS, View

FIRST_DAY = date(1940, 1, 1)
LATEST_ZONE = timezone(timedelta(hours=-12))  # a day that has ended there has ended everywhere


class Archive(Protocol):
    async def days(self, place: Place, first: date, last: date, deadline: float) -> Forecast:
        """The hours of those local days, and perhaps some more. Raises ServiceError."""


async def weather_in_view(
    place: Place, view: View, forecaster: Forecaster, archive: Archive, deadline: float
) -> Answer:
    """The forecast, the past, or the past followed by the forecast."""
    first = view.start_date
    if first is not None and first < FIRST_DAY:
        raise WeatherError(f"start_date can be {FIRST_DAY} at the earliest.")
    now = time.time()
    earliest_today = local_date(now, zone_named(place.timezone) or LATEST_ZONE)
    if first is not None and (earliest_today - first).days >= view.days:
        return await _past_alone(place, first, view.days, archive, now, deadline)

    # Only the forecast can tell which day it is at a point with an unknown time zone.
    answer = await forecaster.forecast(place, deadline)
    if first is None or first >= answer.today:
        if view.days > MAX_DAYS:
            raise WeatherError(f"days can be at most {MAX_DAYS}, unless start_date is in the past.")
        return answer
    if (answer.today - first).days >= view.days:
        return await _past_alone(place, first, view.days, archive, answer.now, deadline)
    past = await archive.days(place, first, answer.today - timedelta(1), deadline)
    return dataclasses.replace(answer, forecast=_joined(past, answer.forecast, answer.today))


async def _past_alone(
    place: Place, first: date, days: int, archive: Archive, now: float, deadline: float
) -> Answer:
    last = first + timedelta(days - 1)
    past = await archive.days(place, first, last, deadline)
    start, end = midnight(first, past.zone), day_bounds(last, past.zone)[1]
    return Answer(replace(past, periods=past.periods_between(start, end)), now - now % 60)


def _joined(past: Forecast, forecast: Forecast, today: date) -> Forecast:
    change = midnight(today, forecast.zone)
    earlier = [period for period in past.periods if period.start < change]
    later = [period for period in forecast.periods if period.start >= change]
    days_ahead = {day: sun for day, sun in forecast.dates.items() if day >= today}
    return replace(
        forecast,
        periods=earlier + later,
        dates=past.dates | days_ahead,
        credit="; ".join(dict.fromkeys([past.credit, forecast.credit])),
    )
