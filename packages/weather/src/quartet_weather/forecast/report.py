"""From a provider's forecast to the result: the days asked for, local times, the user's units."""

from datetime import datetime, timedelta, tzinfo

from msgspec import Struct

from quartet_weather.errors import WeatherError
from quartet_weather.forecast.forecaster import Answer
from quartet_weather.forecast.model import HOUR, Day, Period, midnight
from quartet_weather.places.place import Place
from quartet_weather.results import DayReport, ForecastReport, HourReport, Units, View

COMPASS = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"]


class _Scale(Struct, frozen=True):
    factor: float = 1
    digits: int = 1
    offset: float = 0

    def __call__(self, value: float | None) -> float | None:
        # Adding zero turns -0.0 into 0.0.
        return None if value is None else round(value * self.factor + self.offset, self.digits) + 0

    def whole(self, value: float | None) -> int | None:
        return None if value is None else round(value * self.factor)


class _System(Struct, frozen=True):
    units: Units
    temperature: _Scale = _Scale()
    wind: _Scale = _Scale()
    rain: _Scale = _Scale()
    snow: _Scale = _Scale()


_AS_IS = _Scale()
_SYSTEMS = {
    "metric": _System(Units("°C", "km/h", "mm", "cm", "%")),
    "imperial": _System(
        Units("°F", "mph", "in", "in", "%"),
        temperature=_Scale(9 / 5, offset=32),
        wind=_Scale(1 / 1.609344),
        rain=_Scale(1 / 25.4, digits=3),  # 0.1 mm must not round to a dry hour
        snow=_Scale(1 / 2.54, digits=2),
    ),
}


def build(place: Place, answer: Answer, view: View) -> ForecastReport:
    forecast, system = answer.forecast, _SYSTEMS[view.units]
    zone = forecast.zone
    days = _days_in_view(answer, view)
    notes = [*answer.notes, *forecast.notes]
    if len(days) < view.days:
        notes.append(f"The forecast ends on {days[-1].date}.")
    hours = None
    if view.hourly:
        start, end = midnight(days[0].date, zone), midnight(days[-1].date + timedelta(1), zone)
        hours = [
            _hour(p, zone, system) for p in forecast.periods if start < p.end and p.start < end
        ]
        notes.append("An hourly row's condition and precipitation run from its time to the next.")
    now = _present(answer)
    direction = now.wind_direction
    return ForecastReport(
        place=place.label,
        latitude=place.latitude,
        longitude=place.longitude,
        timezone=str(zone),
        time=local_time(now.start, zone),
        temperature=system.temperature(now.temperature),
        feels_like=system.temperature(now.feels_like),
        condition=now.condition,
        humidity_percent=_AS_IS.whole(now.humidity),
        wind=system.wind.whole(now.wind),
        wind_from=None if direction is None else COMPASS[round(direction / 45) % 8],
        units=system.units,
        days=[_day(day, zone, system) for day in days],
        hours=hours,
        notes=[*notes, "A day's condition is its worst. A missing value is unknown, not zero."],
        stale_minutes=answer.stale_minutes,
        source=forecast.credit,
    )


def local_time(moment: float, zone: tzinfo) -> str:
    return datetime.fromtimestamp(moment, zone).isoformat(timespec="minutes")


def _days_in_view(answer: Answer, view: View) -> list[Day]:
    today = datetime.fromtimestamp(answer.now, answer.forecast.zone).date()
    ahead = [day for day in answer.forecast.days if day.date >= today]
    if not ahead:
        raise WeatherError(f"The forecast that was sent ends before today, {today}.")
    first = view.start_date or today
    if not today <= first <= ahead[-1].date:
        raise WeatherError(f"start_date must be from {today} (today there) to {ahead[-1].date}.")
    return [day for day in ahead if day.date >= first][: view.days]


def _present(answer: Answer) -> Period:
    """The current conditions while they are recent; after that, the forecast for this hour."""
    forecast, now = answer.forecast, answer.now
    if forecast.current and now < forecast.current.end:
        return forecast.current
    covering = (period for period in forecast.periods if period.start - HOUR <= now < period.end)
    return next(covering, Period(now, now))


def _day(day: Day, zone: tzinfo, system: _System) -> DayReport:
    return DayReport(
        date=day.date.isoformat(),
        condition=day.condition,
        high=system.temperature(day.high),
        low=system.temperature(day.low),
        precipitation=system.rain(day.precipitation),
        precipitation_chance=_AS_IS.whole(day.precipitation_chance),
        snow=system.snow(day.snow),
        wind_max=system.wind.whole(day.wind_max),
        uv_index=_AS_IS(day.uv_index),
        sunrise=None if day.sunrise is None else local_time(day.sunrise, zone),
        sunset=None if day.sunset is None else local_time(day.sunset, zone),
        note=day.note,
    )


def _hour(period: Period, zone: tzinfo, system: _System) -> HourReport:
    span = round((period.end - period.start) / HOUR)
    return HourReport(
        time=local_time(period.start, zone),
        span_hours=span if span > 1 else None,
        condition=period.condition,
        temperature=system.temperature(period.temperature),
        precipitation=system.rain(period.precipitation),
        precipitation_chance=_AS_IS.whole(period.precipitation_chance),
        wind=system.wind.whole(period.wind),
    )
