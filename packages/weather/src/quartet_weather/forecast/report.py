"""From a provider's forecast to the result: the days asked for, local times, the user's units."""

from datetime import date, tzinfo

from quartet_weather.errors import WeatherError
from quartet_weather.forecast.days import Day, build_day
from quartet_weather.forecast.forecaster import Answer
from quartet_weather.forecast.model import HOUR, Period, local_time
from quartet_weather.forecast.units import SYSTEMS, System, compass, one_decimal, whole
from quartet_weather.places.place import Place
from quartet_weather.results import DayReport, ForecastReport, HourReport, View

WET_DAY_MM = 1  # the usual threshold in climate records
DAYS_NOTE = "A day shows its worst condition and wind. Missing means unknown, not zero."
HOURS_NOTE = "An hourly row's condition, precipitation and gust run from its time to the next."


def build(place: Place, answer: Answer, view: View) -> ForecastReport:
    forecast, system = answer.forecast, SYSTEMS[view.units]
    zone = forecast.zone
    days = [build_day(forecast, day) for day in _dates_in_view(answer, view)]
    notes = [*answer.notes, *forecast.notes]
    if past_days := [day for day in days if day.date < answer.today]:
        notes += _past_notes(past_days, system)
    if len(days) < view.days:
        notes.append(f"The forecast ends on {days[-1].date}.")
    hours = None
    if view.hourly:
        hours = [_hour(period, zone, system) for day in days for period in day.periods]
        notes.append(HOURS_NOTE)
    now = _present(answer)
    return ForecastReport(
        place=place.label,
        latitude=place.latitude,
        longitude=place.longitude,
        timezone=str(zone),
        time=local_time(now.start, zone),
        temperature=system.temperature(now.temperature),
        feels_like=system.temperature(now.feels_like),
        condition=now.condition,
        humidity_percent=whole(now.humidity),
        wind=system.wind(now.wind),
        gust=system.wind(now.gust),
        wind_from=compass(now.wind_direction),
        units=system.units,
        days=[_day(day, zone, system) for day in days],
        hours=hours,
        notes=[*notes, DAYS_NOTE],
        stale_minutes=answer.stale_minutes,
        source=forecast.credit,
    )


def _dates_in_view(answer: Answer, view: View) -> list[date]:
    first = view.start_date or answer.today
    dates = [day for day in answer.forecast.dates if day >= first]
    if dates:
        return dates[: view.days]
    last = max(answer.forecast.dates)
    if last < answer.today:
        raise WeatherError(f"The forecast that was sent ends before today, {answer.today}.")
    raise WeatherError(f"start_date can be {last} at the latest. Today is {answer.today} there.")


def _present(answer: Answer) -> Period:
    """The current conditions while they are recent; after that, the forecast for this hour."""
    forecast, now = answer.forecast, answer.now
    if forecast.current and now < forecast.current.end:
        return forecast.current
    covering = (period for period in forecast.periods if period.start - HOUR <= now < period.end)
    return next(covering, Period(now, now))


def _past_notes(days: list[Day], system: System) -> list[str]:
    """The label of past days and, because models add long columns badly, their totals."""
    notes = [f"PAST WEATHER up to {days[-1].date} is modelled, not measured at a station."]
    highs = [day.high for day in days if day.high is not None]
    lows = [day.low for day in days if day.low is not None]
    rain = [day.precipitation for day in days if day.precipitation is not None]
    all_known = len(highs) == len(lows) == len(rain) == len(days)
    if all_known and len(days) > 1:
        degrees, depth = system.units.temperature, system.units.precipitation
        wet_days = sum(round(total, 1) >= WET_DAY_MM for total in rain)
        notes.append(
            f"Over the {len(days)} past days: "
            f"mean high {system.temperature(_mean(highs))} {degrees}, "
            f"mean low {system.temperature(_mean(lows))} {degrees}, "
            f"total precipitation {system.rain(sum(rain))} {depth}, "
            f"wet days {wet_days} (at least {system.rain(WET_DAY_MM)} {depth})."
        )
    return notes


def _mean(values: list[float]) -> float:
    return sum(values) / len(values)


def _day(day: Day, zone: tzinfo, system: System) -> DayReport:
    sun = day.sun
    return DayReport(
        date=day.date.isoformat(),
        condition=day.condition,
        high=system.temperature(day.high),
        low=system.temperature(day.low),
        precipitation=system.rain(day.precipitation),
        precipitation_chance=whole(day.precipitation_chance),
        snow=system.snow(day.snow),
        wind_max=system.wind(day.wind_max),
        wind_from=compass(day.wind_direction),
        gust_max=system.wind(day.gust_max),
        uv_index=one_decimal(sun.uv_index),
        sunrise=None if sun.rises is None else local_time(sun.rises, zone),
        sunset=None if sun.sets is None else local_time(sun.sets, zone),
        note="; ".join(day.notes) or None,
    )


def _hour(period: Period, zone: tzinfo, system: System) -> HourReport:
    hour = HourReport(
        time=local_time(period.start, zone),
        condition=period.condition,
        temperature=system.temperature(period.temperature),
        feels_like=system.whole_degrees(period.feels_like),
        precipitation=system.rain(period.precipitation),
        precipitation_chance=whole(period.precipitation_chance),
        wind=system.wind(period.wind),
        gust=system.wind(period.gust),
        wind_from=compass(period.wind_direction),
    )
    if period.end - period.start > HOUR:
        hour.span_hours = period.hours
        hour.high = system.temperature(period.high)
        hour.low = system.temperature(period.low)
    return hour
