"""The chart, checked by its pixels."""

import base64
import io
import json

import msgspec
import pytest
from PIL import Image, ImageColor

from quartet_weather.render import chart
from quartet_weather.results import ForecastReport
from stand_ins.weather.server import Reply


async def picture(weather, **arguments):
    _, image, _ = (await weather.result("weather_chart", **arguments))["content"]
    return Image.open(io.BytesIO(base64.b64decode(image["data"]))).convert("RGB")


def heights(image, colour, hour, top, bottom, days=1):
    """The rows in which a colour appears at an hour of the chart."""
    x = round(chart.LEFT + hour / (24 * days) * (chart.RIGHT - chart.LEFT))
    return [y for y in range(top, bottom) if image.getpixel((x, y)) == ImageColor.getrgb(colour)]


def line(image, hour):
    return heights(image, chart.WARM, hour, chart.TOP, chart.MIDDLE)


def bar(image, hour, days=1):
    return heights(image, chart.WET, hour, chart.RAIN_TOP, chart.BOTTOM, days)


def shows(image, colour):
    return ImageColor.getrgb(colour) in {rgb for _, rgb in image.getcolors(10**6)}


async def test_text_picture_and_resource(weather):
    result = await weather.result("weather_chart", city="London")
    text, image, embedded = result["content"]
    assert "structuredContent" not in result
    assert text["text"] == await weather.text(city="London", days=3)
    assert image["mimeType"] == "image/png"
    assert base64.b64decode(image["data"]).startswith(b"\x89PNG")
    assert json.loads(embedded["resource"]["text"]) == await weather.data(city="London", days=3)


@pytest.mark.parametrize("days", [1, 3, 16])
async def test_rain_is_drawn_in_its_own_hour(weather, days):
    image = await picture(weather, city="London", days=days)
    wet = [hour for hour in range(24 * days) if bar(image, hour + 0.4, days)]
    assert wet == list(range(16, 24 * days, 24))


async def test_the_line_follows_the_temperature(weather):
    image = await picture(weather, city="London", days=1)
    early, middle, late = (line(image, hour)[0] for hour in (2, 12, 22))
    assert early > middle > late and abs((early - middle) - (middle - late)) <= 2


@pytest.mark.parametrize(("sunset", "is_dark"), [("07-31T00:00", True), ("08-01T00:00", False)])
async def test_polar_night_is_shaded_and_midnight_sun_is_not(weather, services, sunset, is_dark):
    daily = services.replies["forecast"]["daily"]
    daily["sunrise"][0], daily["sunset"][0] = "2026-07-31T00:00", f"2026-{sunset}"
    image = await picture(weather, city="London", days=1)
    assert bool(heights(image, chart.NIGHT, 12.5, chart.TOP, chart.MIDDLE)) == is_dark


async def test_a_gap_is_hatched_and_breaks_the_line(weather, services):
    hourly = services.replies["forecast"]["hourly"]
    hourly["temperature_2m"][3:6] = hourly["precipitation"][4:7] = [None] * 3
    image = await picture(weather, city="London", days=1)
    assert line(image, 1.5) and not line(image, 4.5) and line(image, 7.5)
    for panel in (chart.TOP, chart.MIDDLE), (chart.RAIN_TOP, chart.BOTTOM):
        assert heights(image, chart.RULE, 4.5, *panel)
        assert not heights(image, chart.RULE, 7.5, *panel)


@pytest.mark.parametrize("arguments", [{}, {"days": 16, "units": "imperial"}, {"city": "1, -2"}])
async def test_the_embedded_resource_is_what_its_uri_reads_back(connect, arguments):
    result = await (await connect(default_city="東京")).result("weather_chart", **arguments)
    embedded = result["content"][2]["resource"]
    restarted = await connect()
    assert (await restarted.client.read_resource(embedded["uri"]))["contents"] == [embedded]


async def test_no_hours_at_all(weather, services):
    del services.replies["forecast"]["hourly"]
    image = await picture(weather, city="London")
    assert not shows(image, chart.WARM)


async def test_an_old_or_sample_picture_says_so_itself(weather, connect, services, clock):
    assert not shows(await picture(weather, city="London"), chart.WARNING)
    services.replies["forecast"] = Reply(status=400)
    clock.advance(900)
    assert shows(await picture(weather, city="London"), chart.WARNING)
    assert shows(await picture(await connect(demo=True), city="London"), chart.WARNING)


async def test_the_largest_chart_is_far_below_the_hosts_cap(weather):
    assert len(json.dumps(await weather.result("weather_chart", city="東京", days=16))) < 200_000


@pytest.mark.parametrize(
    ("city", "title"),
    [("東京", "Tokyo, Japan"), ("Lodz", "Łódź, Łódź Voivodeship, Poland"), ("1, 1", "1°N, 1°E")],
)
async def test_the_title(weather, city, title):
    report = msgspec.convert(await weather.data(city=city), ForecastReport)
    assert chart.title_for(report) == title
    report.place = "東京タワー, 港区, Japan"
    assert chart.title_for(report).endswith("°E, Japan")
