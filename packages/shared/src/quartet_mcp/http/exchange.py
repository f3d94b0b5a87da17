"""One HTTP request and its response, over ASGI: plain JSON, or a stream of server-sent events.

The handler runs in another task and puts its messages in an outbox. `relay` writes them out:
- If the reply comes first, the response is plain JSON, and an error can choose its status.
- If progress or a question comes first, or nothing comes for a while, the response becomes a
  stream with status 200. It ends after the reply.
So the status line is held back until one of those happens.

Large bodies are written in pieces. The web server then waits for a slow client between two pieces,
and the message counts as unread until its last piece is out.
"""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Mapping, MutableMapping
from typing import Any

from quartet_mcp.http.outbox import Outbox
from quartet_mcp.wire.errors import INVALID_REQUEST, RATE_LIMITED, UNAVAILABLE, ProtocolError
from quartet_mcp.wire.jsonrpc import MAX_MESSAGE_BYTES, RequestId, encode, failure

Scope = MutableMapping[str, Any]
Event = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Event]]
Send = Callable[[Event], Awaitable[None]]

SECONDS_TO_SEND_BODY = 30
SECONDS_BETWEEN_KEEP_ALIVES = 15  # proxies drop a connection that is silent for a minute
_PIECE_BYTES = 128 * 2**10
_CODE_OF_STATUS = {429: RATE_LIMITED, 503: UNAVAILABLE}

_STREAM_HEADERS = {
    "content-type": "text/event-stream",
    "cache-control": "no-cache",
    "x-accel-buffering": "no",
}


class Refusal(Exception):
    """The request ends here, with this HTTP status."""

    def __init__(self, status: int, reason: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(reason)
        self.status = status
        self.headers = headers or {}


class Exchange:
    def __init__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self.method: str = scope["method"]
        self.path: str = scope["path"].removeprefix(scope.get("root_path", ""))
        self.client_address: str = (scope.get("client") or [""])[0]
        self.headers: dict[str, str] = {}
        for raw_name, raw_value in scope["headers"]:
            name, value = raw_name.decode("latin-1"), raw_value.decode("latin-1").strip(" \t")
            # A repeated header is a list. If we picked one value, a proxy might pick another.
            self.headers[name] = f"{self.headers[name]}, {value}" if name in self.headers else value
        self.request_id: RequestId | None = None  # once the body has been read
        self.response_headers: dict[str, str] = {}
        self._receive = receive
        self._send = send

    async def read_body(self, on_chunk: Callable[[int], None]) -> bytes:
        too_large = f"A message may be {MAX_MESSAGE_BYTES} bytes at most"
        if int(self.headers.get("content-length", 0)) > MAX_MESSAGE_BYTES:
            raise Refusal(413, too_large)
        body = bytearray()
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(SECONDS_TO_SEND_BODY):
                while (event := await self._receive())["type"] == "http.request":
                    body += event.get("body", b"")
                    if len(body) > MAX_MESSAGE_BYTES:
                        raise Refusal(413, too_large)
                    on_chunk(len(event.get("body", b"")))
                    if not event.get("more_body"):
                        return bytes(body)
        raise Refusal(408, f"The body did not arrive within {SECONDS_TO_SEND_BODY} seconds")

    async def respond(self, status: int, body: bytes = b"") -> None:
        kind = {"content-type": "application/json"} if body else {}
        await self._start(status, kind | {"content-length": str(len(body))})
        await self._write(body, more=False)

    async def refuse(self, refusal: Refusal) -> None:
        self.response_headers |= refusal.headers
        error = ProtocolError(_CODE_OF_STATUS.get(refusal.status, INVALID_REQUEST), str(refusal))
        # Without an id, a client takes a 404 as the end of its session and not as a reply.
        request_id = self.request_id if refusal.status == 429 else None
        await self.respond(refusal.status, encode(failure(request_id, error)))

    async def relay(self, outbox: Outbox, statuses: Mapping[int, int]) -> None:
        """Send what enters the outbox until it closes or the client leaves."""
        await asyncio.sleep(0)  # most replies are ready after one turn of the event loop
        if outbox.is_closed:
            return await self._send_outbox(outbox, statuses)
        watcher = asyncio.create_task(self._close_on_disconnect(outbox))
        try:
            while not (outbox.is_closed or outbox.has_streamed) and await _next_change(outbox):
                pass
            await self._send_outbox(outbox, statuses)
        finally:
            watcher.cancel()

    async def _send_outbox(self, outbox: Outbox, statuses: Mapping[int, int]) -> None:
        if outbox.has_streamed or not outbox.is_closed:
            await self._stream(outbox)
        elif outbox.messages:
            await self.respond(statuses.get(outbox.error_code or 0, 200), outbox.messages[0])
        else:  # the request was cancelled
            await self.respond(202)

    async def _stream(self, outbox: Outbox) -> None:
        await self._start(200, _STREAM_HEADERS)
        while outbox.messages or not outbox.is_closed:
            if outbox.messages:
                await self._write(b"event: message\ndata: %s\n\n" % outbox.messages[0])
                outbox.mark_read()
            elif not await _next_change(outbox):
                await self._write(b": keep-alive\n\n")
        await self._write(b"", more=False)

    async def _close_on_disconnect(self, outbox: Outbox) -> None:
        while (await self._receive())["type"] != "http.disconnect":
            pass
        outbox.close()

    async def _start(self, status: int, headers: dict[str, str]) -> None:
        pairs = (self.response_headers | headers).items()
        encoded = [(name.encode("latin-1"), value.encode("latin-1")) for name, value in pairs]
        await self._send({"type": "http.response.start", "status": status, "headers": encoded})

    async def _write(self, body: bytes, more: bool = True) -> None:
        for start in range(0, max(len(body), 1), _PIECE_BYTES):
            end = start + _PIECE_BYTES
            piece = {"body": body[start:end], "more_body": more or end < len(body)}
            await self._send({"type": "http.response.body", **piece})


async def _next_change(outbox: Outbox) -> bool:
    """False if there was none before a keep-alive fell due."""
    outbox.changed.clear()
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(SECONDS_BETWEEN_KEEP_ALIVES):
            return await outbox.changed.wait()
    return False
