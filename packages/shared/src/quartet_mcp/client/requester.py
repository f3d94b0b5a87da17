"""The JSON-RPC half of a client: matching replies by id, time-outs and cancellation.

Each request gets a new id and a future, which its reply completes. The server's own requests are
answered in tasks of their own, so that replies are still read while the user thinks. When the link
is lost, every waiting request fails with the reason.
"""

import asyncio
import contextlib
import itertools
import logging
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from quartet_mcp.client.timeouts import Timeouts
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
        self.why_closed: str | None = None  # None while the link is open
        self._link = link
        self._on_request = on_request
        self._on_notification = on_notification
        self._on_wire = on_wire
        self._last_skipped = ""
        self._ids = itertools.count(1)
        self._waiting: dict[object, asyncio.Future[Message]] = {}
        self._answering: dict[RequestId | None, asyncio.Task[Any]] = {}
        self._timeouts = Timeouts()
        self._tasks: set[asyncio.Task[Any]] = set()

    async def open(self) -> None:
        await self._link.open(self._receive, self._lose)
        self.why_closed = None

    async def close(self) -> None:
        self._lose("The client was closed")
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._link.close()

    async def call(self, method: str, params: Json, timeout: float | None) -> Json:
        request_id = next(self._ids)
        reply = self._waiting[request_id] = asyncio.Future[Message]()
        progress_token = params.get("_meta", {}).get("progressToken")
        try:
            async with self._timeouts.limit(timeout, progress_token):
                await self.send(jsonrpc.request(request_id, method, params))
                return (await reply).outcome()
        except asyncio.CancelledError:
            self._cancel(request_id, method)
            raise
        except TimeoutError:
            self._cancel(request_id, method)
            cause, self._last_skipped = self._last_skipped, ""
            raise TimeoutError(f"No reply to {method} within {timeout:g} s{cause}") from None
        finally:
            del self._waiting[request_id]
            if reply.done() and not reply.cancelled():
                reply.exception()  # or asyncio warns that nobody looked at it

    async def send_and_forget(self, method: str, params: Json) -> None:
        """Send a request whose outcome does not matter."""
        with contextlib.suppress(ProtocolError):
            await self._send_if_possible(jsonrpc.request(next(self._ids), method, params))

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
        elif not isinstance(message.id, int | str):
            self._take_notification(message.method, message.params or {})
        elif message.method == "ping":
            self.spawn(self._send_if_possible(jsonrpc.success(message.id, {})))
        else:
            self._answering[message.id] = self.spawn(self._answer(message.id, message))

    def _take_notification(self, method: str, params: Json) -> None:
        if method == "notifications/cancelled":
            if task := self._answering.pop(jsonrpc.readable_id(params, "requestId"), None):
                task.cancel()
            return
        if method == "notifications/progress":
            self._timeouts.extend(params.get("progressToken"))
        self._on_notification(method, params)

    async def _answer(self, request_id: RequestId, request: Message) -> None:
        """Answer the server's own request. Time-outs pause while the user answers."""
        self._timeouts.pause()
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
            self._timeouts.resume()
        await self._send_if_possible(reply)

    def _cancel(self, request_id: RequestId, method: str) -> None:
        if method != "initialize":  # the protocol forbids cancelling it
            notice = jsonrpc.notification("notifications/cancelled", {"requestId": request_id})
            self.spawn(self._send_if_possible(notice))

    async def _send_if_possible(self, message: Json) -> None:
        with contextlib.suppress(ConnectionError):
            await self.send(message)

    def _lose(self, reason: str) -> None:
        self.why_closed = self.why_closed or reason
        for reply in self._waiting.values():
            if not reply.done():
                reply.set_exception(ConnectionError(self.why_closed))
