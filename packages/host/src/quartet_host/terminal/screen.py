"""Everything that reaches the terminal.

Servers and models write text that we do not control, and an escape sequence can rewrite the
screen or the clipboard. So nothing else in the host prints.
"""

import contextlib
import functools
import json
import re
import sys
from typing import TYPE_CHECKING, TextIO

from quartet_mcp.kit.text import CONTROL_CHARACTERS, without_controls

if TYPE_CHECKING:
    from rich.console import Console

# With the characters that take no room, so that an argument shown for approval can hide nothing.
_UNSEEN = re.compile(f"[{CONTROL_CHARACTERS}\u200b-\u200f\u2060-\u2064\ufeff\U000e0000-\U000e01ef]")


def one_line(text: object) -> str:
    """For a name: with a line break in it, it could pose as a line of ours."""
    return " ".join(without_controls(str(text)).split())


def escaped(json_text: str) -> str:
    """The same JSON value, with an escape for each character that cannot be seen."""
    return _UNSEEN.sub(
        lambda found: json.dumps(found[0])[1:-1].replace("\x7f", r"\u007f"), json_text
    )


def as_json(value: object, indent: int | None = None) -> str:
    return escaped(json.dumps(value, ensure_ascii=False, indent=indent))


def say(text: str = "", style: str = "", end: str = "\n") -> None:
    """Print a result, on stdout."""
    _write(sys.stdout, text, style, end)


def note(text: str, style: str = "", end: str = "\n") -> None:
    """Print anything that is not the result, on stderr."""
    _write(sys.stderr, text, style, end)


def spinner(text: str) -> contextlib.AbstractContextManager[object]:
    """A moving line that shows in a terminal for as long as its `with` block runs."""
    if not sys.stderr.isatty():
        return contextlib.nullcontext()
    return _console(sys.stderr).status(text, spinner="line")


def _write(stream: TextIO, text: str, style: str, end: str) -> None:
    if style and stream.isatty():
        _console(stream).out(without_controls(text), style=style, end=end, highlight=False)
    else:
        print(without_controls(text), end=end, file=stream, flush=True)


@functools.cache
def _console(stream: TextIO) -> "Console":
    from rich.console import Console  # 35 ms that a script's pipe has no use for

    return Console(file=stream)
