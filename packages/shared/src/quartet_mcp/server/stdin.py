"""Reading stdin for the event loop.

The loop watches a pipe itself, which is the quickest way. It can watch neither a file nor a pipe
on Windows, so there a thread reads. Either way a thread notices when the host closes its end,
since the loop may be stuck by then.
"""

import asyncio
import contextlib
import threading
from collections.abc import Callable

from quartet_mcp.wire import streams

_CHUNK_BYTES = 64 * 2**10
_CHUNKS_READ_AHEAD = 16


class Stdin:
    def __init__(
        self, descriptor: int, on_chunk: Callable[[bytes], None], on_hang_up: Callable[[], None]
    ) -> None:
        """`on_chunk` runs on the loop, last with an empty chunk. `on_hang_up` runs on a thread."""
        self._descriptor = descriptor
        self._on_chunk = on_chunk
        self._on_hang_up = on_hang_up
        self._is_watched = streams.is_watchable(descriptor)
        self._is_closed = False
        self._unpaused = threading.Event()
        self._read_ahead = threading.Semaphore(_CHUNKS_READ_AHEAD)

    def start(self) -> None:
        self._loop = asyncio.get_running_loop()
        self.resume()
        threading.Thread(target=self._run_thread, daemon=True).start()

    def resume(self) -> None:
        if not self._is_closed:
            self._unpaused.set()
            if self._is_watched:
                self._loop.add_reader(self._descriptor, self._read_on_loop)

    def pause(self) -> None:
        self._unpaused.clear()
        if self._is_watched:
            self._loop.remove_reader(self._descriptor)

    def close(self) -> None:
        self._is_closed = True
        self.pause()

    def _read_on_loop(self) -> None:
        chunk = streams.read(self._descriptor, _CHUNK_BYTES)
        if not chunk:
            self.close()
        self._on_chunk(chunk)

    def _run_thread(self) -> None:
        if self._is_watched:
            streams.wait_for_hang_up(self._descriptor)
        else:
            with contextlib.suppress(RuntimeError):  # the loop has closed
                self._read_on_thread()
        self._on_hang_up()

    def _read_on_thread(self) -> None:
        while chunk := streams.read(self._descriptor, _CHUNK_BYTES):
            self._loop.call_soon_threadsafe(self._hand_over, chunk)
            self._read_ahead.acquire()
            self._unpaused.wait()
        self._loop.call_soon_threadsafe(self._hand_over, b"")

    def _hand_over(self, chunk: bytes) -> None:
        self._read_ahead.release()
        if not self._is_closed:
            self._on_chunk(chunk)
