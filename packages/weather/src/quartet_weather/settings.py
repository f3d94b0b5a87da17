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
        Flag("Your email address or site. Turns on the MET Norway fallback.", "CONTACT"),
    ] = None
    timeout: Annotated[float, Flag("The deadline for one whole call.", "SECONDS")] = 15.0
    forecast_url: Annotated[str | None, Flag("Another Open-Meteo forecast endpoint.", "URL")] = None
    geocoding_url: Annotated[str | None, Flag("Another Open-Meteo search endpoint.", "URL")] = None
    metno_url: Annotated[str | None, Flag("Another MET Norway forecast endpoint.", "URL")] = None
    alerts_url: Annotated[str | None, Flag("Another NWS active alerts endpoint.", "URL")] = None
    api_key: Annotated[
        str | None, Secret("OPEN_METEO_API_KEY", "A paid Open-Meteo key, for commercial use.")
    ] = None

    def __post_init__(self) -> None:
        if not 0 < self.timeout <= 300:
            raise ValueError("--timeout must be above 0 and at most 300 seconds")
        if self.contact and not (self.contact.isascii() and self.contact.isprintable()):
            raise ValueError("--contact goes in an HTTP header, so it must be plain ASCII")
        for name in ("forecast", "geocoding", "metno", "alerts"):
            url = getattr(self, f"{name}_url")
            if url and not url.lower().startswith(("http://", "https://")):
                raise ValueError(f"--{name}-url must start with http:// or https://")
