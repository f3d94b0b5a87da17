"""Made-up weather and air. The same hour at the same place always has the same readings."""

import math

Readings = dict[str, float | None]


def weather_at(hour: int, phase: float, zone: str) -> Readings:
    """Mild and showery. `hour` counts local hours, and `phase` makes places differ."""
    front = _front(hour, phase)
    rain = round(max(0, front - 0.55) * (4.5 + 3.5 * math.sin(hour * 2.4)), 1)
    cloud = min(3, max(0, round(2 + 3 * front)))
    daily_swing = (4 - 2 * front) * _afternoon(hour)  # cloud flattens it
    temperature = 13 + 3 * math.sin(hour / 50 + phase) + daily_swing
    wind = 14 + 10 * front
    return {
        "weather_code": 63 if rain >= 2.5 else 61 if rain else cloud,
        "temperature_2m": round(temperature, 1),
        "apparent_temperature": round(temperature - wind / 10, 1),
        "relative_humidity_2m": round(70 + 20 * front),
        "precipitation": rain,
        "precipitation_probability": min(100, max(0, round(110 * front))),
        "wind_speed_10m": round(wind, 1),
        "wind_gusts_10m": round(wind * (1.9 + 0.3 * _afternoon(hour)), 1),
        "wind_direction_10m": round(250 - 60 * front),
    }


def air_at(hour: int, phase: float, zone: str) -> Readings:
    """Ozone peaks in the afternoon, and a passing front washes out dust and pollen."""
    calm = 1 - _front(hour, phase)
    ozone, dust = 65 + 30 * _afternoon(hour), 4 + 6 * calm
    readings: Readings = {
        "ozone": round(ozone),
        "pm2_5": round(dust, 1),
        "pm10": round(1.6 * dust, 1),
        "grass_pollen": round(12 * calm, 1) if zone.startswith("Europe/") else None,
    }
    for index, per_ozone, per_dust in ("european_aqi", 0.4, 2), ("us_aqi", 0.45, 4.2):
        by_ozone, by_dust = round(ozone * per_ozone), round(dust * per_dust)
        readings[index] = max(by_ozone, by_dust)
        readings[f"{index}_ozone"], readings[f"{index}_pm2_5"] = by_ozone, by_dust
    return readings


def _front(hour: int, phase: float) -> float:
    """Two slow waves, from -1 for fine weather to 1 for a passing front."""
    return (math.sin(hour / 9 + phase) + math.sin(hour / 23 + 2 * phase)) / 2


def _afternoon(hour: int) -> float:
    """1 at 15:00 and -1 at 03:00."""
    return math.cos((hour - 15) / 24 * math.tau)
