"""How calls, results, progress and wire messages look in the terminal."""

import re
import shlex
import sys
import textwrap
from collections.abc import Iterable

from quartet_host.servers.parts import Part
from quartet_host.terminal.screen import escaped, note, one_line
from quartet_mcp.wire.jsonrpc import Json

_PREVIEW_WIDTH = 96
_PLAIN_IN_CMD = re.compile(r"[\w@+=:./\\-]+")


def command_line(words: Iterable[str]) -> str:
    """A command as it can be pasted into this system's shell."""
    if sys.platform == "win32":
        return " ".join(map(_quoted_for_cmd, words))
    return shlex.join(words)


def _quoted_for_cmd(word: str) -> str:
    """Not `subprocess.list2cmdline`, which leaves `&` and `(` for cmd to act on."""
    if _PLAIN_IN_CMD.fullmatch(word):
        return word
    # Before a quote, backslashes are doubled. So is the quote itself.
    inside = re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""')
    return f'"{inside}"'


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
