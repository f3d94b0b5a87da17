"""Launch all four servers and show a tool, a resource, a prompt and a tool error.

The tour needs no network and no key, and leaves your own notes alone.
"""

import argparse
import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

from quartet_host.commands.support import options
from quartet_host.commands.support.tour_samples import serve_sample_page, write_sample_notes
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
_LIVE_SERVERS = ("weather", "web-tools")
_LIVE_PAGE = "https://modelcontextprotocol.io/"
_NEXT_STEPS = (
    ("quartet call weather_chart city=London --open", "an interactive forecast in your browser"),
    ("quartet call find_orders --help", "a tool's arguments"),
    ("quartet chat", "let a model use the tools"),
    ("quartet install claude-desktop", "add the servers to a desktop host"),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--live", action="store_true", help="use the real weather service and the real web"
    )
    options.add_wire_option(parser)


async def run(args: argparse.Namespace) -> int:
    with contextlib.ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="quartet-tour-")))
        page = _LIVE_PAGE if args.live else stack.enter_context(serve_sample_page())
        write_sample_notes(scratch / "notes")
        entries = tour_entries(scratch, live=args.live)
        async with Host(entries, Options(on_wire=show_wire if args.wire else None)) as host:
            tour = _Tour(host)
            await tour.walk(page, can_search=any("BRAVE_API_KEY" in e.env for e in entries))
    if tour.surprises:
        raise HostError(f"\n{tour.surprises} of the tour's steps did not go as they should.")
    say("\nNext", "bold")
    for command, purpose in _NEXT_STEPS:
        say(f"  {command:<47} {purpose}")
    return 0


def tour_entries(scratch: Path, *, live: bool) -> list[Entry]:
    """Orders and notes never get the user's settings, so they cannot reach the user's data."""
    flags = {"notes": ["--folder", str(scratch / "notes"), "--db", str(scratch / "index.db")]}
    if not live:
        flags |= {"weather": ["--demo"], "web-tools": ["--allow-host", "127.0.0.1"]}
    return [
        Entry(
            own.name,
            own.command + flags.get(own.name, []),
            own.env if live and own.name in _LIVE_SERVERS else {},
        )
        for own in own_servers.default_entries()
    ]


class _Tour:
    def __init__(self, host: Host) -> None:
        self.surprises = 0
        self._host = host
        self._servers = {server.name: server for server in host.servers}

    async def walk(self, page: str, *, can_search: bool) -> None:
        say("The host launches each server and asks for its tools", "bold")
        for server in self._host.servers:
            tools = ", ".join(tool.name for tool in server.tools)
            say(server.failure or f"    {server.name:<10} {tools}")
        await self._weather()
        await self._orders()
        await self._web(page, can_search=can_search)
        await self._notes()

    async def _weather(self) -> None:
        await self._call("A tool", "weather_forecast", city="London", days=2)
        await self._call("Air quality and pollen", "weather_air", city="London", days=1)

    async def _orders(self) -> None:
        await self._call("A shop at a glance, from an export or a live shop", "shop_summary")
        await self._call(
            "A tool error, which a model can act on",
            "get_order_status",
            fails=True,
            order_id="9999",
        )
        name, order = "customer_reply", {"order_id": "1042"}
        with self._step("A prompt, filled in by its server", f"prompt {name} {_words(order)}"):
            orders = self._servers["orders"]
            self._show(await orders.use(lambda client: client.get_prompt(name, order)))

    async def _web(self, page: str, *, can_search: bool) -> None:
        await self._call("A web page as Markdown; PDF and Office files too", "web_fetch", url=page)
        if can_search:
            await self._call("A web search", "web_search", query="Model Context Protocol", count=3)

    async def _notes(self) -> None:
        await self._call(
            "A tool that writes, here to a folder of Markdown files",
            "save_note",
            title="Trip",
            content="Pack a coat. See [[London]].",
        )
        await self._call("The notes that link to a note", "list_notes", links_to="London")
        await self._call("One section of a note", "read_note", title="London", section="Museums")
        uri = "notes://note/Trip"
        with self._step("A resource: the new note, by its URI", f"read {uri}"):
            self._show(await self._servers["notes"].use(lambda client: client.read_resource(uri)))

    async def _call(self, heading: str, tool: str, *, fails: bool = False, **given: object) -> None:
        with self._step(heading, f"call {tool} {_words(given)}"):
            result = await self._host.tool(tool).call(given)
            self.surprises += bool(result.get("isError")) != fails
            self._show(result)

    @contextlib.contextmanager
    def _step(self, heading: str, command: str) -> Iterator[None]:
        say(f"\n{heading}", "bold")
        say(f"  $ quartet {command}".rstrip(), "cyan")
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
