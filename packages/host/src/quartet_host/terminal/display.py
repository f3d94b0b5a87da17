"""How calls, results, progress and wire messages look in the terminal."""

import textwrap
from collections.abc import Iterable

from quartet_host.servers.parts import Part
from quartet_host.terminal.screen import escaped, note, one_line
from quartet_mcp.wire.jsonrpc import Json

_PREVIEW_WIDTH = 96


def preview(parts: Iterable[Part], most_lines: int) -> str:
    """The start of a result, indented so that it cannot pass for the host's own words."""
    lines = [line for part in parts for line in str(part).splitlines() if line.strip()]
    start = [line[: most_lines * _PREVIEW_WIDTH + 1] for line in lines[: most_lines + 1]]
    rows = [row for line in start for row in textwrap.wrap(line, _PREVIEW_WIDTH)]
    shown = rows if len(rows) <= most_lines else [*rows[:most_lines], "..."]
    return "\n".join(f"    {row}" for row in shown)


def show_progress(update: Json) -> None:
    total = f"/{update['total']}" if "total" in update else ""
    note("    " + one_line(f"{update.get('progress')}{total} {update.get('message', '')}"), "dim")


def show_wire(server: str, direction: str, line: bytes) -> None:
    message = escaped(line.decode("utf-8", "replace").strip())
    note(f"{one_line(server)} {direction} {message}", "dim")
