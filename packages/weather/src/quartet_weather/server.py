"""The weather server: its tools, resource and prompt. The work is done in `service`."""

import functools
from datetime import date
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from quartet_mcp import (
    Content,
    Context,
    EmbeddedResource,
    Image,
    Result,
    Server,
    Text,
    cli,
    expand_uri,
)
from quartet_mcp.wire.content import to_json
from quartet_weather import __version__
from quartet_weather.errors import WeatherError
from quartet_weather.guidance import INSTRUCTIONS, OUTING_BRIEF, USUAL_PLACE
from quartet_weather.results import AlertsReport, ForecastReport, View
from quartet_weather.settings import Settings, UnitSystem

if TYPE_CHECKING:
    from quartet_weather.chart_service import ChartService
    from quartet_weather.service import Chooser, Weather

NAME = "quartet-weather"
FORECAST_URI = "weather://{city}/forecast"
MAX_DAYS = 16
Days = Annotated[int, Meta(ge=1, le=MAX_DAYS)]


def create_server(settings: Settings) -> Server:
    instructions = INSTRUCTIONS
    if settings.default_city:
        instructions += USUAL_PLACE.format(city=settings.default_city)
    server = Server(
        NAME, version=__version__, instructions=instructions, expected_errors=(WeatherError,)
    )

    # The package's one place of deferred imports: httpx waits for a call, Pillow for a chart.
    @functools.cache
    def weather() -> "Weather":
        from quartet_weather.service import Weather

        service = Weather(settings)
        server.on_close(service.close)
        return service

    @functools.cache
    def charts() -> "ChartService":
        from quartet_weather.chart_service import ChartService

        return ChartService(weather())

    def view(days: int | None, units: UnitSystem | None, hourly: bool, start: date | None) -> View:
        return View(days or (2 if hourly else 7), units or settings.units, hourly, start)

    async def complete_city(typed: str) -> list[str]:
        return await weather().suggest(typed)

    @server.tool(read_only=True, open_world=True, title="Weather forecast")
    async def weather_forecast(
        ctx: Context,
        city: str | None = None,
        days: Days | None = None,
        units: UnitSystem | None = None,
        hourly: bool = False,
        start_date: date | None = None,
    ) -> Result[ForecastReport]:
        """The weather now and the forecast for a named place, anywhere in the world.

        Args:
            city: A town, with its region or country if known: "Paris" or "Portland, OR".
            days: How many days; today is the first. Default 7, or 2 with hourly.
            units: Leave out for the user's usual units.
            hourly: Add each hour, for questions such as "tomorrow at 4 pm".
            start_date: Begin on this later day (YYYY-MM-DD) in place of today.
        """
        shown = view(days, units, hourly, start_date)
        report, text = await weather().forecast(city, shown, _chooser(ctx))
        return Result(report, [text])

    @server.tool(read_only=True, open_world=True, title="Forecast by coordinates")
    async def get_forecast(
        latitude: Annotated[float, Meta(ge=-90, le=90)],
        longitude: Annotated[float, Meta(ge=-180, le=180)],
        days: Days | None = None,
        units: UnitSystem | None = None,
        hourly: bool = False,
        start_date: date | None = None,
    ) -> Result[ForecastReport]:
        """The weather now and the forecast for a point given by coordinates.

        Args:
            latitude: Degrees north; south is negative.
            longitude: Degrees east; west is negative.
            days: How many days; today is the first. Default 7, or 2 with hourly.
            units: Leave out for the user's usual units.
            hourly: Add each hour, for questions such as "tomorrow at 4 pm".
            start_date: Begin on this later day (YYYY-MM-DD) in place of today.
        """
        shown = view(days, units, hourly, start_date)
        report, text = await weather().forecast((latitude, longitude), shown)
        return Result(report, [text])

    @server.tool(read_only=True, open_world=True, title="US weather alerts")
    async def weather_alerts(ctx: Context, city: str | None = None) -> Result[AlertsReport]:
        """Official warnings, watches and advisories in force. Only the US is covered.

        Args:
            city: A town such as "Phoenix, AZ", or "latitude, longitude".
        """
        report, text = await weather().alerts(city, _chooser(ctx))
        return Result(report, [text])

    @server.tool(read_only=True, open_world=True, title="Weather chart")
    async def weather_chart(
        ctx: Context, city: str | None = None, days: Days = 3, units: UnitSystem | None = None
    ) -> list[Content]:
        """A picture of temperature and rain by hour, with the daily forecast beside it.

        Args:
            city: A town such as "Portland, OR", or "latitude, longitude".
            days: How many days; today is the first.
            units: Leave out for the user's usual units.
        """
        shown = View(days, units or settings.units)
        report, text, png = await charts().chart(city, shown, _chooser(ctx))
        return [Text(text), Image(png, "image/png"), _embed(report)]

    @server.resource(
        FORECAST_URI,
        mime_type="application/json",
        title="Forecast for a city",
        complete={"city": complete_city},
    )
    async def forecast(city: str) -> ForecastReport:
        """The weather now and for each of the next 16 days."""
        report, _ = await weather().forecast(city, View(MAX_DAYS, settings.units))
        return report

    @server.prompt(title="Plan an outing", complete={"city": complete_city})
    async def plan_outing(
        ctx: Context, city: str | None = None, when: str = "today"
    ) -> list[Content]:
        """Suggest things to do that suit the forecast.

        Args:
            city: Where the outing is.
            when: In your own words, such as "Saturday afternoon".
        """
        report, _ = await weather().forecast(city, View(MAX_DAYS, settings.units), _chooser(ctx))
        when = when.strip() or "today"
        brief = OUTING_BRIEF.format(place=report.place, when=when, time=report.time)
        return [_embed(report), Text(brief)]

    return server


def _chooser(ctx: Context) -> "Chooser | None":
    return ctx.choose if ctx.can_ask else None


def _embed(report: ForecastReport) -> EmbeddedResource:
    uri = expand_uri(FORECAST_URI, city=report.place)
    return EmbeddedResource.of(uri, to_json(report).decode(), "application/json")


def main() -> None:
    cli.main(NAME, __version__, Settings, create_server)
