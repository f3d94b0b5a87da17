"""uvicorn's HTTP connection, with the limits that it lacks.

Left alone, it waits for ever for headers of any size, queues any number of requests on one
connection, and waits for ever for a client to read. All of that happens before or after our app's
part, so only the connection can end it.
"""

import asyncio
import time

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

MAX_HEADER_BYTES = 64 * 2**10
MAX_PIPELINED = 16  # requests that wait on one connection for an earlier one's response
SECONDS_TO_SEND_HEADERS = 10
SECONDS_TO_READ = 30  # without taking any of the response


class BoundedConnection(HttpToolsProtocol):
    _header_bytes: int | None = 0  # None while a body is being read
    _waiting_since: float | None = None
    """When the client connected, or began to send with no request of its own being served."""
    _unsent_bytes = 0
    _last_read_at = 0.0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._waiting_since = time.monotonic()

    def data_received(self, data: bytes) -> None:
        if self._header_bytes is not None:
            self._header_bytes += len(data)
        super().data_received(data)
        if (self._header_bytes or 0) > MAX_HEADER_BYTES:
            self.send_400_response("The request's headers are too large.")
        if len(self.pipeline) > MAX_PIPELINED:
            self.pipeline.clear()
            self.transport.abort()
        if self.cycle and not self.cycle.response_complete:
            self._waiting_since = None
        elif self._waiting_since is None:
            self._waiting_since = time.monotonic()

    def on_headers_complete(self) -> None:
        self._header_bytes = None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._header_bytes = 0
        super().on_message_complete()

    def resume_writing(self) -> None:
        self._last_read_at = time.monotonic()
        super().resume_writing()

    def drop_if_stalled(self, now: float) -> None:
        """Call this every second. One sweep costs less than a timer for each request."""
        unsent_bytes = self.transport.get_write_buffer_size()
        if not unsent_bytes or unsent_bytes != self._unsent_bytes:
            self._unsent_bytes, self._last_read_at = unsent_bytes, now
        is_not_reading = now - self._last_read_at > SECONDS_TO_READ
        is_not_sending = now - (self._waiting_since or now) > SECONDS_TO_SEND_HEADERS
        if is_not_reading or is_not_sending:
            self.transport.abort()  # `close` would wait until the buffer had been read
