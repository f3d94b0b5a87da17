"""Alerts: in force, none, not covered and unknown are four different answers."""

import pytest

from stand_ins.weather.replies import alert, two_alerts
from stand_ins.weather.server import Reply


async def test_an_alert_in_full(weather, services):
    services.replies["alerts"] = {"features": [alert()]}
    result = await weather.result("weather_alerts", city="Seattle")
    (found,) = result["structuredContent"]["alerts"]
    assert (found["starts"], found["ends"]) == ("2026-07-31T12:00-07:00", "2026-08-01T23:00-07:00")
    assert found["description"] == "* WHAT...Rivers may flood.\n* WHERE...Low ground."
    text = result["content"][0]["text"]
    assert text.startswith("1 active alert for Seattle, Washington, United States.")
    assert all(value in text for name, value in found.items() if name != "id")
    assert services.requests["alerts"][0].query == {"point": "47.6100,-122.3300"}


async def test_the_worst_come_first_and_drills_are_left_out(weather, services):
    services.replies["alerts"] = {
        "features": [
            alert(1, severity="Minor"),
            alert(2, severity="Unknown"),
            alert(3, severity="Extreme"),
            alert(3, severity="Extreme"),
            alert(4, status="Test"),
            alert(5, messageType="Cancel"),
        ]
    }
    found = (await weather.data("weather_alerts", city="Seattle"))["alerts"]
    assert [each["severity"] for each in found] == ["Extreme", "not graded", "Minor"]


async def test_many_long_alerts_are_all_listed_but_cut(weather, services):
    features = [alert(n, description="x" * (4000 + n)) for n in range(11)]
    services.replies["alerts"] = {"features": features}
    data = await weather.data("weather_alerts", city="Seattle")
    texts = [each.get("description") for each in data["alerts"]]
    assert texts == ["x" * 4000, *["x" * 4000 + " [Truncated]"] * 9, None]
    assert "Only the 10 most severe" in data["notes"][0]


async def test_no_alerts(weather):
    for city in "Seattle", "San Juan":
        data = await weather.data("weather_alerts", city=city)
        assert (data["covered"], data["alerts"]) == (True, [])
        assert data["summary"].startswith(f"No active alerts for {city}")


async def test_abroad_is_not_covered_whatever_the_service_would_say(weather, services):
    data = await weather.data("weather_alerts", city="Cork")
    assert not data["covered"] and "alerts" not in data and "not covered" in data["summary"]
    assert not services.requests["alerts"]


async def test_only_one_kind_of_400_means_not_covered(weather, services):
    for detail in 'Parameter "point" is invalid: out of bounds', "Bad point":
        services.first["alerts"].append(Reply({"detail": detail}, 400))
    assert "not covered" in await weather.text("weather_alerts", city="19.4, -99.1")
    assert "are unknown" in await weather.error("weather_alerts", city="Seattle")


async def test_an_old_all_clear_is_never_served(weather, services, clock):
    await weather.data("weather_alerts", city="Seattle")
    services.replies["alerts"] = {"title": "not a list of alerts"}
    clock.advance(29)
    await weather.data("weather_alerts", city="Seattle")
    clock.advance(1)
    assert "are unknown" in await weather.error("weather_alerts", city="Seattle")


@pytest.fixture
async def everywhere(connect):
    return await connect(contact="ops@example.org")


COUNTRIES = [
    ("canada_alerts", "Toronto", "2026-08-02T02:00-04:00", {"status_en": "ended"}),
    ("germany_alerts", "Munich", "2026-08-02T08:00+02:00", {"status": "test"}),
    ("norway_alerts", "Tromsø", "2026-08-02T08:00+02:00", {"status": "Test"}),
]


@pytest.mark.parametrize(("service", "city", "ends", "not_in_force"), COUNTRIES)
async def test_each_country_has_its_own_service(
    everywhere, services, service, city, ends, not_in_force
):
    services.replies[service] = two_alerts(f"{service}_url", **not_in_force)
    (found,) = (await everywhere.data("weather_alerts", city=city))["alerts"]
    assert (found["severity"], found["ends"]) == ("Severe", ends)
    assert found["description"] == "Rivers may flood."
    assert [name for name in services.requests if name.endswith("alerts")] == [service]


@pytest.mark.parametrize(("service", "city"), [country[:2] for country in COUNTRIES])
@pytest.mark.parametrize("reply", [Reply(status=500), Reply({}), Reply(b"Not Found", 404)])
async def test_a_failed_service_is_never_no_alerts(everywhere, services, service, city, reply):
    services.replies[service] = reply
    assert "are unknown" in await everywhere.error("weather_alerts", city=city)


async def test_a_point_just_outside_germany(weather, services):
    outside = {"detail": "Requested position is not covered by the DWD."}
    services.replies["germany_alerts"] = Reply(outside, 404)
    assert not (await weather.data("weather_alerts", city="50.08, 14.42"))["covered"]


async def test_a_point_near_a_border_asks_both_sides(weather, services, clock):
    services.replies["alerts"] = Reply({"detail": "out of bounds"}, 400)
    text = await weather.text("weather_alerts", city="43.7, -79.4")
    assert "No active alerts for 43.7°N, 79.4°W, if it is in Canada." in text
    services.replies |= {
        "alerts": Reply(status=500),
        "canada_alerts": two_alerts("canada_alerts_url"),
    }
    clock.advance(30)
    data = await weather.data("weather_alerts", city="43.7, -79.4")
    assert len(data["alerts"]) == 2 and "There may be more" in data["notes"][0]


async def test_norway_needs_a_contact(connect, services):
    weather = await connect(alerts_url=None, norway_alerts_url=None)
    data = await weather.data("weather_alerts", city="Tromsø")
    assert not data["covered"] and "--contact" in data["notes"][0]
    assert not services.requests["norway_alerts"]
