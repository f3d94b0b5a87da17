"""Reading what the user types."""

import asyncio
import contextlib
import os
import threading
from concurrent.futures import Future

from quartet_host.terminal.screen import note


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
