"""Launch all four servers and show a tool, a resource, a prompt and a tool error.

The tour needs no network and no key, and leaves your own notes alone.
"""

import argparse
import contextlib
import http.server
import socketserver
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path

from quartet_host.commands.support import options
from quartet_host.config import own_servers
from quartet_host.config.entry import Entry
from quartet_host.errors import HostError
from quartet_host.servers.connection import Options
from quartet_host.servers.host import Host
from quartet_host.servers.parts import parts_of
from quartet_host.terminal.display import preview, show_wire
from quartet_host.terminal.screen import as_json, say
from quartet_mcp.wire.jsonrpc import Json

_LINES_SHOWN = 15
_LIVE_PAGE = "https://modelcontextprotocol.io/"
_SAMPLE_PAGE = b"""<!doctype html>
<title>A sample page</title>
<nav><a href="/">Home</a> <a href="/about">About</a></nav>
<article>
  <h1>What an MCP server offers</h1>
  <p>The tour serves this sample page itself. Only the article is kept, as Markdown.</p>
  <ul>
    <li><b>Tools</b> are functions that a model decides to call.</li>
    <li><b>Resources</b> are documents that a host reads by URI.</li>
    <li><b>Prompts</b> are ready-made requests that a user picks.</li>
  </ul>
</article>
<footer>Menus and footers like this one are left out.</footer>
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--live", action="store_true", help="use the real weather service and the real web"
    )
    options.add_wire_option(parser)


async def run(args: argparse.Namespace) -> int:
    with contextlib.ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="quartet-tour-")))
        page = _LIVE_PAGE if args.live else stack.enter_context(serve_sample_page())
        entries = tour_entries(scratch, live=args.live)
        async with Host(entries, Options(on_wire=show_wire if args.wire else None)) as host:
            tour = _Tour(host)
            await tour.walk(page, can_search=any("BRAVE_API_KEY" in e.env for e in entries))
    if tour.surprises:
        raise HostError(f"\n{tour.surprises} of the tour's steps did not go as they should.")
    say("\nNext: `quartet list`, `quartet chat`, or `quartet install claude-desktop`.", "bold")
    return 0


def tour_entries(scratch: Path, *, live: bool) -> list[Entry]:
    """Orders and notes never get the user's settings, so they cannot reach the user's data."""
    flags = {"notes": ["--db", str(scratch / "notes.db")]}
    if not live:
        flags |= {"weather": ["--demo"], "web-tools": ["--allow-host", "127.0.0.1"]}
    return [
        Entry(
            own.name,
            own.command + flags.get(own.name, []),
            own.env if live and own.name in own_servers.ONLINE else {},
        )
        for own in own_servers.default_entries()
    ]


class _Tour:
    def __init__(self, host: Host) -> None:
        self.surprises = 0
        self._host = host

    async def walk(self, page: str, *, can_search: bool) -> None:
        say("The host launches each server and asks for its tools", "bold")
        for server in self._host.servers:
            tools = ", ".join(tool.name for tool in server.tools)
            say(server.failure or f"    {server.name:<10} {tools}")
        await self._call("A tool", "weather_forecast", city="London", days=2)
        await self._call("A tool that reads a shop's export", "get_order_status", order_id="1042")
        await self._call(
            "A tool error, which a model can act on",
            "get_order_status",
            fails=True,
            order_id="9999",
        )
        await self._call("A tool that reads a web page", "web_fetch", url=page)
        if can_search:
            await self._call("A web search", "web_search", query="Model Context Protocol", count=3)
        await self._call("A tool that writes", "save_note", title="Trip", content="Pack a coat.")

        servers = {server.name: server for server in self._host.servers}
        uri = "notes://note/Trip"
        with self._step("A resource: the same note, by its URI", f"read {uri}"):
            self._show(await servers["notes"].use(lambda client: client.read_resource(uri)))
        name, order = "customer_reply", {"order_id": "1042"}
        with self._step("A prompt, filled in by its server", f"prompt {name} {_words(order)}"):
            self._show(await servers["orders"].use(lambda client: client.get_prompt(name, order)))

    async def _call(self, heading: str, tool: str, *, fails: bool = False, **given: object) -> None:
        with self._step(heading, f"call {tool} {_words(given)}"):
            result = await self._host.tool(tool).call(given)
            self.surprises += bool(result.get("isError")) != fails
            self._show(result)

    @contextlib.contextmanager
    def _step(self, heading: str, command: str) -> Iterator[None]:
        say(f"\n{heading}", "bold")
        say(f"  $ quartet {command}", "cyan")
        try:
            yield
        except HostError as error:
            self.surprises += 1
            say(f"    {error}", "red")

    def _show(self, result: Json) -> None:
        say(preview(parts_of(result), _LINES_SHOWN), "red" if result.get("isError") else "")


def _words(arguments: Json) -> str:
    return " ".join(
        f"{name}={as_json(value) if ' ' in str(value) else value}"
        for name, value in arguments.items()
    )


class _SamplePage(http.server.BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        if self.path != "/sample":
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(_SAMPLE_PAGE)

    def log_message(self, format: str, *args: object) -> None:
        """Say nothing: the default writes each request on stderr."""


@contextlib.contextmanager
def serve_sample_page() -> Iterator[str]:
    # Not HTTPServer, whose look-up of its own name can wait on DNS.
    with socketserver.TCPServer(("127.0.0.1", 0), _SamplePage) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}/sample"
        finally:
            server.shutdown()
