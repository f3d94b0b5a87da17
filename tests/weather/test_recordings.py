"""Real replies of the services, with their known facts, through the whole server."""

import json

import pytest

from stand_ins.weather.server import Reply
from tests.support import SHARED_DATA
from tests.weather.test_days import assert_days_agree_with_hours

RECORDINGS = SHARED_DATA / "weather"
pytestmark = pytest.mark.skipif(not RECORDINGS.is_dir(), reason="needs the recorded replies")
TORONTO_DAWN = "2026-07-31T05:15-04:00"


def recording(name):
    return (RECORDINGS / f"{name}.json").read_bytes()


@pytest.fixture
def replay(weather, services, clock):
    async def replay(name, now):
        clock.set(now)
        services.replies["forecast"] = recording(f"openmeteo-{name}")
        return await weather.data("get_forecast", latitude=1, longitude=1, days=16, hourly=True)

    return replay


@pytest.mark.parametrize(
    ("name", "now", "temperature", "days"),
    [
        ("toronto-summer", TORONTO_DAWN, 15.5, 16),
        ("seattle", "2026-08-05T14:30-07:00", 26.1, 16),
        ("miami-thunder", TORONTO_DAWN, 25.4, 7),
        ("andes-snow", TORONTO_DAWN, -3.8, 7),
        ("kampala-precip-spike", "2026-07-31T12:15+03:00", 25.9, 2),
        ("svalbard-midnight-sun", "2026-07-31T11:15+02:00", 11.9, 4),
        ("toronto-ecmwf-gaps", TORONTO_DAWN, 17.7, 3),
    ],
)
async def test_now_and_today(replay, weather, name, now, temperature, days):
    data = await replay(name, now)
    assert (data["time"], data["temperature"]) == (now, temperature)
    assert (data["days"][0]["date"], len(data["days"])) == (now[:10], days)
    assert (data["hours"][0]["time"][:16], len(data["hours"])) == (now[:11] + "00:00", 24 * days)
    assert len((await weather.result("weather_chart", city="1, 1", days=16))["content"]) == 3


async def test_the_last_day_runs_out(replay):
    data = await replay("toronto-summer", TORONTO_DAWN)
    assert "3 h missing for temperature" in data["days"][-1]["note"]
    assert ["temperature" in hour for hour in data["hours"][-4:]] == [True, False, False, False]


async def test_thunder(replay):
    days = (await replay("miami-thunder", TORONTO_DAWN))["days"]
    assert days[0]["high"] == 33.4 and any("thunderstorm" in day["condition"] for day in days)


async def test_snow_is_in_centimetres_beside_rain_in_millimetres(replay):
    data = await replay("andes-snow", TORONTO_DAWN)
    assert data["condition"] == "heavy snow showers"
    assert (data["units"]["snow"], data["units"]["precipitation"]) == ("cm", "mm")
    assert 0 < data["days"][0]["snow"] < data["days"][0]["precipitation"]


async def test_rain_labelled_10_falls_from_9(replay):
    hours = (await replay("kampala-precip-spike", "2026-07-31T12:15+03:00"))["hours"]
    assert [hour["precipitation"] for hour in hours[8:11]] == [0, 0.4, 0]
    assert ["drizzle" in hour["condition"] for hour in hours[8:11]] == [False, True, False]


async def test_midnight_sun(replay):
    for day in (await replay("svalbard-midnight-sun", "2026-07-31T11:15+02:00"))["days"]:
        assert day["note"].endswith("the sun does not set") and "sunset" not in day


async def test_a_variable_that_the_model_lacks(replay):
    days = (await replay("toronto-ecmwf-gaps", TORONTO_DAWN))["days"]
    assert all("uv_index" not in day and "high" in day for day in days)


@pytest.mark.parametrize(
    ("name", "now", "hours", "sunrises"),
    [
        ("fall", "2025-11-01T09:00-04:00", 25, ["07:54-04:00", "06:55-05:00", "06:56-05:00"]),
        ("spring", "2026-03-07T09:00-05:00", 23, ["06:43-05:00", "07:41-04:00", "07:39-04:00"]),
    ],
)
async def test_clock_changes(replay, name, now, hours, sunrises):
    data = await replay(f"toronto-dst-{name}", now)
    assert [day["sunrise"][11:] for day in data["days"]] == sunrises
    assert sum(hour["time"].startswith(data["days"][1]["date"]) for hour in data["hours"]) == hours
    assert data["time"] == now


async def test_geocoding(weather, services):
    def search(query):
        name = query["name"].lower()
        return recording(
            f"geocoding-search-{name if name in ('toronto', 'kigali') else 'no-results'}"
        )

    services.replies["geocoding"] = search
    for name, place in {
        "Toronto": "Toronto, Ontario, Canada",
        "Toronto, OH": "Toronto, Ohio, United States",
        "Toronto, South Dakota, USA": "Toronto, South Dakota, United States",
        "Kigali": "Kigali, Kigali, Rwanda",
        "Kigali, Western Province": "Kigali, Western Province, Rwanda",
    }.items():
        assert (await weather.data(city=name))["place"] == place
    assert (await weather.error(city="Kigali, Southern Province")).count("\n- ") == 3
    for name in "Toronto, Texas", "Xyzzy":
        assert "No place matches" in await weather.error(city=name)


async def test_met_norway(connect, services, clock):
    clock.set(TORONTO_DAWN)
    services.replies |= {"forecast": Reply(status=500), "metno": recording("metno-compact-toronto")}
    data = await (await connect(contact="ops@example.org")).data(city="Toronto", days=16)
    assert (data["time"], data["temperature"], data["wind"]) == ("2026-07-31T05:00-04:00", 18.7, 11)
    assert [data["days"][n]["date"] for n in (0, -1)] == ["2026-07-31", "2026-08-09"]
    assert data["days"][-1]["note"] == "covers 00:00-08:00 only"


@pytest.mark.parametrize(
    ("name", "alerts"),
    [
        (
            "seattle-four",
            [("Heat Advisory", "Moderate"), *[("Air Quality Alert", "not graded")] * 3],
        ),
        ("phoenix-extreme-heat", [("Extreme Heat Warning", "Severe")]),
        ("minneapolis-clear", []),
    ],
)
async def test_alerts(weather, services, name, alerts):
    services.replies["alerts"] = recording(f"nws-{name}")
    found = (await weather.data("weather_alerts", city="Seattle"))["alerts"]
    assert [(alert["event"], alert["severity"]) for alert in found] == alerts
    assert all(("ends" in alert) == (alert["severity"] != "not graded") for alert in found)


async def test_an_alert_ends_later_than_its_message_expires(weather, services):
    services.replies["alerts"] = recording("nws-siskiyou-heat-advisory")
    assert "Ends: 2026-08-06T23:00-07:00" in await weather.text(
        "weather_alerts", city="41.5,-122.5"
    )


async def test_out_of_bounds(weather, services):
    services.replies["alerts"] = Reply(recording("nws-out-of-bounds"), 400)
    assert "not covered" in await weather.text("weather_alerts", city="51.5, -0.1")


@pytest.mark.parametrize(
    ("name", "now"),
    [
        ("toronto-summer", TORONTO_DAWN),
        ("seattle", "2026-08-05T14:30-07:00"),
        ("miami-thunder", TORONTO_DAWN),
        ("andes-snow", TORONTO_DAWN),
        ("kampala-precip-spike", "2026-07-31T12:15+03:00"),
        ("toronto-dst-fall", "2025-11-01T09:00-04:00"),
        ("toronto-dst-spring", "2026-03-07T09:00-05:00"),
    ],
)
async def test_days_agree_with_their_hours(replay, name, now):
    assert_days_agree_with_hours(await replay(name, now))


async def test_the_archive_across_a_clock_change(weather, services):
    services.replies["archive"] = recording("openmeteo-toronto-dst-fall")
    data = await weather.data(city="Toronto", start_date="2025-11-02", days=1, hourly=True)
    assert len(data["hours"]) == 25 and "note" not in data["days"][0]
    assert "modelled" in data["notes"][0]
    assert_days_agree_with_hours(data)


@pytest.mark.parametrize(
    ("name", "scale", "index", "band", "has_pollen"),
    [("berlin", "European AQI", 51, "moderate", True), ("toronto", "US AQI", 29, "good", False)],
)
async def test_air(weather, services, name, scale, index, band, has_pollen):
    services.replies["air"] = recording(f"air-{name}")
    data = await weather.data("weather_air", city="1, 1")
    assert (data["scale"], data["now"]["index"], data["now"]["band"]) == (scale, index, band)
    assert ("pollen" in data["days"][0]) == has_pollen
    assert ("not covered" in data["notes"][1]) != has_pollen


@pytest.mark.parametrize(
    ("name", "events"),
    [
        ("annapolis-heat", {"yellow heat warning"}),
        ("fraser-valley-air-quality", {"orange air quality warning"}),
        ("toronto-clear", set()),
    ],
)
async def test_canadian_alerts(weather, services, name, events):
    services.replies["canada_alerts"] = recording(f"eccc-{name}")
    found = (await weather.data("weather_alerts", city="Toronto"))["alerts"]
    assert {alert["event"] for alert in found} == events
    if name == "annapolis-heat":
        assert found[0]["ends"] == "2026-08-08T18:00-04:00"


async def test_a_german_alert(weather, services):
    services.replies["germany_alerts"] = recording("brightsky-berlin-frost")
    (frost,) = (await weather.data("weather_alerts", city="Munich"))["alerts"]
    assert (frost["event"], frost["severity"]) == ("frost", "Minor")
    assert (frost["starts"], frost["ends"]) == ("2026-03-07T01:00+01:00", "2026-03-07T09:00+01:00")


async def test_norwegian_alerts(connect, services):
    services.replies["norway_alerts"] = body = recording("metalerts-norway")
    weather = await connect(contact="ops@example.org")
    found = (await weather.data("weather_alerts", city="Tromsø"))["alerts"]
    assert len(found) == len(json.loads(body)["features"])
    assert all(alert["starts"].startswith("2026-03") for alert in found)
