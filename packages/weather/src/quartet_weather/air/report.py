"""From a forecast of the air to the result: the air now, and the worst hour of each local day."""

from datetime import date, timedelta, tzinfo

from quartet_weather.air.model import PLANTS, POLLUTANTS, AirForecast, AirHour
from quartet_weather.air.scales import EUROPEAN, US, Scale, scale_for
from quartet_weather.forecast.model import HOUR, day_bounds, local_date, local_time, midnight
from quartet_weather.forecast.units import one_decimal
from quartet_weather.places.place import Place
from quartet_weather.results import AirReading, AirReport

DAYS_NOTE = "Modelled, not measured. Pollutants are in µg/m³. Each day shows its worst hour."


def build(place: Place, forecast: AirForecast, days: int) -> AirReport:
    zone = forecast.zone
    scale = scale_for(str(zone))
    now = _reading(forecast.now, scale, zone)
    amounts = {name: forecast.now.values[pollutant] for pollutant, name in POLLUTANTS.items()}
    now.pollutants = _known(amounts) or None
    today = local_date(forecast.now.start, zone)
    readings = [_day(forecast, today + timedelta(n), scale) for n in range(days)]
    notes = [DAYS_NOTE, _pollen_note(readings, scale)]
    if scale is US and place.country_code != "US":
        notes.append("Outside the US, the local authorities may use another index.")
    return AirReport(
        place=place.label,
        timezone=str(zone),
        scale=scale.name,
        now=now,
        days=readings,
        notes=notes,
        source=forecast.credit,
    )


def _reading(hour: AirHour, scale: Scale, zone: tzinfo) -> AirReading:
    reading = AirReading(time=local_time(hour.start, zone))
    index = hour.values[scale.variable]
    if index is None:
        return reading
    reading.index = round(index)
    reading.band = scale.band(reading.index)
    # An index is the highest of its pollutants' own indexes.
    for pollutant, name in POLLUTANTS.items():
        if hour.values[f"{scale.variable}_{pollutant}"] == index:
            reading.main_pollutant = name
            break
    return reading


def _day(forecast: AirForecast, day: date, scale: Scale) -> AirReading:
    start, end = day_bounds(day, forecast.zone)
    hours = [hour for hour in forecast.hours if start <= hour.start < end]
    rated = [hour for hour in hours if hour.values[scale.variable] is not None]
    if rated:
        worst = max(rated, key=lambda hour: hour.values[scale.variable] or 0)
        reading = _reading(worst, scale, forecast.zone)
    else:
        reading = AirReading(time=local_time(midnight(day, forecast.zone), forecast.zone))
    reading.pollen = _known({plant: _peak(hours, f"{plant}_pollen") for plant in PLANTS}) or None
    missing_hours = round((end - start) / HOUR) - len(rated)
    if missing_hours > 0:
        reading.note = f"{missing_hours} h missing"
    return reading


def _peak(hours: list[AirHour], variable: str) -> float | None:
    values = [hour.values[variable] for hour in hours]
    return max((value for value in values if value is not None), default=None)


def _known(amounts: dict[str, float | None]) -> dict[str, float]:
    rounded = {name: one_decimal(amount) for name, amount in amounts.items()}
    return {name: amount for name, amount in rounded.items() if amount is not None}


def _pollen_note(days: list[AirReading], scale: Scale) -> str:
    if any(day.pollen for day in days):
        return "Pollen is the day's peak in grains/m³. A plant that is not listed has no forecast."
    if scale is EUROPEAN:
        return "Pollen is not covered here at this time. That does not mean that there is none."
    return "Pollen is not covered outside Europe. That does not mean that there is none."
