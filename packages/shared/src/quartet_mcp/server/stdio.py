"""The stdio transport: one message per line, and leaving when the host does."""

import asyncio
import contextlib
import os
import signal
import threading
import time
from typing import Any

from quartet_mcp.server import streams
from quartet_mcp.server.connection import Connection
from quartet_mcp.server.registry import Server
from quartet_mcp.wire.jsonrpc import encode
from quartet_mcp.wire.lines import LineSplitter

GRACE_AT_END_OF_INPUT = 10.0
GRACE_AT_SIGNAL = 1.0
_SECONDS_TO_CLEAN_UP = 3
_CHUNK_BYTES = 64 * 2**10
_CHUNKS_READ_AHEAD = 16
_WRITE_BYTES = 8 * 2**10  # small enough that the host reads one while we make the next


def serve(server: Server) -> None:
    asyncio.run(_Stdio(server, *streams.take_over()).serve())


class _Stdio:
    def __init__(self, server: Server, incoming: int, outgoing: int) -> None:
        self._server = server
        self._incoming = incoming
        self._outgoing = outgoing
        self._chunks: asyncio.Queue[bytes] = asyncio.Queue()
        self._read_ahead = threading.Semaphore(_CHUNKS_READ_AHEAD)
        self._unwritten = bytearray()
        self._is_write_due = False
        self._writes = 0
        self._grace = GRACE_AT_END_OF_INPUT

    async def serve(self) -> None:
        self._loop = asyncio.get_running_loop()
        connection = self._connection = Connection(self._server, self._send)
        async with self._server.running():
            self._serving = asyncio.create_task(self._feed(connection))
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, lambda *_: self._stop(GRACE_AT_SIGNAL))
            threading.Thread(target=self._read, daemon=True).start()
            await asyncio.wait([self._serving])
            if self._serving.cancelled():
                await connection.close(self._grace)
            self._write()
        threading.Thread(target=self._exit_if_stuck, args=(0,), daemon=True).start()

    def _read(self) -> None:
        """A thread, because asyncio can watch neither a file nor, on Windows, a pipe."""
        with contextlib.suppress(RuntimeError):  # the loop has closed
            while chunk := streams.read(self._incoming, _CHUNK_BYTES):
                self._loop.call_soon_threadsafe(self._chunks.put_nowait, chunk)
                self._read_ahead.acquire()
            self._loop.call_soon_threadsafe(self._chunks.put_nowait, b"")
        self._exit_if_stuck(GRACE_AT_END_OF_INPUT)

    async def _feed(self, connection: Connection) -> None:
        lines = LineSplitter()
        while True:
            chunk = await self._chunks.get()
            self._read_ahead.release()
            for line in lines.feed(chunk or b"\n"):  # the last line may lack its newline
                if connection.free_slots <= 0:
                    await connection.wait_for_slot()
                connection.receive(line)
            if not chunk:
                return await connection.close(GRACE_AT_END_OF_INPUT)

    def _send(self, message: Any) -> None:
        """Replies that finish together share one write, which costs more than making them."""
        self._unwritten += encode(message) + b"\n"
        if len(self._connection.calls) <= 1 or len(self._unwritten) > _WRITE_BYTES:
            self._write()
        elif not self._is_write_due:
            self._is_write_due = True
            self._loop.call_soon(self._write)

    def _write(self) -> None:
        """This blocks while the host is not reading, so replies can never pile up in memory."""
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
        threading.Thread(target=self._exit_if_stuck, args=(grace,), daemon=True).start()
        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._serving.cancel)

    def _exit_if_stuck(self, grace: float) -> None:
        """A blocked write or a thread that never ends must not leave an orphan process behind."""
        while True:
            writes_before = self._writes
            time.sleep(grace + _SECONDS_TO_CLEAN_UP)
            if self._writes == writes_before:  # else the host is still reading, however slowly
                os._exit(1)
