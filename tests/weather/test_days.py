"""A day is built from its own local hours."""

import random
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from stand_ins.weather.replies import met_norway, open_meteo
from stand_ins.weather.server import Reply

# The day before a clock change each way, and offsets with half and three quarters of an hour.
STARTS = [
    ("Europe/London", "2026-10-24T10:15"),
    ("America/Toronto", "2026-03-07T23:45"),
    ("Australia/Lord_Howe", "2026-10-03T00:00"),
    ("America/Santiago", "2026-09-05T12:00"),
    ("Asia/Kathmandu", "2026-07-31T10:15"),
]


def assert_days_agree_with_hours(report):
    for day in report["days"]:
        hours = [hour for hour in report["hours"] if hour["time"].startswith(day["date"])]

        def values(*fields, hours=hours):
            return [hour[field] for hour in hours for field in fields if field in hour]

        rain = values("precipitation")
        assert day.get("precipitation") == (pytest.approx(sum(rain), abs=0.051) if rain else None)
        assert day.get("high") == max(values("temperature", "high"), default=None)
        assert day.get("low") == min(values("temperature", "low"), default=None)
        assert day.get("wind_max") == max(values("wind"), default=None)
        assert day.get("gust_max") == max(values("gust"), default=None)
        assert day.get("precipitation_chance") == max(values("precipitation_chance"), default=None)
        assert day.get("condition") in (values("condition") or [None])
        if 0 < len(rain) < len(hours):
            assert "missing" in day["note"]


def reading(chance, low, high):
    return None if chance.random() < 0.02 else round(chance.uniform(low, high), 1)


@pytest.mark.parametrize(("zone", "now"), STARTS)
async def test_open_meteos_days_agree_with_their_hours(weather, services, clock, zone, now):
    chance, local = random.Random(zone), datetime.fromisoformat(now).replace(tzinfo=ZoneInfo(zone))
    clock.set(local.isoformat())
    for latitude in range(5):
        services.replies["forecast"] = reply = open_meteo(
            now, zone, local.utcoffset().total_seconds()
        )
        reply["utc_offset_seconds"] = int(reply["utc_offset_seconds"])
        for variable in "temperature_2m", "precipitation", "wind_speed_10m", "wind_gusts_10m":
            reply["hourly"][variable] = [reading(chance, 0, 30) for _ in range(384)]
        reply["hourly"]["weather_code"] = chance.choices([0, 3, 61, 75, 80, 95, None], k=384)
        data = await weather.data(city=f"{latitude}, 0", days=16, hourly=True)
        assert_days_agree_with_hours(data)


@pytest.mark.parametrize(("zone", "now"), STARTS)
async def test_met_norways_days_agree_with_their_hours(connect, services, clock, zone, now):
    chance = random.Random(zone)
    clock.set(now + "Z")
    reply = met_norway(clock.now)
    for step in reply["properties"]["timeseries"]:
        step["data"].pop("instant")
        for block in step["data"].values():
            block["details"]["precipitation_amount"] = reading(chance, 0, 9)
        details = {"air_temperature": reading(chance, 0, 30), "wind_speed": reading(chance, 0, 9)}
        step["data"]["instant"] = {"details": details}
    town = {"name": "Town", "population": 60_000, "timezone": zone}
    services.replies |= {"forecast": Reply(status=400), "metno": reply}
    services.replies["geocoding"] = {"results": [town]}
    weather = await connect(contact="ops@example.org")
    assert_days_agree_with_hours(await weather.data(city="Town", days=16, hourly=True))


async def test_rain_in_the_last_hour_belongs_to_that_day(weather, services):
    hourly = services.replies["forecast"]["hourly"]
    hourly["precipitation"], hourly["weather_code"] = [0] * 384, [0] * 384
    hourly["precipitation"][24], hourly["weather_code"][24] = 4, 96  # labelled Saturday 00:00
    friday, saturday = (await weather.data(city="London", days=2))["days"]
    assert (friday["precipitation"], friday["condition"]) == (4, "strong thunderstorm")
    assert (saturday["precipitation"], saturday["condition"]) == (0, "clear sky")


async def test_heavy_snow_is_worse_than_light_showers(weather, services):
    services.replies["forecast"]["hourly"]["weather_code"][3:5] = [75, 80]
    assert (await weather.data(city="London"))["days"][0]["condition"] == "heavy snow"


async def test_a_day_with_missing_hours_says_so(weather, services):
    services.replies["forecast"]["hourly"]["temperature_2m"][21:24] = [None] * 3
    assert "0 to 20 °C" in (text := await weather.text(city="London", days=1))
    assert "(3 h missing for temperature)" in text
