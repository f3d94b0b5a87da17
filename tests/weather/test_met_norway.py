"""The fallback provider: days built from time steps, and its terms of use."""

import pytest

from stand_ins.weather.replies import met_norway
from stand_ins.weather.server import Reply

MODIFIED = "Fri, 31 Jul 2026 09:01:02 GMT"


@pytest.fixture
async def weather(connect, services):
    services.replies["forecast"] = Reply(status=400)
    return await connect(contact="ops@example.org")


async def test_days_are_local_and_rain_is_counted_once(weather):
    data = await weather.data(city="London", days=16)
    today, *whole, last = data["days"]
    assert (today["precipitation"], today["note"]) == (14, "covers 10:00-24:00 only")
    assert {day["precipitation"] for day in whole} == {24}
    assert (whole[-1]["high"], whole[-1]["low"], whole[-1]["wind_max"]) == (15, 9, 18)
    assert not {"note", "sunrise", "precipitation_chance"} & set(whole[0])
    assert last["note"].startswith("covers 00:00-")
    assert f"The forecast ends on {last['date']}." in data["notes"]


async def test_the_day_of_a_clock_change_has_25_hours_of_rain(weather, clock):
    clock.set("2026-10-22T12:00Z")
    days = {day["date"]: day for day in (await weather.data(city="London"))["days"]}
    assert days["2026-10-25"]["precipitation"] == 25


async def test_six_hour_steps_say_so(weather):
    result = await weather.result(city="London", start_date="2026-08-05", days=1, hourly=True)
    hours = result["structuredContent"]["hours"]
    # The steps from 19:00 to 01:00 are cut at midnight.
    assert [hour.get("span_hours", 1) for hour in hours] == [1, 6, 6, 6, 5]
    assert [hour["precipitation"] for hour in hours] == [1, 6, 6, 6, 5]
    assert "07:00 for 6 h (low 9 high 15),12,missing,6,missing,18," in result["content"][0]["text"]


async def test_a_gap_in_the_rain_is_stated(weather, services, clock):
    services.replies["metno"] = reply = met_norway(clock.now)
    reply["properties"]["timeseries"][3]["data"]["next_1_hours"] = {
        "summary": {"symbol_code": "heavyrainandthunder"}
    }
    today = (await weather.data(city="London"))["days"][0]
    assert today["condition"] == "heavy rain and thunder" and today["precipitation"] == 13
    assert today["note"] == "covers 10:00-24:00 only; 1 h missing for precipitation"


@pytest.mark.parametrize(
    ("symbol", "condition"),
    [
        ("clearsky_polartwilight", "clear sky"),
        ("partlycloudy_night", "partly cloudy"),
        ("lightssnowshowersandthunder_day", "light snow showers and thunder"),
        ("lightsleet", "light sleet"),
    ],
)
async def test_symbols(weather, services, clock, symbol, condition):
    services.replies["metno"] = met_norway(clock.now, symbol)
    assert (await weather.data(city="London"))["condition"] == condition


async def test_bare_coordinates_admit_to_a_guessed_zone(weather):
    text = await weather.text("get_forecast", latitude=43.7, longitude=-79.4)
    assert "UTC-05:00 is a guess from the longitude" in text and "2026-07-31 04:00" in text


async def test_the_terms_of_use(weather, services, clock):
    # The server's clock is an hour behind ours; the reply is good for 40 minutes by either.
    times = {"Date": "Fri, 31 Jul 2026 08:20:00 GMT", "Expires": "Fri, 31 Jul 2026 09:00:00 GMT"}
    fresh = Reply(met_norway(clock.now), headers=times | {"Last-Modified": MODIFIED})
    services.first["metno"].append(fresh)
    services.replies["metno"] = Reply(status=304, headers=times)
    for seconds, requests in (0, 1), (2399, 1), (1, 2), (2399, 2), (1, 3):
        clock.advance(seconds)
        data = await weather.data(city="London")
        assert data["temperature"] == 12 and "stale_minutes" not in data
        assert len(services.requests["metno"]) == requests
    first, *later = services.requests["metno"]
    assert first.query == {"lat": "51.5085", "lon": "-0.1257", "altitude": "25"}
    assert first.headers["User-Agent"] == "quartet-weather/0.2.0 (ops@example.org)"
    assert [request.headers["If-Modified-Since"] for request in later] == [MODIFIED] * 2


async def test_a_deprecated_version_is_used_and_logged(weather, services, clock, caplog):
    services.replies["metno"] = Reply(met_norway(clock.now), 203)
    assert (await weather.data(city="London"))["temperature"] == 12
    assert "deprecated" in caplog.text
