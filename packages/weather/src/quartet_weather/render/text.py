"""Results as readable text. Some hosts show a model only this, so it leaves nothing out."""

import functools
from datetime import date

from quartet_weather.results import AlertsReport, DayReport, ForecastReport, HourReport, Units

MISSING = "missing"
WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]  # strftime's follow the locale


def forecast_text(report: ForecastReport) -> str:
    units = report.units
    now = [f"{_amount(report.temperature, units.temperature)}, {report.condition or MISSING}"]
    if report.feels_like is not None:
        now.append(f"feels like {_amount(report.feels_like, units.temperature)}")
    if report.humidity_percent is not None:
        now.append(f"humidity {report.humidity_percent}%")
    origin = f" from {report.wind_from}" if report.wind_from else ""
    now.append(f"wind {_amount(report.wind, units.wind)}{origin}")
    lines = [
        f"Weather for {report.place} (local time, {report.timezone})",
        *report.notes,
        "",
        f"Now ({_day_name(report.time)} {report.time[11:16]}): {', '.join(now)}",
        *(_day_line(day, units) for day in report.days),
    ]
    if report.hours is not None:
        lines += _hour_table(report.hours, units)
    return "\n".join([*lines, "", report.source])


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


def _day_line(day: DayReport, units: Units) -> str:
    rain = _amount(day.precipitation, units.precipitation)
    chance = MISSING if day.precipitation_chance is None else f"{day.precipitation_chance}%"
    parts = [
        day.condition or f"condition {MISSING}",
        f"high {_amount(day.high, units.temperature)}",
        f"low {_amount(day.low, units.temperature)}",
        f"precipitation {rain} (chance {chance})",
        day.snow is not None and f"snow {_amount(day.snow, units.snow)}",
        f"max wind {_amount(day.wind_max, units.wind)}",
        f"UV {_number(day.uv_index)}",
        day.sunrise and day.sunset and f"sun {day.sunrise[11:16]}-{day.sunset[11:16]}",
        day.note,
    ]
    return f"{_day_name(day.date)}: {', '.join(part for part in parts if part)}"


def _hour_table(hours: list[HourReport], units: Units) -> list[str]:
    columns = [units.temperature, f"precipitation {units.precipitation}", "chance %"]
    lines = ["", f"By hour: time | {' | '.join(columns)} | wind {units.wind} | condition"]
    heading = None
    for hour in hours:
        day, offset = hour.time[:10], hour.time[16:]
        if heading != (day, offset):  # a clock change gets a heading too: an hour may repeat
            heading = day, offset
            lines.append(f"{_day_name(day)} (UTC{offset})")
        span = f" for {hour.span_hours} h" if hour.span_hours else ""
        values = [hour.temperature, hour.precipitation, hour.precipitation_chance, hour.wind]
        cells = [hour.time[11:16] + span, *map(_number, values), hour.condition or MISSING]
        lines.append(" | ".join(cells))
    return lines


def _day_name(iso: str) -> str:
    return f"{WEEKDAYS[date.fromisoformat(iso[:10]).weekday()]} {iso[:10]}"


@functools.lru_cache(1024)  # a table of hours has 1,500 numbers, most of them repeats
def _number(value: float | None) -> str:
    return MISSING if value is None else f"{value:g}"


def _amount(value: float | None, unit: str) -> str:
    return MISSING if value is None else f"{value:g} {unit}"
