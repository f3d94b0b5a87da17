"""Air quality and pollen."""

import pytest

from quartet_weather.air.scales import EUROPEAN, US
from quartet_weather.demo import sample
from stand_ins.weather.server import Reply


@pytest.fixture
def air(services, clock):
    services.replies["air"] = sample.air_reply({"latitude": "51.51", "longitude": "-0.13"})
    return services.replies["air"]


async def test_now_and_each_days_worst_hour(weather, air):
    air["current"] |= {"european_aqi": 45, "european_aqi_ozone": 45, "ozone": 110}
    hourly = air["hourly"]
    hourly["european_aqi"][24 + 8] = hourly["european_aqi_pm2_5"][24 + 8] = 85
    hourly["grass_pollen"][24 + 20] = 140
    result = await weather.result("weather_air", city="London", days=2)
    data, text = result["structuredContent"], result["content"][0]["text"]
    assert data["now"]["pollutants"]["ozone"] == 110
    assert data["days"][1] == {
        "time": "2026-08-01T08:00+01:00",
        "index": 85,
        "band": "very poor",
        "main_pollutant": "PM2.5",
        "pollen": {"grass": 140},
    }
    assert "European AQI 45 (moderate), set by ozone" in text and "Copernicus" in text
    assert "Sat 2026-08-01 at 08:00: 85 (very poor), set by PM2.5; pollen: grass 140" in text


async def test_outside_europe(weather):
    text = await weather.text("weather_air", city="Tokyo")
    assert "US AQI" in text and "Pollen is not covered" in text and "another index" in text


async def test_missing_hours_are_not_clean_air(weather, air):
    air["hourly"]["european_aqi"][20:48] = [None] * 28
    today, tomorrow = (await weather.data("weather_air", city="London", days=2))["days"]
    assert today["note"] == "4 h missing"
    assert tomorrow["note"] == "24 h missing" and not {"index", "band"} & set(tomorrow)


async def test_a_failure_is_named(weather, services):
    services.replies["air"] = Reply(status=500)
    assert "is unknown" in await weather.error("weather_air", city="London")


def test_the_edges_of_the_bands():
    assert [EUROPEAN.band(n) for n in (20, 21, 100, 101)] == [
        "good",
        "fair",
        "very poor",
        "extremely poor",
    ]
    assert [US.band(n) for n in (50, 51, 300, 301)] == [
        "good",
        "moderate",
        "very unhealthy",
        "hazardous",
    ]
