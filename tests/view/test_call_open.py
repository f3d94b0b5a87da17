"""`quartet call --open`, as the real command, and the lesson's view."""

import contextlib
import json
import os
import subprocess
import sys
import time

import httpx
import pytest

from quartet_mcp.client import Client
from quartet_mcp.links import Subprocess
from stand_ins.web import Site, text
from tests.support import ROOT, installed
from tests.view.browser import HERE, expect, hosting, view_of

COIN = [sys.executable, str(ROOT / "examples" / "coin.py")]
SERVERS = {
    "weather": {"command": installed("quartet-weather"), "args": ["--demo"]},
    "lab": {"command": sys.executable, "args": [str(HERE / "lab_server.py")]},
}
in_module_loop = pytest.mark.asyncio(loop_scope="module")


@pytest.fixture
def command(tmp_path):
    config = tmp_path / "servers.json"
    config.write_text(json.dumps({"mcpServers": SERVERS}), encoding="utf-8")
    return [installed("quartet"), "call", "--config", str(config), "--open"]


@contextlib.contextmanager
def opened(*words):
    """Yields the address that the command gives to the browser, which here only prints it."""
    browser = f"\"{sys.executable}\" -c \"print('OPENED', '%s')\""
    env = os.environ | {"BROWSER": browser}
    with subprocess.Popen(words, env=env, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield next(line.split()[1] for line in process.stdout if line.startswith("OPENED"))
        finally:
            process.terminate()
            process.communicate(timeout=60)


def test_a_tool_with_no_view_is_not_run(command):
    done = subprocess.run([*command, "lab/write"], capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stdout) == (1, "")
    assert "write has no view" in done.stderr


def test_only_the_secret_path_answers_and_only_for_tools_that_a_view_may_call(command):
    with opened(*command, "lab/echo", "text=hi") as url, httpx.Client(trust_env=False) as http:
        assert url.startswith("http://127.0.0.1:")
        assert http.get(url).status_code == 200
        origin = url.rsplit("/", 2)[0]
        assert http.get(f"{origin}/").status_code == 404
        assert http.post(f"{origin}/call").status_code == 404
        for name, answer in [("write", "written"), ("for_the_model", "that a view may call")]:
            result = http.post(f"{url}call", json={"name": name}).json()
            assert answer in result["content"][0]["text"]


@pytest.mark.browser
@in_module_loop
async def test_the_forecast_works(command, browser):
    with opened(*command, "weather/weather_chart", "city=Tokyo") as url:
        tab = await browser.new_page()
        await tab.goto(url)
        view = tab.frame_locator("iframe")
        await expect(view.locator("#place")).to_contain_text("Tokyo")
        await view.locator("[value=imperial]").check()
        await expect(view.locator("#temperature-reading")).to_contain_text("°F")


@pytest.mark.browser
@in_module_loop
async def test_a_view_has_no_network_and_the_user_approves_its_writes(command, browser):
    markup = "</script><!--"
    with opened(*command, "lab/echo", f"text={markup}") as url, Site({"/": text("hi")}) as site:
        tab = await browser.new_page()
        await tab.goto(url)
        view = tab.frames[1]

        async def reply_to(**message):
            await view.wait_for_function("() => window.received")
            await view.evaluate("m => { received = []; parent.postMessage(m, '*') }", message)
            await view.wait_for_function("() => received.some((m) => m.id || m.params.content)")
            return await view.evaluate("received.at(-1)")

        result = await reply_to(method="ui/notifications/initialized")
        assert result["params"]["content"][0]["text"] == markup
        write = {"id": 1, "method": "tools/call", "params": {"name": "write"}}
        tab.once("dialog", lambda dialog: dialog.dismiss())
        assert "did not allow" in (await reply_to(**write))["error"]["message"]
        tab.once("dialog", lambda dialog: dialog.accept())
        assert (await reply_to(**write))["result"]["content"][0]["text"] == "written"

        await view.evaluate("url => fetch(url, { mode: 'no-cors' }).catch(() => {})", site.url)
        assert site.seen == []


@pytest.mark.browser
@in_module_loop
async def test_the_lessons_view_works_in_the_official_bridge(browser):
    async with Client(Subprocess(COIN)) as client:
        html = await view_of(client, "flip")
        assert len(html.splitlines()) == 20
        async with hosting(browser, client, html, now=time.time()) as host:
            await host.bridge("sendToolResult", {"content": [{"type": "text", "text": "Edge"}]})
            await expect(host.view("h1")).to_have_text("Edge")
            await host.view("button").click()
            await expect(host.view("h1")).not_to_have_text("Edge")
            assert await host.view("h1").inner_text() in ("Heads", "Tails")
            assert await host.bridge("teardownResource", {}) == {}
