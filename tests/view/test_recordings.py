"""Real replies of the services, with their known facts, in the view."""

import pytest

from stand_ins.weather.server import Reply
from tests.support import SHARED_DATA
from tests.view.browser import IN_BROWSER, expect

RECORDINGS = SHARED_DATA / "weather"
pytestmark = [*IN_BROWSER, pytest.mark.skipif(not RECORDINGS.is_dir(), reason="needs recordings")]
RECORDED_AT = "2026-07-31T05:15-04:00"


@pytest.mark.parametrize(
    ("name", "now", "selector"),
    [
        ("toronto-summer", "16°", "#temperature .gap"),
        ("miami-thunder", "25°", "#days [href='#bolt']"),
        ("andes-snow", "-4°", "#now [href='#flake']"),
        ("svalbard-midnight-sun", "12°", "#temperature:not(:has(.night))"),
    ],
)
async def test_open_meteo(show, services, set_clock, name, now, selector):
    set_clock(RECORDED_AT)
    services.replies["forecast"] = (RECORDINGS / f"openmeteo-{name}.json").read_bytes()
    host = await show("1, 1", days=16)
    await expect(host.view("#now-temperature")).to_have_text(now)
    await expect(host.view(selector).first).to_be_attached()


async def test_met_norway_has_six_hour_rows_and_no_gusts(show, services, set_clock):
    set_clock(RECORDED_AT)
    services.replies["forecast"] = Reply(status=400)
    services.replies["metno"] = (RECORDINGS / "metno-compact-toronto.json").read_bytes()
    host = await show("43.7, -79.4", days=7, settings={"contact": "test@example.org"})
    await host.view("#days input").last.check()
    await expect(host.view("#precipitation-reading")).to_contain_text("in 6 hours")
    await expect(host.view("#wind-reading")).to_contain_text("Wind")
    await expect(host.view("#source")).to_contain_text("MET Norway")
