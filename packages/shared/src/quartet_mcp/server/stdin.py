"""Reading stdin for the event loop.

The loop watches a pipe itself, which is the quickest way. It can watch neither a file nor a pipe
on Windows, so there a thread reads. Either way a thread notices when the host closes its end,
since the loop may be stuck by then. A thread that reads must get past unread input to notice.
"""

import asyncio
import contextlib
import threading
from collections import deque
from collections.abc import Callable

from quartet_mcp.wire import streams

_CHUNK_BYTES = 64 * 2**10
_BYTES_READ_AHEAD = 2**20


class Stdin:
    def __init__(
        self, descriptor: int, on_chunk: Callable[[bytes], None], on_hang_up: Callable[[], None]
    ) -> None:
        """`on_chunk` runs on the loop, last with an empty chunk. `on_hang_up` runs on a thread.

        No chunk is delivered before `resume`.
        """
        self._descriptor = descriptor
        self._on_chunk = on_chunk
        self._on_hang_up = on_hang_up
        self._loop = asyncio.get_running_loop()
        self._is_watched = streams.is_watchable(descriptor)
        self._is_paused, self._is_closed = True, False
        self._read_ahead: deque[bytes] = deque()
        self._bytes_ahead = 0
        self._room = threading.Condition()  # guards `_bytes_ahead`
        threading.Thread(target=self._run_thread, daemon=True).start()

    def resume(self) -> None:
        self._is_paused = self._is_closed
        if not self._is_watched:
            self._loop.call_soon(self._deliver_read_ahead)
        elif not self._is_paused:
            self._loop.add_reader(self._descriptor, self._read_on_loop)

    def pause(self) -> None:
        self._is_paused = True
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
                while self._read_on_thread():
                    pass
        self._on_hang_up()

    def _read_on_thread(self) -> bytes:
        chunk = streams.read(self._descriptor, _CHUNK_BYTES)
        with self._room:
            self._room.wait_for(lambda: self._bytes_ahead < _BYTES_READ_AHEAD or not chunk)
            self._bytes_ahead += len(chunk)
        self._read_ahead.append(chunk)
        self._loop.call_soon_threadsafe(self._deliver_read_ahead)
        return chunk

    def _deliver_read_ahead(self) -> None:
        for _ in range(len(self._read_ahead)):  # what comes meanwhile waits for the next turn
            if self._is_paused:
                return
            chunk = self._read_ahead.popleft()
            with self._room:
                self._bytes_ahead -= len(chunk)
                self._room.notify()
            self._on_chunk(chunk)
