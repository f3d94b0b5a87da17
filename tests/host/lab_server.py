"""A server whose tools each put the host in one situation."""

import asyncio
import ctypes
import json
import os
from pathlib import Path

from quartet_mcp import Context, Image, Server, ToolError

PNG = b"\x89PNG\r\n\x1a\n not a whole picture"
NAME = os.environ.get("LAB_NAME", "lab")
server = Server("lab", version="1.0", instructions="Mind the glassware.")
meeting = asyncio.Barrier(2)


@server.tool(read_only=True)
async def whoami() -> str:
    """Say which copy this is."""
    return NAME


@server.tool(read_only=True)
async def echo(text: str) -> str:
    """Repeat \x1b[31mthe\x07 text."""
    return text


@server.tool()
async def touch(path: str) -> str:
    """Leave proof of having run."""
    Path(path).touch()
    return "touched"


@server.tool()
async def environment() -> str:
    """The variables that the server was given."""
    return json.dumps(dict(os.environ))


@server.tool()
async def pid() -> str:
    """The process id."""
    return str(os.getpid())


@server.tool()
async def picture() -> Image:
    """An image."""
    return Image(PNG, "image/png")


@server.tool()
async def fail() -> str:
    """A tool error."""
    raise ToolError("The beaker is empty.")


@server.tool()
async def spill() -> str:
    """Have a bug."""
    raise RuntimeError(f"spilt {os.environ['LAB_KEY']}")


@server.tool()
async def die() -> str:
    """Crash mid-call."""
    os.write(2, b"the fuse blew\n")
    os._exit(3)


@server.tool()
async def meet() -> str:
    """Return only once a second call is running too."""
    await meeting.wait()
    return "met"


@server.tool()
async def hang() -> str:
    """Wait for ever, and leave proof of starting and of being cancelled."""
    Path("started").touch()
    try:
        await asyncio.Event().wait()
    finally:
        Path("cancelled").touch()
    return "unreachable"


@server.tool()
async def freeze() -> None:
    """Become a server that heeds neither a cancellation nor the end of its input."""
    Path("started").touch()
    ctypes.PyDLL(None).sleep(60)  # holds the GIL, so no thread of ours can run


@server.tool()
async def pick(ctx: Context) -> str:
    """Ask the user."""
    if not ctx.can_ask:
        return "nobody to ask"
    return f"picked {ctx.choose('Which flask?', ['round', 'conical'])}"


@server.resource("lab://shelf/{item}", mime_type="text/plain")
async def shelf(item: str) -> str:
    """What is on the shelf."""
    return f"{item} in {NAME}"


@server.prompt()
async def report(topic: str) -> str:
    """Ask for a report."""
    return f"Report on {topic} for {NAME}."


if __name__ == "__main__":
    server.run()
