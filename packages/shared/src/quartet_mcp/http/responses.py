"""Reading the messages in an HTTP response, which is plain JSON or a stream of events."""

from collections.abc import AsyncGenerator

import httpx

from quartet_mcp.wire.jsonrpc import MAX_MESSAGE_BYTES
from quartet_mcp.wire.lines import LineSplitter


class MessageReader:
    """It remembers its place in a stream of events, so that a broken stream can be resumed."""

    def __init__(self) -> None:
        self.last_event_id = ""
        self.retry_seconds = 1.0

    def messages_in(self, response: httpx.Response) -> AsyncGenerator[bytes, None]:
        is_stream = response.headers.get("content-type", "").startswith("text/event-stream")
        return self._events(response) if is_stream else _whole_body(response)

    async def _events(self, response: httpx.Response) -> AsyncGenerator[bytes, None]:
        """An event is some `field: value` lines, and then a blank line."""
        lines = LineSplitter(keep_blank=True)
        data = bytearray()
        async for chunk in response.aiter_raw():
            for line in lines.feed(chunk):
                field, _, value = line.partition(b":")
                if field == b"data":
                    data += value.strip()
                elif line.strip():
                    self._remember(field, value.strip())
                elif data:
                    yield bytes(data)
                    data.clear()
            _check_size(data)

    def _remember(self, field: bytes, value: bytes) -> None:
        if field == b"id":
            self.last_event_id = value.decode(errors="replace")
        elif field == b"retry" and value.isdigit():
            self.retry_seconds = float(value) / 1000


async def _whole_body(response: httpx.Response) -> AsyncGenerator[bytes, None]:
    data = bytearray()
    async for chunk in response.aiter_raw():
        data += chunk
        _check_size(data)
    if data:
        yield bytes(data)


def _check_size(data: bytearray) -> None:
    if len(data) > MAX_MESSAGE_BYTES:
        raise ConnectionError(f"The server sent a message over {MAX_MESSAGE_BYTES} bytes")
