"""Reading the messages in an HTTP response, which is plain JSON or a stream of events."""

from collections.abc import AsyncGenerator

import httpx

from quartet_mcp.wire.jsonrpc import MAX_MESSAGE_BYTES
from quartet_mcp.wire.lines import LineSplitter


async def messages_in(response: httpx.Response) -> AsyncGenerator[bytes, None]:
    is_stream = response.headers.get("content-type", "").startswith("text/event-stream")
    lines = LineSplitter(keep_blank=True)
    data = bytearray()
    async for chunk in response.aiter_raw():
        if not is_stream:
            data += chunk
        for line in lines.feed(chunk) if is_stream else ():
            if line.startswith(b"data:"):
                data += line.removeprefix(b"data:").strip()
            elif data and not line.strip():
                yield bytes(data)
                data.clear()
        if len(data) > MAX_MESSAGE_BYTES:
            raise ConnectionError(f"The server sent a message over {MAX_MESSAGE_BYTES} bytes")
    if data and not is_stream:
        yield bytes(data)
