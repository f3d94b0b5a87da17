"""Hand-built replies of the services, with numbers that are easy to check."""

from datetime import UTC, date, datetime, timedelta

NOW = "2026-07-31T10:20+01:00"


def open_meteo(now="2026-07-31T10:15", zone="Europe/London", offset=3600, days=16):
    """Every hour's temperature is its label's hour. It rains 2.5 mm in the hour before 17:00."""
    dates = [str(date.fromisoformat(now[:10]) + timedelta(day)) for day in range(days)]
    return {
        "timezone": zone,
        "utc_offset_seconds": offset,
        "current": {
            "time": now,
            "temperature_2m": 20.0,
            "apparent_temperature": 19.0,
            "relative_humidity_2m": 55,
            "weather_code": 2,
            "wind_speed_10m": 16.1,
            "wind_direction_10m": 350,
        },
        "hourly": {
            "time": [f"{day}T{hour:02}:00" for day in dates for hour in range(24)],
            "temperature_2m": list(range(24)) * days,
            "precipitation": [2.5 * (hour == 17) for hour in range(24)] * days,
            "precipitation_probability": [80 * (hour == 17) for hour in range(24)] * days,
            "weather_code": [63 * (hour == 17) for hour in range(24)] * days,
            "snowfall": [0] * 24 * days,
            "wind_speed_10m": [10] * 24 * days,
        },
        "daily": {
            "time": dates,
            "weather_code": [63] * days,
            "temperature_2m_max": [23] * days,
            "temperature_2m_min": [0] * days,
            "precipitation_sum": [2.5] * days,
            "precipitation_probability_max": [80] * days,
            "wind_speed_10m_max": [32.2] * days,
            "uv_index_max": [4.5] * days,
            "sunrise": [f"{day}T05:22" for day in dates],
            "sunset": [f"{day}T20:50" for day in dates],
        },
    }


def met_norway(now, symbol="lightrainshowers_day"):
    """Rain of 1 mm an hour throughout: hourly steps for two days or so, then six-hour steps."""
    moment = datetime.fromtimestamp(now - now % 3600, UTC)
    steps = []
    while len(steps) < 80:
        data = {"instant": {"details": {"air_temperature": 12.0, "wind_speed": 5.0}}}
        hourly = len(steps) < 48 or moment.hour % 6
        for hours in (1, 6, 12) if hourly else (6, 12):
            details = {"precipitation_amount": hours}
            if hours == 6 and not hourly:
                details |= {"air_temperature_max": 15.0, "air_temperature_min": 9.0}
            data[f"next_{hours}_hours"] = {"summary": {"symbol_code": symbol}, "details": details}
        steps.append({"time": f"{moment:%Y-%m-%dT%H:%M:%SZ}", "data": data})
        moment += timedelta(hours=1 if hourly else 6)
    return {"properties": {"timeseries": steps}}


def alert(number=1, **changes):
    properties = {
        "id": f"urn:test:{number}",
        "event": "Flood Watch",
        "severity": "Moderate",
        "status": "Actual",
        "messageType": "Alert",
        "headline": "Flood Watch until Saturday",
        "onset": "2026-07-31T19:00:00+00:00",
        "expires": "2026-08-01T05:00:00-07:00",
        "ends": "2026-08-01T23:00:00-07:00",
        "areaDesc": "King County",
        "senderName": "NWS Test Office",
        "description": "* WHAT...Rivers may\nflood.\n\n* WHERE...Low ground.",
        "instruction": None,
    }
    return {"properties": properties | changes}
