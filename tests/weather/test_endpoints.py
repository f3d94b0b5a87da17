"""Which address each job goes to. Nothing here sends a request to a public one."""

import pytest

from quartet_weather.net.endpoints import PUBLIC_URLS, endpoint
from quartet_weather.settings import Settings


def test_a_key_goes_to_open_meteos_paid_hosts_and_nowhere_else():
    settings = Settings(api_key="s3cret", contact="ops@example.org")
    for setting in PUBLIC_URLS:
        found = endpoint(settings, setting)
        is_open_meteo = ".open-meteo.com/" in found.url
        assert found.url.startswith("https://customer-") == is_open_meteo == bool(found.api_key)


@pytest.mark.parametrize(
    ("unset", "call", "words"),
    [
        ("air", {"tool": "weather_air", "city": "London"}, "--air-url"),
        ("archive", {"city": "London", "start_date": "2026-05-01"}, "--archive-url"),
        ("photon", {"city": "Big Ben"}, "No place matches"),
    ],
)
async def test_an_own_endpoint_turns_off_the_public_ones_for_its_job(
    connect, services, unset, call, words
):
    weather = await connect(**{f"{unset}_url": None})
    assert words in await weather.error(**call)
    assert not services.requests[unset]


async def test_an_own_alert_endpoint_turns_off_other_countries(connect, services):
    text = await (await connect(canada_alerts_url=None)).text("weather_alerts", city="Toronto")
    assert "not covered" in text and "--canada-alerts-url" in text
    assert not services.requests["canada_alerts"]


async def test_the_public_services_are_the_default(connect, services):
    weather = await connect(**dict.fromkeys(services.urls))
    await weather.data("weather_air", city="London")
    assert services.requests["air"][0].query["public"] == "1"
