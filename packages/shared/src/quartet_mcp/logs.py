"""Logging to stderr that never blocks, since some hosts open that pipe and never read it."""

import atexit
import contextlib
import logging
import queue
import threading

from quartet_mcp.wire import streams

_MAX_WAITING = 1000
_MAX_CHARACTERS = 20_000


class _StderrHandler(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._waiting: queue.Queue[str | None] = queue.Queue(_MAX_WAITING)
        self._writer = threading.Thread(target=self._write, daemon=True)
        self._writer.start()
        atexit.register(self._finish)

    def emit(self, record: logging.LogRecord) -> None:
        from quartet_mcp.kit.text import escape_controls  # most launches log nothing

        # Logged text may come from a client or a web page, and must not control the terminal.
        self._offer(escape_controls(self.format(record)[:_MAX_CHARACTERS]) + "\n")

    def _offer(self, line: str | None) -> None:
        with contextlib.suppress(queue.Full):
            self._waiting.put_nowait(line)

    def _write(self) -> None:
        # Not through sys.stderr: its lock, if held by this thread, would block the exit.
        with contextlib.suppress(OSError):
            while line := self._waiting.get():
                unwritten = line.encode("utf-8", "backslashreplace")
                while unwritten:
                    unwritten = unwritten[streams.write(2, unwritten) :]

    def _finish(self) -> None:
        self._offer(None)
        self._writer.join(timeout=0.5)


def log_to_stderr(level: str) -> None:
    logging.basicConfig(
        level=level.upper(),
        format="%(levelname)s %(name)s: %(message)s",
        handlers=[_StderrHandler()],
    )
    for name in ("httpx", "httpcore"):  # they log whole URLs and headers, keys included
        logging.getLogger(name).setLevel(logging.WARNING)
