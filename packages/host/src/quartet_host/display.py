"""How calls, results, progress and wire messages look in the terminal."""

from collections.abc import Iterable
from typing import Any

from quartet_host.content import Part
from quartet_host.terminal import escaped, note, one_line

Json = dict[str, Any]
_PREVIEW_WIDTH = 160


def preview(parts: Iterable[Part], most_lines: int) -> str:
    """The start of a result, indented so that it cannot pass for the host's own words."""
    lines = [line for part in parts for line in str(part).splitlines() if line.strip()]
    shown = [shortened(line, _PREVIEW_WIDTH) for line in lines[:most_lines]]
    if len(lines) > most_lines:
        shown.append(f"... ({len(lines) - most_lines} more lines)")
    return "\n".join(f"    {line}" for line in shown)


def shortened(line: str, width: int) -> str:
    return line if len(line) <= width else line[: width - 3] + "..."


def show_progress(update: Json) -> None:
    total = f"/{update['total']}" if "total" in update else ""
    note("    " + one_line(f"{update.get('progress')}{total} {update.get('message', '')}"), "dim")


def show_wire(server: str, direction: str, line: bytes) -> None:
    message = escaped(line.decode("utf-8", "replace").strip())
    note(f"{one_line(server)} {direction} {message}", "dim")
