"""The stdio transport: one message per line, and leaving when the host does.

Memory stays bounded in both directions. Input is paused while the connection has no room for
another request. Output is written with blocking calls, so a host that stops reading stops us.

A blocked write or a stuck handler stops the event loop too. So whenever the server should end, a
thread makes sure that it does, and no orphan process is left behind.
"""

import asyncio
import logging
import os
import signal
import threading
import time
from collections import deque
from typing import Any

from quartet_mcp.server.connection import Connection
from quartet_mcp.server.registry import Server
from quartet_mcp.server.stdin import Stdin
from quartet_mcp.wire import streams
from quartet_mcp.wire.jsonrpc import encode
from quartet_mcp.wire.lines import LineSplitter

GRACE_AT_END_OF_INPUT = 10.0
GRACE_AT_SIGNAL = 1.0
SECONDS_TO_CLEAN_UP = 3.0
_WRITE_BYTES = 8 * 2**10  # small enough that the host reads one while we make the next

log = logging.getLogger(__name__)


def serve(server: Server) -> None:
    asyncio.run(_Stdio(server, *streams.take_over()).serve())


class _Stdio:
    def __init__(self, server: Server, incoming: int, outgoing: int) -> None:
        self._server = server
        self._incoming = incoming
        self._outgoing = outgoing
        self._splitter = LineSplitter()
        self._backlog: deque[bytes] = deque()  # lines for which the connection has no room yet
        self._feeding: asyncio.Task[None] | None = None
        self._input_ended = asyncio.Event()
        self._unwritten = bytearray()
        self._is_write_due = False
        self._writes = 0
        self._grace = GRACE_AT_END_OF_INPUT

    async def serve(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._connection = Connection(self._server, self._send)
        # Before the server starts, since the host may give up on a start that hangs.
        self._stdin = Stdin(self._incoming, self._receive, self._exit_if_stuck_after_input)
        async with self._server.running():
            self._serving = asyncio.create_task(self._serve_all_input())
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, lambda *_: self._stop(GRACE_AT_SIGNAL))
            self._stdin.resume()
            await asyncio.wait([self._serving])
            if self._serving.cancelled():
                self._stdin.close()
                self._backlog.clear()
                await self._connection.close(self._grace)
            self._write()
        self._start_exit_timer(grace=0)

    async def _serve_all_input(self) -> None:
        await self._input_ended.wait()
        if self._feeding:
            await self._feeding
        await self._connection.close(GRACE_AT_END_OF_INPUT)

    def _receive(self, chunk: bytes) -> None:
        """Take what was read from stdin. An empty chunk is the end of input."""
        for line in self._splitter.feed(chunk or b"\n"):  # the last line may lack its newline
            if self._backlog or self._connection.free_slots <= 0:
                self._backlog.append(line)
            else:
                self._connection.receive(line)
        if self._backlog and not self._feeding:
            self._stdin.pause()
            self._feeding = asyncio.create_task(self._feed_backlog())
        if not chunk:
            self._input_ended.set()

    async def _feed_backlog(self) -> None:
        while self._backlog:
            await self._connection.wait_for_slot()
            if self._backlog:  # a signal may have emptied it meanwhile
                self._connection.receive(self._backlog.popleft())
        self._feeding = None
        self._stdin.resume()

    def _send(self, message: Any) -> None:
        """Replies that finish together share one write, which costs more than making them."""
        self._unwritten += encode(message) + b"\n"
        if len(self._connection.calls) <= 1 or len(self._unwritten) > _WRITE_BYTES:
            self._write()
        elif not self._is_write_due:
            self._is_write_due = True
            self._loop.call_soon(self._write)

    def _write(self) -> None:
        self._is_write_due = False
        try:
            while self._unwritten:
                del self._unwritten[: streams.write(self._outgoing, self._unwritten)]
                self._writes += 1
        except OSError:  # the host is gone
            self._unwritten.clear()
            self._stop(grace=0)

    def _stop(self, grace: float) -> None:
        if grace >= self._grace:
            return  # already stopping
        self._grace = grace
        self._start_exit_timer(grace)
        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._serving.cancel)

    def _start_exit_timer(self, grace: float) -> None:
        threading.Thread(target=self._exit_if_stuck, args=(grace,), daemon=True).start()

    def _exit_if_stuck_after_input(self) -> None:
        self._exit_if_stuck(GRACE_AT_END_OF_INPUT)

    def _exit_if_stuck(self, grace: float) -> None:
        while True:
            writes_before = self._writes
            time.sleep(grace + SECONDS_TO_CLEAN_UP)
            if self._writes == writes_before:  # else the host is still reading, however slowly
                log.error("The host has left or told us to stop. Ending with work still running.")
                time.sleep(0.1)  # for the thread that writes the log
                os._exit(1)
