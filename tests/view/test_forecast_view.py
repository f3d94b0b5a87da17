"""The forecast view in Chromium, through the official AppBridge, under the default CSP."""

import asyncio
import re
import time

import pytest

from stand_ins.weather.replies import open_meteo
from stand_ins.weather.server import Reply
from tests.view.browser import IN_BROWSER, expect

pytestmark = IN_BROWSER
HOURLY = "quartet/forecast"


async def chart_result(host, **arguments):
    return await host.client.call_tool("weather_chart", {"city": "London"} | arguments)


async def test_now_days_and_hours(show):
    host = await show()
    await expect(host.view("#place")).to_have_text("London, England, United Kingdom")
    await expect(host.view("#now")).to_contain_text("20°Partly cloudy")
    await expect(host.view("#days .name")).to_have_text(["Fri31", "Sat1", "Sun2"])
    await expect(host.view("#hour")).to_contain_text("Fri 31 Jul, 10:00")
    await expect(host.view("#temperature .peak")).to_have_text(["23°"] * 3)
    await expect(host.view("#precipitation .bar")).to_have_count(3)
    await expect(host.view("#wind-reading")).to_contain_text("Gusts")
    await expect(host.view("#source")).to_contain_text("Open-Meteo.com (CC BY 4.0)")
    await expect(host.view(".gap, .banner:visible")).to_have_count(0)
    assert host.calls == []


async def test_pointing_at_a_bar_shows_its_hour(show):
    host = await show()
    await host.settle()
    box = await host.view("#precipitation .bar").nth(1).bounding_box()
    await host.tab.mouse.move(box["x"] + box["width"] / 2, box["y"])
    await expect(host.view("#hour")).to_have_text("Sat 1 Aug, 16:00Rain")
    await expect(host.view("#precipitation-reading")).to_contain_text("2.5 mm80% chance")


async def test_the_keyboard_alone_does_everything(show):
    host = await show()
    press = host.tab.keyboard.press
    await press("Tab")
    # The frame has a process of its own, so the focus takes a moment to enter it.
    await expect(host.view("[value=metric]")).to_be_focused()
    await press("ArrowRight")
    await expect(host.view("#now-temperature")).to_have_text("68°")
    await press("Tab")
    await press("ArrowRight")
    await expect(host.view("#hour")).to_contain_text("Sat 1 Aug, 12:00")
    await press("Tab")
    await press("Enter")  # All days
    for key, moment in [
        ("ArrowRight", "Sat 1 Aug, 13:00"),
        ("PageDown", "Sat 1 Aug, 07:00"),
        ("End", "Sun 2 Aug, 23:00"),
        ("ArrowRight", "Sun 2 Aug, 23:00"),
        ("Home", "Fri 31 Jul, 00:00"),
    ]:
        await press(key)
        await expect(host.view("#hour")).to_contain_text(moment)
    spoken = await host.frame.get_by_role("slider").get_attribute("aria-valuetext")
    assert spoken.startswith("Fri 31 Jul, 00:00, clear sky, Temperature 32°F")


async def test_a_chosen_day_stays_when_the_units_change(show):
    host = await show()
    await host.frame.get_by_role("radio", name="Sunday 2 August").check()
    await expect(host.view("#day-facts")).to_contain_text("Sunrise05:22")
    assert host.calls == []
    await host.frame.get_by_role("radio", name="imperial").check()
    await expect(host.view("#temperature .peak")).to_have_text(["73°"])
    await expect(host.view("#hour")).to_contain_text("Sun 2 Aug")
    await expect(host.view("#place")).to_have_text("London, England, United Kingdom")
    [(tool, arguments)] = host.calls
    assert tool == "weather_forecast"
    assert arguments == {"city": "London", "days": 3, "units": "imperial", "hourly": True}


async def test_it_asks_again_by_the_name_that_found_the_place(show):
    host = await show("43.7, -79.4")
    await host.view("[value=imperial]").check()
    await expect(host.view("#now-temperature")).to_have_text("68°")
    assert [arguments["city"] for _, arguments in host.calls] == ["43.7, -79.4"]


async def test_more_days_until_the_source_has_no_more(show, services):
    services.replies["forecast"] = open_meteo(days=10)
    host = await show()
    for days in 7, 10:
        await host.view("#more-days").click()
        await expect(host.view("#days label")).to_have_count(days)
    await expect(host.view("#more-days")).to_be_hidden()


async def test_a_late_reply_does_not_undo_a_later_choice(show):
    host = await show()
    call_tool, release, answered = host.client.call_tool, asyncio.Event(), asyncio.Event()

    async def slow_in_imperial(name, arguments):
        result = await call_tool(name, arguments)
        if arguments["units"] == "imperial":
            await release.wait()
            answered.set()
        return result

    host.client.call_tool = slow_in_imperial
    await host.view("[value=imperial]").check()
    await host.view("[value=metric]").check()
    await expect(host.view("#forecast")).to_have_attribute("aria-busy", "false")
    release.set()
    await answered.wait()
    await host.bridge("teardownResource", {})  # a round trip, which follows the late reply
    assert await host.view("#now-temperature").inner_text() == "20°"


async def test_a_refused_call_keeps_the_forecast(show):
    host = await show()
    await host.tab.evaluate("() => { callTool = () => Promise.reject(new Error('Not allowed')) }")
    await host.view("[value=imperial]").click()
    await expect(host.frame.get_by_role("alert")).to_contain_text("Not allowed")
    await expect(host.view("[value=metric]")).to_be_checked()
    await expect(host.view("#now-temperature")).to_have_text("20°")


async def test_without_meta_it_asks_for_the_hours(show):
    host = await show(extensions=None)
    await expect(host.view("#precipitation .bar")).to_have_count(3)
    assert [tool for tool, _ in host.calls] == ["weather_forecast"]


async def test_a_host_that_calls_no_tools_gets_no_dead_buttons(show):
    host = await show(extensions=None, can_call_tools=False)
    await expect(host.view("#days label")).to_have_count(3)
    await expect(host.view("#hour")).to_have_text("No hourly data")
    await expect(host.view("button:visible, #units:visible")).to_have_count(0)


async def test_gaps_are_gaps(open_view):
    host = await open_view()
    result = await chart_result(host, days=1)
    hours = result["_meta"][HOURLY]["hours"]
    for hour in hours[9:12]:
        del hour["temperature"]
    del hours[15:18]  # these have all of the day's rain
    await host.bridge("sendToolResult", result)
    await expect(host.view("#temperature .curve")).to_have_count(3)
    await expect(host.view("#temperature .gap")).to_have_count(2)
    await expect(host.view("#temperature-reading b")).to_have_text("no data")
    await expect(host.view("#precipitation text")).to_have_text(["No data"])


async def test_rows_that_start_at_half_past_leave_no_gap(open_view):
    host = await open_view()
    result = await chart_result(host, days=1)
    for hour in result["_meta"][HOURLY]["hours"]:
        hour["time"] = hour["time"].replace(":00+", ":30+")
    await host.bridge("sendToolResult", result)
    await expect(host.view("#hour")).to_contain_text("09:30")
    await expect(host.view(".gap")).to_have_count(0)


@pytest.mark.parametrize(("today", "hours"), [("2026-10-24", 25), ("2026-03-28", 23)])
async def test_a_day_on_which_the_clocks_change(show, services, set_clock, today, hours):
    offset = 1 if hours == 25 else 0
    set_clock(f"{today}T10:20+0{offset}:00")
    services.replies["forecast"] = open_meteo(f"{today}T10:15", offset=3600 * offset)
    host = await show()
    await host.view("#days input").nth(1).check()
    await expect(host.view("#chart")).to_have_attribute("aria-valuemax", str(hours - 1))
    await expect(host.view(".gap")).to_have_count(0)


async def test_sample_data_stays_labelled(show):
    host = await show(settings={"demo": True})
    await expect(host.view("#sample")).to_be_visible()
    await host.view("#more-days").click()
    await expect(host.view("#days label")).to_have_count(7)
    await expect(host.view("#sample")).to_be_visible()


async def test_a_forecast_from_before_an_outage_is_labelled(show, services, set_clock):
    host = await show()
    set_clock("2026-07-31T11:50+01:00")
    services.replies["forecast"] = Reply(status=400)
    await host.view("[value=imperial]").check()
    await expect(host.view("#old")).to_contain_text("old. It was fetched 90 minutes ago.")


async def test_a_chat_that_is_opened_days_later(show, services, set_clock):
    host = await show(now=time.time() + 3 * 86400)
    await expect(host.view("#old")).to_contain_text("3 days ago")
    set_clock("2026-08-03T10:20+01:00")
    services.replies["forecast"] = open_meteo("2026-08-03T10:15")
    await host.view("#update").click()
    await expect(host.view("#days .name").first).to_have_text("Mon3")
    await expect(host.view("#old")).to_be_hidden()


async def test_a_slow_call_and_its_cancellation(open_view):
    host = await open_view()
    status = host.frame.get_by_role("status")
    await host.bridge("sendToolInput", {"arguments": {"city": "Oslo"}})
    await expect(status).to_contain_text("the forecast for Oslo…")
    await host.tab.clock.fast_forward(10_000)
    await expect(status).to_have_text("Still waiting for the forecast for Oslo…")
    await host.bridge("sendToolCancelled", {"reason": "user action"})
    await expect(status).to_have_text("The forecast was cancelled.")
    await expect(host.view("#placeholder")).to_be_hidden()
    assert await host.bridge("teardownResource", {}) == {}


async def test_a_tool_error(open_view):
    host = await open_view()
    await host.run_tool("weather_chart", city="Springfield")
    await expect(host.frame.get_by_role("alert")).to_contain_text("Springfield, Illinois")
    await expect(host.view("#placeholder:visible, #forecast:visible")).to_have_count(0)


async def test_markup_from_outside_stays_text(open_view):
    host = await open_view(width=320)
    markup = '"><img src=x><i>東京' + "x" * 80
    await host.bridge("sendToolInput", {"arguments": {"city": markup}})
    await expect(host.view("#status")).to_contain_text(markup)
    result = await chart_result(host)
    result["_meta"][HOURLY] |= {"place": markup, "source": markup, "notes": [markup]}
    await host.bridge("sendToolResult", result)
    await expect(host.view("#place, #source, #notes")).to_have_text([markup] * 3)
    await expect(host.view("img, i")).to_have_count(0)
    assert await host.frame.evaluate("document.documentElement.scrollWidth") == 320


async def test_it_follows_theme_font_and_locale(show):
    host = await show(theme="light", locale="en-US")
    body = host.view("body")
    await expect(body).to_have_css("background-color", "rgb(255, 255, 255)")
    await expect(host.view("#hour")).to_contain_text(re.compile(r"Fri, Jul 31, 10:00\sAM"))
    await host.bridge("sendHostContextChange", {"theme": "dark"})
    await expect(body).to_have_css("background-color", "rgb(28, 30, 34)")
    variables = {"--font-sans": "serif", "--color-text-primary": "rgb(250, 240, 230)"}
    await host.bridge("sendHostContextChange", {"styles": {"variables": variables}, "locale": "de"})
    await expect(body).to_have_css("font-family", "serif")
    await expect(body).to_have_css("color", "rgb(250, 240, 230)")
    await expect(body).to_have_css("background-color", "rgb(28, 30, 34)")
    await expect(host.view("#precipitation .peak")).to_have_text("2,5 mm")
    await host.bridge("sendHostContextChange", {"locale": "not_a_tag"})
    await expect(host.view("#precipitation .peak")).to_have_text("2.5 mm")


@pytest.mark.parametrize("dimensions", [{"height": 800}, {"maxHeight": 550}])
async def test_it_fits_the_height_that_it_is_given(show, dimensions):
    host = await show(containerDimensions=dimensions)
    [limit] = dimensions.values()
    assert limit - 3 <= await host.frame.evaluate("document.body.offsetHeight") <= limit


async def test_sixteen_days_are_shown_one_at_a_time_when_narrow(show):
    host = await show(days=16, width=900)
    await expect(host.view("#temperature .peak")).to_have_count(16)
    await host.tab.set_viewport_size({"width": 320, "height": 900})
    await expect(host.view("#temperature .peak")).to_have_count(1)
    await host.view("#days input").last.check()
    await expect(host.view("#hour")).to_contain_text("Sat 15 Aug")


@pytest.mark.parametrize("days", [1, 3, 16])
@pytest.mark.parametrize(("width", "theme"), [(320, "dark"), (1200, "light")])
async def test_layout_and_accessibility(show, days, width, theme):
    host = await show(days=days, width=width, theme=theme, settings={"demo": True})
    await host.settle()
    assert await host.frame.evaluate("document.documentElement.scrollWidth") == width
    assert await host.accessibility_faults() == []
