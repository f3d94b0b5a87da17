"""What a forecast says: values, units, local days, hours and gaps."""

import json

import pytest

from quartet_mcp import ProtocolError
from stand_ins.weather.replies import open_meteo


async def test_both_forms_of_a_default_reply(weather):
    result = await weather.result(city="london")
    data, text = result["structuredContent"], result["content"][0]["text"]
    assert data["place"] == "London, England, United Kingdom"
    assert (data["temperature"], data["condition"]) == (20, "partly cloudy")
    assert len(data["days"]) == 7 and "hours" not in data
    assert data["days"][0] == {
        "date": "2026-07-31",
        "condition": "rain",
        "high": 23,
        "low": 0,
        "precipitation": 2.5,
        "precipitation_chance": 80,
        "wind_max": 32,
        "wind_from": "SW",
        "gust_max": 60,
        "uv_index": 4.5,
        "sunrise": "2026-07-31T05:22+01:00",
        "sunset": "2026-07-31T20:50+01:00",
    }
    assert text.startswith("Weather for London, England, United Kingdom")
    assert "Now (Fri 2026-07-31 10:15): 20 °C, partly cloudy, feels like 19 °C" in text
    assert "N wind 16 gusts 30 km/h" in text
    assert "Sat 2026-08-01: rain, 0 to 23 °C, 2.5 mm (80%), SW wind 32 gusts 60 km/h" in text
    assert "Open-Meteo.com" in text and "GeoNames" in data["source"]


async def test_a_wordy_default_reply_is_under_4_kb(weather, services):
    reply = services.replies["forecast"]
    reply["hourly"]["snowfall"] = [0.55] * 384
    reply["hourly"] |= {"weather_code": [86] * 384, "temperature_2m": [-12.5, -22.5] * 192}
    result = await weather.result(city="Springfield, Massachusetts")
    assert result["structuredContent"]["days"][0]["snow"] == 13.2
    assert len(json.dumps(result, ensure_ascii=False, separators=(",", ":")).encode()) < 4000


async def test_imperial_units(connect, services):
    rain = services.replies["forecast"]["hourly"]["precipitation"]
    rain[17], rain[24 + 17] = 25.4, 0.1
    weather = await connect(units="imperial")
    data = await weather.data(city="London")
    assert (data["temperature"], data["wind"], data["units"]["temperature"]) == (68, 10, "°F")
    assert [day["precipitation"] for day in data["days"][:2]] == [1, 0.004]
    assert "32 to 73.4 °F, 1 in" in await weather.text(city="London")
    assert (await weather.data(city="London", units="metric"))["temperature"] == 20
    assert len(services.requests["forecast"]) == 1


async def test_tomorrow_at_4_pm(weather):
    result = await weather.result(city="London", hourly=True)
    hours = result["structuredContent"]["hours"]
    assert len(hours) == 48
    assert hours[24 + 16] == {
        "time": "2026-08-01T16:00+01:00",
        "condition": "rain",
        "temperature": 16,
        "precipitation": 2.5,
        "precipitation_chance": 80,
        "feels_like": 14,
        "wind": 10,
        "gust": 60,
        "wind_from": "E",
    }
    assert hours[24 + 17]["precipitation"] == 0
    tomorrow = result["content"][0]["text"].split("Sat 2026-08-01 (UTC+01:00)")[1]
    assert "16:00,16,14,2.5,80,10,60,E,rain" in tomorrow


async def test_start_date(weather):
    data = await weather.data(city="London", start_date="2026-08-15", hourly=True)
    assert [day["date"] for day in data["days"]] == ["2026-08-15"]
    assert {hour["time"][:10] for hour in data["hours"]} == {"2026-08-15"}
    assert "The forecast ends on 2026-08-15." in data["notes"]
    error = await weather.error(city="London", start_date="2026-08-16")
    assert "2026-08-15 at the latest. Today is 2026-07-31 there" in error


async def test_days_run_from_1_to_16(weather):
    for days in 1, 16:
        assert len((await weather.data(city="London", days=days))["days"]) == days
    for days in 0, 17:
        assert "days" in await weather.error(city="London", days=days)


@pytest.mark.parametrize(
    ("now", "offset", "hours_in_day", "sunrise"),
    [
        ("2026-10-24T10:15", 3600, 25, "2026-10-25T04:22+00:00"),
        ("2026-03-28T10:15", 0, 23, "2026-03-29T06:22+01:00"),
    ],
)
async def test_clock_changes(weather, services, clock, now, offset, hours_in_day, sunrise):
    clock.set(now + "Z")
    clock.advance(-offset)
    services.replies["forecast"] = open_meteo(now, offset=offset)
    data = await weather.data(city="London", hourly=True)
    times = [hour["time"] for hour in data["hours"][24:]]
    assert len(times) == len(set(times)) == hours_in_day
    assert data["days"][1]["sunrise"] == sunrise
    assert (await weather.text(city="London", hourly=True)).count("(UTC+0") == 3


async def test_today_is_the_places_own_and_ends_at_its_midnight(weather, services, clock):
    clock.set("2026-08-01T23:59+05:45")
    services.replies["forecast"] = open_meteo("2026-08-01T23:45", "Asia/Kathmandu", 20700)
    data = await weather.data("get_forecast", latitude=27.7, longitude=85.3)
    assert (data["time"], data["days"][0]["date"]) == ("2026-08-01T23:45+05:45", "2026-08-01")
    clock.advance(120)
    data = await weather.data("get_forecast", latitude=27.7, longitude=85.3)
    assert data["days"][0]["date"] == "2026-08-02"


async def test_a_wrong_clock_on_this_machine(weather, clock):
    clock.set("2031-01-01T00:00Z")
    text = await weather.text(city="London")
    assert "Now (Fri 2026-07-31 10:15): 20 °C" in text and "differs from this computer's" in text


async def test_a_zone_newer_than_our_database_keeps_its_offset(weather, services):
    services.replies["forecast"]["timezone"] = "Europe/Newtown"
    assert (await weather.data(city="London"))["time"] == "2026-07-31T10:15+01:00"


async def test_missing_is_not_zero(weather, services):
    reply = services.replies["forecast"]
    reply["current"]["temperature_2m"] = None
    reply["hourly"]["precipitation"] = [None] * 384
    del reply["hourly"]["weather_code"]
    result = await weather.result(city="London", days=1, hourly=True)
    data, text = result["structuredContent"], result["content"][0]["text"]
    assert "temperature" not in data and "precipitation" not in data["hours"][0]
    assert not {"condition", "precipitation"} & set(data["days"][0])
    assert "condition missing, 0 to 23 °C, precipitation missing" in text
    assert "00:00,0,-2,missing,0," in text


async def test_polar_night(weather, services):
    daily = services.replies["forecast"]["daily"]
    daily["sunrise"][0] = daily["sunset"][0] = "2026-07-31T00:00"
    today = (await weather.data(city="London"))["days"][0]
    assert today["note"] == "the sun does not rise" and "sunrise" not in today


@pytest.mark.parametrize(
    ("latitude", "longitude", "place", "sent"),
    [
        (0, 0, "0°N, 0°E", ("0.0000", "0.0000")),
        (-90, 180, "90°S, 180°E", ("-90.0000", "180.0000")),
        ("47.606209", -122.332071, "47.6062°N, 122.3321°W", ("47.6062", "-122.3321")),
    ],
)
async def test_coordinates(weather, services, latitude, longitude, place, sent):
    data = await weather.data("get_forecast", latitude=latitude, longitude=longitude)
    query = services.requests["forecast"][0].query
    assert (data["place"], (query["latitude"], query["longitude"])) == (place, sent)
    assert query["timezone"] == "auto" and not services.requests["geocoding"]


@pytest.mark.parametrize("point", [(90.001, 0), (0, -180.001), ("nan", 0)])
async def test_coordinates_off_the_globe(weather, services, point):
    assert "itude" in await weather.error("get_forecast", latitude=point[0], longitude=point[1])
    assert not services.requests["forecast"]


async def test_the_resource(weather):
    (contents,) = (await weather.client.read_resource("weather://S%C3%A3o%20Paulo/forecast"))[
        "contents"
    ]
    data = json.loads(contents["text"])
    assert (data["place"], len(data["days"])) == ("São Paulo, São Paulo, Brazil", 16)
    with pytest.raises(ProtocolError, match="No place matches"):
        await weather.client.read_resource("weather://Xyzzy/forecast")
    with pytest.raises(ProtocolError, match="Springfield, Illinois"):
        await weather.client.read_resource("weather://Springfield/forecast")


async def test_the_prompt_embeds_the_resource(weather):
    prompt = await weather.client.get_prompt("plan_outing", {"city": "paris", "when": "Sunday"})
    embedded, request = (message["content"] for message in prompt["messages"])
    read = await weather.client.read_resource(embedded["resource"]["uri"])
    assert read["contents"] == [embedded["resource"]]
    for words in "Paris, Île-de-France, France", "Sunday", "indoors or outdoors":
        assert words in request["text"]
