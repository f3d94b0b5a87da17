"""The address of each outside service, and what is sent there besides the question.

Someone who has pointed a job at their own endpoint is never sent to a public one for that job.
"""

from typing import NamedTuple

from quartet_weather.settings import Settings, flag

PUBLIC_URLS = {
    "forecast_url": "https://api.open-meteo.com/v1/forecast",
    "air_url": "https://air-quality-api.open-meteo.com/v1/air-quality",
    "archive_url": "https://archive-api.open-meteo.com/v1/archive",
    "geocoding_url": "https://geocoding-api.open-meteo.com/v1/search",
    "photon_url": "https://photon.komoot.io/api",
    "metno_url": "https://api.met.no/weatherapi/locationforecast/2.0/complete",
    "alerts_url": "https://api.weather.gov/alerts/active",
    "canada_alerts_url": "https://api.weather.gc.ca/collections/weather-alerts/items",
    "germany_alerts_url": "https://api.brightsky.dev/alerts",
    "norway_alerts_url": "https://api.met.no/weatherapi/metalerts/2.0/current.json",
}
# When the setting on the right is given, the public service on the left is not used.
SAME_JOB = {
    "air_url": "forecast_url",
    "archive_url": "forecast_url",
    "photon_url": "geocoding_url",
    "canada_alerts_url": "alerts_url",
    "germany_alerts_url": "alerts_url",
    "norway_alerts_url": "alerts_url",
}
OPEN_METEO = {"forecast_url", "air_url", "archive_url", "geocoding_url"}
NEEDS_CONTACT = {"metno_url", "norway_alerts_url"}  # by MET Norway's terms of use
GETS_CONTACT = NEEDS_CONTACT | {"alerts_url"}


class Endpoint(NamedTuple):
    url: str = ""
    api_key: str | None = None
    contact: str | None = None
    turned_on_by: str | None = None
    """For a service that is off, the flag that it lacks."""


def endpoint(settings: Settings, setting: str) -> Endpoint:
    """The endpoint of the service whose address is held by `setting`, such as "air_url"."""
    if settings.demo:
        return Endpoint(f"http://sample.invalid/{setting}")
    api_key = settings.api_key if setting in OPEN_METEO else None
    contact = settings.contact if setting in GETS_CONTACT else None
    if own_url := getattr(settings, setting):
        return Endpoint(own_url, api_key, contact)
    if setting in SAME_JOB and getattr(settings, SAME_JOB[setting]):
        return Endpoint(turned_on_by=flag(setting))
    if setting in NEEDS_CONTACT and not contact:
        return Endpoint(turned_on_by="--contact")
    url = PUBLIC_URLS[setting]
    if api_key:
        url = url.replace("https://", "https://customer-")
    return Endpoint(url, api_key, contact)
