"""A server with one of everything, good behaviour and bad, for the protocol's tests."""

import asyncio
import logging
import time
from typing import Annotated, Literal

import msgspec

from quartet_mcp import (
    Audio,
    Context,
    EmbeddedResource,
    Image,
    ResourceLink,
    Result,
    Server,
    ToolError,
)


class Missing(LookupError):
    pass


class Line(msgspec.Struct):
    name: str
    note: str | None = None


class Receipt(msgspec.Struct):
    count: int
    lines: list[Line]
    unit: Literal["kg", "lb"] | None = None


class Booking(msgspec.Struct):
    extras: list[Literal["wifi", "lunch"]]
    seats: int = 2


def create_server(personal=False):
    server = Server(
        "lab",
        version="1.2.3",
        expected_errors=(Missing,),
        announces_changes=True,
        personal=personal,
    )
    server.events = []
    add_tools_that_answer(server)
    add_tools_that_misbehave(server, server.events)
    add_tools_that_ask_and_remember(server, server.events)
    add_resources_and_prompt(server)
    return server


def add_tools_that_answer(server):
    reads = server.tool(read_only=True)

    @server.tool(read_only=True, title="Echo")
    async def echo(text: str) -> str:
        """Say it back."""
        print("a stray print:", text[:1])
        return text

    @reads
    async def receipt(
        count: Annotated[int, msgspec.Meta(ge=1, le=9)] = 1,
        names: list[str] | None = None,
        unit: Literal["kg", "lb"] | None = None,
    ) -> Result[Receipt]:
        """Make a receipt.

        Args:
            count: How many,
                in all.
        """
        return Result(Receipt(count, [Line(name) for name in names or []], unit), ["A receipt"])

    @reads
    async def everything():
        """Return each type of content."""
        return [
            "text",
            Image(b"\x89PNG", "image/png"),
            Audio(b"RIFF", "audio/wav"),
            EmbeddedResource.of("lab://blob", b"\x00", "application/octet-stream"),
            ResourceLink("lab://fixed", "fixed"),
        ]

    @reads
    async def repeat(times: int) -> str:
        """Give a long answer."""
        return "x" * times


def add_tools_that_misbehave(server, events):
    reads = server.tool(read_only=True)

    @reads
    async def wait(seconds: float, ctx: Context, stubborn: bool = False) -> str:
        """Take a while."""
        ctx.progress(0, 2, "starting")
        try:
            await asyncio.sleep(seconds)
        except asyncio.CancelledError:
            events.append("cancelled")
            if not stubborn:
                raise
        ctx.progress(2, 2)
        events.append("waited")
        return "done"

    @reads
    async def fail(how: Literal["tool", "expected", "bug", "unencodable", "cancel", "log"]) -> str:
        """Go wrong."""
        if how == "unencodable":
            return "\ud800"
        if how == "log":
            logging.getLogger("lab").error("\x1b[2J" + "x" * 5000)
            return "logged"
        raise {
            "tool": ToolError("Try another"),
            "expected": Missing("Not here"),
            "bug": RuntimeError("key=hunter2"),
            "cancel": asyncio.CancelledError(),
        }[how]

    @reads
    async def block() -> str:
        """Wait on a thread that outlives the request."""
        await asyncio.to_thread(time.sleep, 3600)

    @reads
    async def freeze() -> str:
        """Block the event loop."""
        time.sleep(3600)


def add_tools_that_ask_and_remember(server, events):
    reads = server.tool(read_only=True)

    @reads
    async def history(ctx: Context) -> str:
        """Say who calls, and what has happened."""
        return " ".join([ctx.caller, *events]).strip()

    @server.tool(destructive=True)
    async def erase(what: str, ctx: Context) -> str:
        """Ask twice, then erase."""
        if not ctx.confirm(f"Erase {what}?", about=len(events)):
            return "kept"
        way = ctx.choose("How?", ["fast", "slow"])
        events.append(f"erased {what} {way}")
        return events[-1]

    @reads
    async def book(ctx: Context) -> str:
        """Ask with a form."""
        return str(ctx.ask("Book a room", Booking)) if ctx.can_ask else "cannot ask"

    @reads
    async def sign_in(ctx: Context) -> str:
        """Send the user to a page."""
        return str(ctx.open_url("Sign in", "https://example.com/")) if ctx.can_open_url else "no"

    @reads
    async def touch(uri: str) -> str:
        """Announce changes."""
        server.resource_changed(uri)
        server.list_changed("resources")
        return "touched"


def add_resources_and_prompt(server):
    async def numbers(cursor):
        start = int(cursor or 0)
        links = [ResourceLink(f"lab://item/{n}", str(n)) for n in range(start, start + 2)]
        return links, None if start else "2"

    async def suggest(typed):
        return [f"{typed}{n}" for n in range(150)]

    @server.resource("lab://fixed", title="Fixed")
    async def fixed() -> str:
        """Always there."""
        return "fixed text"

    @server.resource(
        "lab://item/{name}",
        mime_type="application/json",
        listing=numbers,
        complete={"name": suggest},
    )
    async def item(name: str) -> Line:
        """One item."""
        if name == "gone":
            raise Missing("No such item")
        return Line(name)

    @server.prompt(title="Brief", complete={"topic": suggest})
    async def brief(topic: str, words: int = 10):
        """Ask for a brief."""
        return [f"{topic} in {words} words", ResourceLink("lab://fixed", "fixed")]


if __name__ == "__main__":
    create_server().run()
