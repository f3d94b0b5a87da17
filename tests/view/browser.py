"""Headless Chromium, and a host in it that shows a view through the official AppBridge."""

import contextlib
import shutil
from pathlib import Path

import pytest

from stand_ins.web import Site, page

HERE = Path(__file__).parent
BRIDGE = HERE / "dist" / "host.js"
AXE = HERE / "node_modules" / "axe-core" / "axe.min.js"
SHOWS_VIEWS = {"io.modelcontextprotocol/ui": {"mimeTypes": ["text/html;profile=mcp-app"]}}
# The tests of a module share one browser, and so one event loop.
IN_BROWSER = [pytest.mark.browser, pytest.mark.asyncio(loop_scope="module")]

# What a host allows a view that asks for nothing more.
DEFAULT_CSP = (
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:"
)
# Left to itself, Chromium contacts Google's services. Here it can resolve no name at all.
OFFLINE_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@contextlib.asynccontextmanager
async def chromium():
    playwright = pytest.importorskip("playwright.async_api", reason="run .ci/browser")
    program = shutil.which("chromium")
    if not program or not BRIDGE.exists():
        pytest.skip("run .ci/browser")
    playwright.expect.set_options(timeout=20_000)
    async with playwright.async_playwright() as driver:
        yield await driver.chromium.launch(executable_path=program, args=OFFLINE_FLAGS)


def expect(locator):
    """Playwright's assertions, which wait. The default tests are collected without Playwright."""
    import playwright.async_api

    return playwright.async_api.expect(locator)


class Host:
    """One tab with one view in it. `view(selector)` finds an element of the view."""

    def __init__(self, tab, client):
        self.tab = tab
        self.client = client
        self.calls = []  # the tool calls that the view has made
        self.errors = []  # script errors, and breaches of the CSP
        tab.on("pageerror", self.errors.append)
        tab.on("console", lambda line: line.type == "error" and self.errors.append(line.text))

    @property
    def frame(self):
        return self.tab.frames[1]

    def view(self, selector):
        return self.frame.locator(selector)

    async def call_tool(self, name, arguments):
        self.calls.append((name, arguments))
        return await self.client.call_tool(name, arguments)

    async def bridge(self, method, params):
        return await self.tab.evaluate(f"params => bridge.{method}(params)", params)

    async def run_tool(self, name, **arguments):
        """Call a tool as the model would, and pass the call on to the view."""
        await self.bridge("sendToolInput", {"arguments": arguments})
        await self.bridge("sendToolResult", await self.client.call_tool(name, arguments))

    async def settle(self):
        """Wait until the frame has the height that the view asked for."""
        await self.frame.wait_for_function(
            "() => innerHeight === Math.ceil(document.body.getBoundingClientRect().height)"
        )

    async def accessibility_faults(self):
        await self.frame.evaluate(AXE.read_text(encoding="utf-8"))
        found = await self.frame.evaluate("axe.run()")
        return [
            (rule["id"], node["html"]) for rule in found["violations"] for node in rule["nodes"]
        ]


async def view_of(client, tool_name):
    """The HTML of a tool's view, found as a host finds it."""
    [tool] = [tool for tool in await client.list_tools() if tool["name"] == tool_name]
    [contents] = (await client.read_resource(tool["_meta"]["ui"]["resourceUri"]))["contents"]
    return contents["text"]


@contextlib.asynccontextmanager
async def hosting(browser, client, html, *, now, width=720, can_call_tools=True, **host_context):
    """Show `html` from an origin of its own, under the default CSP. `now` is a Unix time."""
    host_routes = {
        "/": page('<link rel="icon" href="data:,"><body><script src="/host.js"></script>'),
        "/host.js": page(BRIDGE.read_bytes(), "text/javascript"),
    }
    view_routes = {"/": page(html, headers={"Content-Security-Policy": DEFAULT_CSP})}
    context = await browser.new_context(
        viewport={"width": width, "height": 900},
        device_scale_factor=2,
        locale="en-GB",
        timezone_id="Asia/Kolkata",  # the user is not at the place
    )
    async with context:
        with Site(host_routes) as host_site, Site(view_routes) as view_site:
            await context.clock.install(time=now)
            host = Host(await context.new_page(), client)
            await host.tab.expose_function("callTool", host.call_tool)
            await host.tab.goto(host_site.url)
            capabilities = {"serverTools": {}} if can_call_tools else {}
            await host.tab.evaluate(
                "options => openView(options)",
                {"url": view_site.url, "hostContext": host_context, "capabilities": capabilities},
            )
            yield host
            assert not host.errors
