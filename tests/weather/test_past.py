"""Days before today, from the archive."""

import pytest

from stand_ins.weather.replies import open_meteo
from stand_ins.weather.server import Reply


async def test_last_tuesday(weather, services):
    services.replies["archive"] = archive = open_meteo("2026-07-27T00:00", days=3)
    del archive["current"], archive["hourly"]["precipitation_probability"]
    result = await weather.result(city="London", start_date="2026-07-28", days=1)
    text = result["content"][0]["text"]
    assert "modelled, not measured" in text and "Now (" not in text
    assert "Tue 2026-07-28: rain, 0 to 23 °C, 2.5 mm, SW wind" in text
    assert "temperature" not in result["structuredContent"]
    query = services.requests["archive"][0].query
    assert (query["start_date"], query["end_date"]) == ("2026-07-27", "2026-07-29")
    assert "probability" not in query["hourly"] and "uv" not in query["daily"]
    assert not services.requests["forecast"]


async def test_a_month_comes_with_its_totals(weather, services):
    services.replies["archive"] = open_meteo("2026-04-30T00:00", days=33)
    data = await weather.data(city="London", start_date="2026-05-01", days=31)
    assert [data["days"][n]["date"] for n in (0, -1)] == ["2026-05-01", "2026-05-31"]
    assert data["notes"][1] == (
        "Over the 31 past days: mean high 23 °C, mean low 0 °C, "
        "total precipitation 77.5 mm, wet days 31 (at least 1 mm)."
    )


@pytest.mark.parametrize("city", ["London", "51.51, -0.13"])
async def test_the_past_runs_on_into_the_forecast(weather, city):
    data = await weather.data(city=city, start_date="2026-07-29", days=4, hourly=True)
    assert [day["date"][5:] for day in data["days"]] == ["07-29", "07-30", "07-31", "08-01"]
    assert len({hour["time"] for hour in data["hours"]}) == len(data["hours"]) == 96
    assert not any("note" in day for day in data["days"])
    assert "up to 2026-07-30 is modelled" in data["notes"][0] and data["temperature"] == 20


async def test_the_limits_of_the_past(weather):
    assert (await weather.data(city="London", start_date="1940-01-01"))["days"][0]["high"]
    assert "1940-01-01 at the earliest" in await weather.error(
        city="London", start_date="1939-12-31"
    )
    assert "days" in await weather.error(city="London", start_date="2026-05-01", days=32)
    assert "at the latest" in await weather.error(city="London", start_date="9999-12-31")


async def test_a_failed_archive_is_named(weather, services):
    services.replies["archive"] = Reply({"reason": "Not in your plan"}, 403)
    error = await weather.error(city="London", start_date="2026-07-29")
    assert "No past weather for London" in error and "Not in your plan" in error
