"""Results as readable text. Some hosts show a model only this, so it leaves nothing out."""

import functools
from datetime import date
from itertools import groupby

from quartet_weather.results import (
    AirReading,
    AirReport,
    AlertsReport,
    DayReport,
    ForecastReport,
    HourReport,
    Units,
)

MISSING = "missing"
WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]  # strftime's follow the locale


def forecast_text(report: ForecastReport) -> str:
    today = report.time[:10]
    lines = [f"Weather for {report.place} (local time, {report.timezone})", *report.notes, ""]
    if report.days[-1].date >= today:
        lines.append(_now_line(report))
    lines += [_day_line(day, report.units, is_past=day.date < today) for day in report.days]
    if report.hours is not None:
        lines += _hour_table(report.hours, report.units)
    return "\n".join([*lines, "", report.source])


def _now_line(report: ForecastReport) -> str:
    units = report.units
    parts = [_amount(report.temperature, units.temperature), report.condition or MISSING]
    if report.feels_like is not None:
        parts.append(f"feels like {_amount(report.feels_like, units.temperature)}")
    if report.humidity_percent is not None:
        parts.append(f"humidity {report.humidity_percent}%")
    parts.append(_wind(report.wind, report.wind_from, report.gust, units))
    return f"Now ({_day_name(report.time)} {report.time[11:16]}): {', '.join(parts)}"


def _day_line(day: DayReport, units: Units, is_past: bool) -> str:
    """A past day has no chance of rain and no UV index, so they are not called missing."""
    rain = f"precipitation {MISSING}"
    if day.precipitation is not None:
        rain = _amount(day.precipitation, units.precipitation)
    chance = f"chance {MISSING}"
    if day.precipitation_chance is not None:
        chance = f"{day.precipitation_chance}%"
    parts = [
        day.condition or f"condition {MISSING}",
        f"{_cell(day.low)} to {_cell(day.high)} {units.temperature}",
        rain if is_past else f"{rain} ({chance})",
    ]
    if day.snow is not None:
        parts.append(f"snow {_amount(day.snow, units.snow)}")
    parts.append(_wind(day.wind_max, day.wind_from, day.gust_max, units))
    if not is_past:
        parts.append(f"UV {_cell(day.uv_index)}")
    if day.sunrise and day.sunset:
        parts.append(f"sun {day.sunrise[11:16]}-{day.sunset[11:16]}")
    note = f" ({day.note})" if day.note else ""
    return f"{_day_name(day.date)}: {', '.join(parts)}{note}"


def _wind(speed: int | None, origin: str | None, gust: int | None, units: Units) -> str:
    name = f"{origin} wind" if origin else "wind"
    if gust is None:
        return f"{name} {_amount(speed, units.wind)} (gusts {MISSING})"
    return f"{name} {_cell(speed)} gusts {gust} {units.wind}"


def _hour_table(hours: list[HourReport], units: Units) -> list[str]:
    """Commas with no spaces, because a space beside a number is one more token."""
    lines = [
        "",
        f"By hour: time,{units.temperature},feels like,precipitation {units.precipitation},"
        f"chance %,wind {units.wind},gust,from,condition",
    ]
    # A clock change gets a heading too, because an hour may repeat.
    for (day, offset), rows in groupby(hours, key=lambda hour: (hour.time[:10], hour.time[16:])):
        lines.append(f"{_day_name(day)} (UTC{offset})")
        lines += map(_hour_line, rows)
    return lines


def _hour_line(hour: HourReport) -> str:
    cells = (
        hour.temperature,
        hour.feels_like,
        hour.precipitation,
        hour.precipitation_chance,
        hour.wind,
        hour.gust,
        hour.wind_from,
        hour.condition,
    )
    time = hour.time[11:16]
    if hour.span_hours:
        time += f" for {hour.span_hours} h"
    if hour.low is not None or hour.high is not None:
        time += f" (low {_cell(hour.low)} high {_cell(hour.high)})"
    return f"{time},{','.join(map(_cell, cells))}"


def air_text(report: AirReport) -> str:
    now = report.now
    lines = [f"Air in {report.place} (local time, {report.timezone})", *report.notes, ""]
    lines.append(f"Now ({_day_name(now.time)} {now.time[11:16]}): {report.scale} {_air(now)}")
    for day in report.days:
        worst_hour = "" if day.index is None else f" at {day.time[11:16]}"
        lines.append(f"{_day_name(day.time)}{worst_hour}: {_air(day)}")
    return "\n".join([*lines, "", report.source])


def _air(reading: AirReading) -> str:
    index = MISSING if reading.index is None else f"{reading.index} ({reading.band})"
    parts = [f"{index}, set by {reading.main_pollutant}" if reading.main_pollutant else index]
    if reading.pollutants:
        parts.append(_listed(reading.pollutants))
    if reading.pollen:
        parts.append(f"pollen: {_listed(reading.pollen)}")
    if reading.note:
        parts.append(reading.note)
    return "; ".join(parts)


def _listed(amounts: dict[str, float]) -> str:
    return ", ".join(f"{name} {amount}" for name, amount in amounts.items())


def alerts_text(report: AlertsReport) -> str:
    lines = [report.summary, *report.notes]
    for alert in report.alerts or []:
        fields = {
            "Starts": alert.starts,
            "Ends": alert.ends or "not stated",
            "Area": alert.area,
            "From": alert.sender,
            "Details": alert.description,
            "What to do": alert.instruction,
        }
        lines += ["", f"{alert.event} (severity: {alert.severity})"]
        lines += [alert.headline] if alert.headline else []
        lines += [f"{name}: {value}" for name, value in fields.items() if value]
    return "\n".join([*lines, "", report.source])


def _day_name(iso: str) -> str:
    return f"{WEEKDAYS[date.fromisoformat(iso[:10]).weekday()]} {iso[:10]}"


@functools.lru_cache(2048)  # a table of hours has 3,000 cells, most of them repeats
def _cell(value: float | str | None) -> str:
    return MISSING if value is None else str(value)


def _amount(value: float | None, unit: str) -> str:
    return MISSING if value is None else f"{value} {unit}"
