"""One HTTP request and its response, over ASGI: plain JSON, or a stream of server-sent events."""

import asyncio
import contextlib
import math
import time
from collections import deque
from collections.abc import Awaitable, Callable, Mapping, MutableMapping
from typing import Any

from quartet_mcp.wire.errors import INVALID_REQUEST, UNAVAILABLE, ProtocolError
from quartet_mcp.wire.jsonrpc import MAX_MESSAGE_BYTES, encode, failure

Event = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Event]]
Transmit = Callable[[Event], Awaitable[None]]

SECONDS_TO_SEND_BODY = 30
SECONDS_BETWEEN_KEEP_ALIVES = 15  # proxies drop a connection that is silent for a minute
MAX_UNREAD_NOTIFICATIONS = 1000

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


class Outbox:
    """Messages on their way into one response."""

    def __init__(self, expires: float = math.inf) -> None:
        """A subscription `expires` with the token that opened it."""
        self._expires = expires
        self.has_asked = False
        self.messages: deque[bytes] = deque()
        self.has_streamed = False
        """Something other than the reply has come, so plain JSON will not do."""
        self.error_code: int | None = None
        self.is_closed = False
        self.changed = asyncio.Event()

    def put(self, message: Any) -> None:
        if time.time() > self._expires:
            return self.close()
        if "method" in message and "id" in message:
            if self.is_closed:
                raise ProtocolError(UNAVAILABLE, "The client has gone, so it cannot be asked")
            self.has_asked = True
        elif "method" in message and len(self.messages) >= MAX_UNREAD_NOTIFICATIONS:
            return  # the client has stopped reading
        self.messages.append(encode(message))
        if "method" in message:
            self.has_streamed = True
        else:  # the reply, which is the last word
            self.error_code = message["error"]["code"] if "error" in message else None
            self.is_closed = True
        self.changed.set()

    def close(self, *_: object) -> None:
        self.is_closed = True
        self.changed.set()


class Exchange:
    def __init__(self, scope: Event, receive: Receive, transmit: Transmit) -> None:
        self.method: str = scope["method"]
        self.path: str = scope["path"].removeprefix(scope.get("root_path", ""))
        self.client_address: str = (scope.get("client") or [""])[0]
        self.headers: dict[str, str] = {}
        for raw_name, raw_value in scope["headers"]:
            name, value = raw_name.decode("latin-1"), raw_value.decode("latin-1").strip(" \t")
            # A repeated header is a list. Picking one could disagree with a proxy's pick.
            self.headers[name] = f"{self.headers[name]}, {value}" if name in self.headers else value
        self.response_headers: dict[str, str] = {}
        self._receive = receive
        self._transmit = transmit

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
        error = ProtocolError(
            UNAVAILABLE if refusal.status == 503 else INVALID_REQUEST, str(refusal)
        )
        await self.respond(refusal.status, encode(failure(None, error)))

    async def relay(self, outbox: Outbox, statuses: Mapping[int, int]) -> None:
        """Send what enters the outbox until it closes or the client leaves.

        The status line is held back for as long as possible, since some errors change it.
        """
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
        if outbox.is_closed and not outbox.has_streamed:
            status = statuses.get(outbox.error_code or 0, 200) if outbox.messages else 202
            return await self.respond(status, b"".join(outbox.messages))
        await self._start(200, _STREAM_HEADERS)
        while outbox.messages or not outbox.is_closed:
            if outbox.messages:
                await self._write(b"event: message\ndata: %s\n\n" % outbox.messages.popleft())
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
        await self._transmit({"type": "http.response.start", "status": status, "headers": encoded})

    async def _write(self, body: bytes, more: bool = True) -> None:
        await self._transmit({"type": "http.response.body", "body": body, "more_body": more})


async def _next_change(outbox: Outbox) -> bool:
    """False if there was none before a keep-alive fell due."""
    outbox.changed.clear()
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(SECONDS_BETWEEN_KEEP_ALIVES):
            return await outbox.changed.wait()
    return False
