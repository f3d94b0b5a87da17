"""The server's flags and environment variables."""

from typing import Annotated, Literal

import msgspec

from quartet_mcp.settings import Flag, Secret

UnitSystem = Literal["metric", "imperial"]


class Settings(msgspec.Struct, frozen=True):
    demo: Annotated[bool, Flag("Serve labelled sample weather, with no network.")] = False
    units: Annotated[UnitSystem, Flag("Units for calls that name none.")] = "metric"
    default_city: Annotated[str | None, Flag("The place for calls that name none.", "CITY")] = None
    contact: Annotated[
        str | None,
        Flag(
            "Your email address or site. Turns on MET Norway: the fallback, and Norway's alerts.",
            "CONTACT",
        ),
    ] = None
    timeout: Annotated[float, Flag("The deadline for one whole call.", "SECONDS")] = 15.0
    forecast_url: Annotated[str | None, Flag("Another Open-Meteo forecast endpoint.", "URL")] = None
    air_url: Annotated[str | None, Flag("Another Open-Meteo air quality endpoint.", "URL")] = None
    archive_url: Annotated[str | None, Flag("Another Open-Meteo archive endpoint.", "URL")] = None
    geocoding_url: Annotated[str | None, Flag("Another Open-Meteo search endpoint.", "URL")] = None
    photon_url: Annotated[str | None, Flag("Another Photon search endpoint.", "URL")] = None
    metno_url: Annotated[str | None, Flag("Another MET Norway forecast endpoint.", "URL")] = None
    alerts_url: Annotated[str | None, Flag("Another NWS active alerts endpoint.", "URL")] = None
    canada_alerts_url: Annotated[str | None, Flag("Another ECCC alerts endpoint.", "URL")] = None
    germany_alerts_url: Annotated[
        str | None, Flag("Another Bright Sky alerts endpoint.", "URL")
    ] = None
    norway_alerts_url: Annotated[str | None, Flag("Another MetAlerts endpoint.", "URL")] = None
    api_key: Annotated[
        str | None, Secret("OPEN_METEO_API_KEY", "A paid Open-Meteo key, for commercial use.")
    ] = None

    def __post_init__(self) -> None:
        if not 0 < self.timeout <= 300:
            raise ValueError("--timeout must be above 0 and at most 300 seconds")
        if self.contact and not (self.contact.isascii() and self.contact.isprintable()):
            raise ValueError("--contact goes in an HTTP header, so it must be plain ASCII")
        for name, value in msgspec.structs.asdict(self).items():
            is_url = name.endswith("_url") and value
            if is_url and not value.lower().startswith(("http://", "https://")):
                raise ValueError(f"{flag(name)} must start with http:// or https://")


def flag(setting: str) -> str:
    return "--" + setting.replace("_", "-")
