"""The two air quality indexes that Open-Meteo computes, and where each is used."""

from typing import NamedTuple

_EUROPEAN_ZONES = (
    "Europe/",
    "Arctic/",
    "Asia/Famagusta",
    "Asia/Nicosia",
    "Atlantic/Azores",
    "Atlantic/Canary",
    "Atlantic/Faroe",
    "Atlantic/Madeira",
    "Atlantic/Reykjavik",
)


class Scale(NamedTuple):
    name: str
    variable: str  # with "_ozone" after it, the index that ozone alone would give
    bands: dict[int, str]  # by the highest index in each
    top_band: str

    def band(self, index: int) -> str:
        return next((name for last, name in self.bands.items() if index <= last), self.top_band)


EUROPEAN = Scale(
    "European AQI",
    "european_aqi",
    {20: "good", 40: "fair", 60: "moderate", 80: "poor", 100: "very poor"},
    "extremely poor",
)
US = Scale(
    "US AQI",
    "us_aqi",
    {
        50: "good",
        100: "moderate",
        150: "unhealthy for sensitive groups",
        200: "unhealthy",
        300: "very unhealthy",
    },
    "hazardous",
)


def scale_for(zone_name: str) -> Scale:
    """Every reply names its time zone, so this works for bare coordinates too."""
    return EUROPEAN if zone_name.startswith(_EUROPEAN_ZONES) else US
