"""Everything that reaches the terminal or comes from it.

Servers and models write text that we do not control, and an escape sequence can rewrite the
screen or the clipboard. So nothing else in the host prints.
"""

import asyncio
import contextlib
import functools
import json
import os
import re
import sys
import threading
from concurrent.futures import Future
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from rich.console import Console

# Control characters except tab and newline, and the marks that reorder the text around them.
_CONTROLS = "\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069"
_CONTROL = re.compile(rf"\x1b\[[0-9;?]*[A-Za-z]|[{_CONTROLS}]")
# Also what takes no room, so that an argument shown for approval can hide nothing.
_UNSEEN = re.compile(f"[{_CONTROLS}\u200b-\u200f\u2060-\u2064\ufeff\U000e0000-\U000e01ef]")


def clean(text: str) -> str:
    return _CONTROL.sub("", text)


def one_line(text: object) -> str:
    """For a name: with a line break in it, it could pose as a line of ours."""
    return " ".join(clean(str(text)).split())


def escaped(json_text: str) -> str:
    """The same JSON value, with escapes where `clean` would have lost characters."""
    return _UNSEEN.sub(
        lambda found: json.dumps(found[0])[1:-1].replace("\x7f", r"\u007f"), json_text
    )


def as_json(value: object, indent: int | None = None) -> str:
    return escaped(json.dumps(value, ensure_ascii=False, indent=indent))


def say(text: str = "", style: str = "") -> None:
    """Print a result, on stdout."""
    _write(sys.stdout, text, style, "\n")


def note(text: str, style: str = "", end: str = "\n") -> None:
    """Print anything that is not the result, on stderr."""
    _write(sys.stderr, text, style, end)


def _write(stream: TextIO, text: str, style: str, end: str) -> None:
    if style and stream.isatty():
        _console(stream).out(clean(text), style=style, end=end, highlight=False)
    else:
        print(clean(text), end=end, file=stream, flush=True)


@functools.cache
def _console(stream: TextIO) -> "Console":
    from rich.console import Console  # 35 ms that a script's pipe has no use for

    return Console(file=stream)


class Keyboard:
    """Lines from stdin, read on a thread so that servers are heard and Ctrl+C works meanwhile."""

    def __init__(self) -> None:
        self._pending: Future[bytes] | None = None

    async def ask(self, prompt: str) -> str | None:
        """The line that the user typed, or None at the end of input."""
        # A blocked read cannot be cancelled. If its question was, it serves the next one,
        # unless its line came before this prompt.
        if self._pending is None or self._pending.done():
            self._pending = Future()
            self._pending.set_running_or_notify_cancel()
            threading.Thread(target=_read_line, args=(self._pending,), daemon=True).start()
        note(prompt, "bold", end="")
        line = await asyncio.wrap_future(self._pending)
        if not line or not os.isatty(0):
            note("")  # no echo ended the prompt's line
        return line.decode("utf-8", "replace").strip() if line else None


def _read_line(answer: Future[bytes]) -> None:
    line = b""
    # Unbuffered: a thread that holds the lock of sys.stdin would abort Python's exit.
    with contextlib.suppress(OSError), open(0, "rb", buffering=0, closefd=False) as stdin:
        line = stdin.readline()
    answer.set_result(line)
