"""The JSON-RPC half of a client: matching replies by id, time-outs and cancellation."""

import asyncio
import contextlib
import itertools
import logging
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from quartet_mcp.links import Link
from quartet_mcp.wire import jsonrpc
from quartet_mcp.wire.errors import INTERNAL_ERROR, ProtocolError
from quartet_mcp.wire.jsonrpc import Json, Message, RequestId

OnRequest = Callable[[str, Json], Awaitable[Json]]
OnNotification = Callable[[str, Json], None]
OnWire = Callable[[str, bytes], None]
"""Sees every message: ">" for one that we send, "<" for one that we receive."""

log = logging.getLogger(__name__)


class Requester:
    def __init__(
        self,
        link: Link,
        on_request: OnRequest,
        on_notification: OnNotification,
        on_wire: OnWire | None,
    ) -> None:
        self.why_closed: str | None = None
        self._link = link
        self._on_request = on_request
        self._on_notification = on_notification
        self._on_wire = on_wire
        self._last_skipped = ""
        self._ids = itertools.count(1)
        self._waiting: dict[object, asyncio.Future[Message]] = {}
        self._answering: dict[RequestId | None, asyncio.Task[Any]] = {}
        self._clocks: dict[asyncio.Timeout, float] = {}
        self._tasks: set[asyncio.Task[Any]] = set()

    async def open(self) -> None:
        await self._link.open(self._receive, self._lose)

    async def close(self) -> None:
        self._lose("The client was closed")
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._link.close()

    async def call(self, method: str, params: Json, timeout: float | None) -> Json:
        request_id = next(self._ids)
        reply = self._waiting[request_id] = asyncio.Future[Message]()
        clock = asyncio.timeout(None)
        try:
            async with clock:
                if timeout is not None:
                    self._clocks[clock] = timeout
                    self._wind(clock)
                await self.send(jsonrpc.request(request_id, method, params))
                return (await reply).outcome()
        except (TimeoutError, asyncio.CancelledError) as error:
            if method != "initialize":
                cancel = jsonrpc.notification("notifications/cancelled", {"requestId": request_id})
                self.spawn(self._send_if_possible(cancel))
            if isinstance(error, TimeoutError):
                cause, self._last_skipped = self._last_skipped, ""
                raise TimeoutError(f"No reply to {method} within {timeout:g} s{cause}") from None
            raise
        finally:
            del self._waiting[request_id]
            self._clocks.pop(clock, None)
            if reply.done() and not reply.cancelled():
                reply.exception()  # or asyncio warns that nobody looked at it

    async def send(self, message: Json) -> None:
        if self.why_closed:
            raise ConnectionError(self.why_closed)
        if self._on_wire:
            self._on_wire(">", jsonrpc.encode(message))
        await self._link.send(message)

    def spawn(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        """Run something until it ends or the client closes."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def _receive(self, data: bytes) -> None:
        if self._on_wire:
            self._on_wire("<", data)
        try:
            self._take(jsonrpc.as_message(jsonrpc.decode(data)))
        except ProtocolError as error:  # other people's servers do print banners
            self._last_skipped = f"; the server sent a line that cannot be read ({error})"
        except Exception:
            log.exception("A callback failed")

    def _take(self, message: Message) -> None:
        if not message.method:
            reply = self._waiting.get(message.id)
            if reply and not reply.done():
                reply.set_result(message)
        elif message.method == "ping" and isinstance(message.id, int | str):
            self.spawn(self._send_if_possible(jsonrpc.success(message.id, {})))
        elif isinstance(message.id, int | str):
            self._answering[message.id] = self.spawn(self._answer(message.id, message))
        elif message.method == "notifications/cancelled":
            withdrawn = jsonrpc.readable_id(message.params, "requestId")
            if task := self._answering.pop(withdrawn, None):
                task.cancel()
        else:
            self._on_notification(message.method, message.params or {})

    async def _answer(self, request_id: RequestId, request: Message) -> None:
        """Answer the server's own request. Our clocks stand still while the user thinks."""
        self._wind_all()
        try:
            result = await self._on_request(request.method, request.params or {})
            reply = jsonrpc.success(request_id, result)
        except ProtocolError as error:
            reply = jsonrpc.failure(request_id, error)
        except Exception:
            log.exception("Answering %s failed", request.method)
            reply = jsonrpc.failure(request_id, ProtocolError(INTERNAL_ERROR, "Internal error"))
        finally:
            self._answering.pop(request_id, None)
            self._wind_all()
        await self._send_if_possible(reply)

    def _wind_all(self) -> None:
        for clock in self._clocks:
            self._wind(clock)

    def _wind(self, clock: asyncio.Timeout) -> None:
        if not clock.expired():
            deadline = asyncio.get_running_loop().time() + self._clocks[clock]
            clock.reschedule(None if self._answering else deadline)

    async def _send_if_possible(self, message: Json) -> None:
        with contextlib.suppress(ConnectionError):
            await self.send(message)

    def _lose(self, reason: str) -> None:
        self.why_closed = self.why_closed or reason
        for reply in self._waiting.values():
            if not reply.done():
                reply.set_exception(ConnectionError(self.why_closed))
