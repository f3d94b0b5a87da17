"""The weather server: its tools, resources and prompt. The work is done in `service`."""

from datetime import date
from pathlib import Path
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
from quartet_mcp.wire import apps
from quartet_mcp.wire.content import to_json
from quartet_weather import __version__
from quartet_weather.errors import WeatherError
from quartet_weather.guidance import OUTING_BRIEF, instructions
from quartet_weather.results import (
    MAX_AIR_DAYS,
    MAX_DAYS,
    MAX_PAST_DAYS,
    AirReport,
    AlertsReport,
    ForecastReport,
    View,
)
from quartet_weather.settings import Settings, UnitSystem

if TYPE_CHECKING:
    from collections.abc import Callable

    from quartet_weather.service import Chooser, Weather

NAME = "quartet-weather"
FORECAST_URI = "weather://{city}/forecast"
DAYS_URI = "weather://{city}/forecast/{days}/{units}"
VIEW_URI = "ui://weather/forecast"
Days = Annotated[int, Meta(ge=1, le=MAX_PAST_DAYS)]
DaysAhead = Annotated[int, Meta(ge=1, le=MAX_DAYS)]
AirDays = Annotated[int, Meta(ge=1, le=MAX_AIR_DAYS)]


def create_server(settings: Settings) -> Server:
    server = Server(
        NAME,
        version=__version__,
        instructions=instructions(settings.default_city),
        expected_errors=(WeatherError,),
    )

    @server.service
    def weather() -> "Weather":
        from quartet_weather.service import Weather

        return Weather(settings)

    _add_tools(server, weather, settings.units)
    _add_resources_and_prompt(server, weather, settings.units)
    return server


def _add_tools(server: Server, weather: "Callable[[], Weather]", usual_units: UnitSystem) -> None:
    def view(days: int | None, units: UnitSystem | None, hourly: bool, start: date | None) -> View:
        return View(days or (2 if hourly else 7), units or usual_units, hourly, start)

    @server.tool(read_only=True, open_world=True, title="Weather forecast")
    async def weather_forecast(
        ctx: Context,
        city: str | None = None,
        days: Days | None = None,
        units: UnitSystem | None = None,
        hourly: bool = False,
        start_date: date | None = None,
    ) -> Result[ForecastReport]:
        """The weather now, up to 16 days ahead or in the past, for a named place anywhere.

        Args:
            city: A town, landmark or address, with its region if known: "Portland, OR".
            days: How many days. Default 7, or 2 with hourly.
            units: Leave out for the user's usual units.
            hourly: Add each hour, for questions such as "tomorrow at 4 pm".
            start_date: The first day, if not today. It can be in the past, back to 1940.
        """
        wanted = view(days, units, hourly, start_date)
        shown = await weather().forecast(city, wanted, _chooser(ctx))
        return Result(shown.report, [shown.text])

    @server.tool(read_only=True, open_world=True, title="Forecast by coordinates")
    async def get_forecast(
        latitude: Annotated[float, Meta(ge=-90, le=90)],
        longitude: Annotated[float, Meta(ge=-180, le=180)],
        days: Days | None = None,
        units: UnitSystem | None = None,
        hourly: bool = False,
        start_date: date | None = None,
    ) -> Result[ForecastReport]:
        """The same as weather_forecast, for a point given by coordinates.

        Args:
            latitude: Degrees north; south is negative.
            longitude: Degrees east; west is negative.
            days: How many days. Default 7, or 2 with hourly.
            units: Leave out for the user's usual units.
            hourly: Add each hour.
            start_date: The first day, if not today.
        """
        wanted = view(days, units, hourly, start_date)
        shown = await weather().forecast((latitude, longitude), wanted)
        return Result(shown.report, [shown.text])

    @server.tool(read_only=True, open_world=True, title="Air quality and pollen")
    async def weather_air(
        ctx: Context, city: str | None = None, days: AirDays = 3
    ) -> Result[AirReport]:
        """Air quality now and by day, anywhere. Pollen for Europe.

        Args:
            city: A place, or "latitude, longitude".
            days: How many days; today is the first.
        """
        report, text = await weather().air(city, days, _chooser(ctx))
        return Result(report, [text])

    @server.tool(read_only=True, open_world=True, title="Weather alerts")
    async def weather_alerts(ctx: Context, city: str | None = None) -> Result[AlertsReport]:
        """Official warnings in force. Covers the US, Canada, Germany and Norway.

        Args:
            city: A place, or "latitude, longitude".
        """
        report, text = await weather().alerts(city, _chooser(ctx))
        return Result(report, [text])

    @server.tool(read_only=True, open_world=True, title="Weather chart", view=VIEW_URI)
    async def weather_chart(
        ctx: Context, city: str | None = None, days: DaysAhead = 3, units: UnitSystem | None = None
    ) -> Result[None]:
        """A picture of temperature and rain by hour, with the daily forecast beside it.

        Args:
            city: A place, or "latitude, longitude".
            days: How many days; today is the first.
            units: Leave out for the user's usual units.
        """
        wanted = View(days, units or usual_units)
        chart = await weather().chart(city, wanted, _chooser(ctx))
        report, text, found_by = chart.by_day
        uri = expand_uri(DAYS_URI, city=found_by, days=str(days), units=wanted.units)
        content: list[Content] = [Text(text), Image(chart.png, "image/png"), _embed(uri, report)]
        # Hosts give `_meta` to the view and not to the model, so the hours cost no tokens.
        shows_views = apps.EXTENSION in ctx.extensions
        for_view = {"quartet/forecast": chart.by_hour} if shows_views else None
        return Result(None, content, meta=for_view)


def _add_resources_and_prompt(
    server: Server, weather: "Callable[[], Weather]", usual_units: UnitSystem
) -> None:
    async def complete_city(typed: str) -> list[str]:
        return await weather().suggest(typed)

    @server.resource(
        FORECAST_URI,
        mime_type="application/json",
        title="Forecast for a city",
        complete={"city": complete_city},
    )
    async def forecast(city: str) -> ForecastReport:
        """The weather now and for each of the next 16 days."""
        return await forecast_days(city, MAX_DAYS, usual_units)

    @server.resource(
        DAYS_URI,
        mime_type="application/json",
        title="Some days of a city's forecast",
        complete={"city": complete_city},
    )
    async def forecast_days(city: str, days: DaysAhead, units: UnitSystem) -> ForecastReport:
        """The same for 1 to 16 days, in metric or imperial units. A chart embeds this."""
        return (await weather().forecast(city, View(days, units))).report

    @server.resource(VIEW_URI, title="Interactive forecast", meta={"ui": {"prefersBorder": True}})
    async def forecast_view() -> str:
        """The page that a host with MCP Apps shows for weather_chart."""
        return (Path(__file__).parent / "render" / "view.html").read_text(encoding="utf-8")

    @server.prompt(title="Plan an outing", complete={"city": complete_city})
    async def plan_outing(
        ctx: Context, city: str | None = None, when: str = "today"
    ) -> list[Content]:
        """Suggest things to do that suit the forecast.

        Args:
            city: Where the outing is.
            when: In your own words, such as "Saturday afternoon".
        """
        wanted = View(MAX_DAYS, usual_units)
        report, _, found_by = await weather().forecast(city, wanted, _chooser(ctx))
        when = when.strip() or "today"
        brief = OUTING_BRIEF.format(place=report.place, when=when, time=report.time)
        return [_embed(expand_uri(FORECAST_URI, city=found_by), report), Text(brief)]


def _chooser(ctx: Context) -> "Chooser | None":
    return ctx.choose if ctx.can_ask else None


def _embed(uri: str, report: ForecastReport) -> EmbeddedResource:
    return EmbeddedResource.of(uri, to_json(report).decode(), "application/json")


def main() -> None:
    cli.main(NAME, __version__, Settings, create_server)
