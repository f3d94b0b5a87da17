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
            "wind_gusts_10m": 30.0,
            "wind_direction_10m": 350,
        },
        "hourly": {
            "time": [f"{day}T{hour:02}:00" for day in dates for hour in range(24)],
            "temperature_2m": list(range(24)) * days,
            "precipitation": [2.5 * (hour == 17) for hour in range(24)] * days,
            "precipitation_probability": [80 * (hour == 17) for hour in range(24)] * days,
            "weather_code": [63 * (hour == 17) for hour in range(24)] * days,
            "snowfall": [0] * 24 * days,
            "apparent_temperature": list(range(-2, 22)) * days,
            "wind_speed_10m": [32.2 if hour == 15 else 10 for hour in range(24)] * days,
            "wind_direction_10m": [225 if hour == 15 else 90 for hour in range(24)] * days,
            "wind_gusts_10m": [60 if hour == 17 else 20 for hour in range(24)] * days,
        },
        "daily": {
            "time": dates,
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


def canadian_alert(number=1, **changes):
    properties = {
        "alert_name_en": "rainfall warning",
        "risk_colour_en": "orange",
        "status_en": "continued",
        "validity_datetime": "2026-07-31T19:00:00.000Z",
        "expiration_datetime": "2026-08-01T01:00:00.000Z",
        "event_end_datetime": "2026-08-02T06:00:00.000Z",
        "feature_name_en": "City of Toronto",
        "alert_text_en": "Rivers may flood.",
    }
    return {"id": f"ca-{number}", "properties": properties | changes}


def german_alert(number=1, **changes):
    return {
        "alert_id": f"de-{number}",
        "status": "actual",
        "severity": "severe",
        "event_en": "heavy rain",
        "headline_en": "Official warning of heavy rain",
        "onset": "2026-07-31T19:00:00+00:00",
        "expires": "2026-08-02T06:00:00+00:00",
        "description_en": "Rivers may flood.",
        "instruction_en": None,
    } | changes


def norwegian_alert(number=1, **changes):
    properties = {
        "id": f"no-{number}",
        "event": "rain",
        "eventAwarenessName": "Heavy rain",
        "status": "Actual",
        "type": "Update",
        "severity": "Severe",
        "area": "Troms",
        "description": "Rivers may flood.",
    }
    interval = ["2026-07-31T19:00:00+00:00", "2026-08-02T06:00:00+00:00"]
    return {"properties": properties | changes, "when": {"interval": interval}}


def two_alerts(setting, **changes):
    """The reply of the service that a setting names. The changes apply to its second alert."""
    key, build = {
        "alerts_url": ("features", alert),
        "canada_alerts_url": ("features", canadian_alert),
        "germany_alerts_url": ("alerts", german_alert),
        "norway_alerts_url": ("features", norwegian_alert),
    }[setting]
    return {key: [build(1), build(2, **changes)]}


def photon_hit(latitude, longitude, tag="tourism=attraction", **properties):
    key, _, value = tag.partition("=")
    return {
        "geometry": {"type": "Point", "coordinates": [longitude, latitude]},
        "properties": {"type": "house", "osm_key": key, "osm_value": value} | properties,
    }
