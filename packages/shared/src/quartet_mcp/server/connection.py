"""One peer: a task for each of its requests, the era of each, cancellation, and shutting down.

There is no I/O here. A transport feeds messages in and supplies a function that sends them out.

Each request becomes a `Call` with a task of its own, so replies may go out in any order. The rules:
- A call gets exactly one reply, or none if the client cancels it. Either closes the call, and a
  closed call sends nothing more, even if its handler is still running.
- A call takes slots, and a large one takes several. With none free, stdio stops reading and any
  further request is refused. That bounds memory.
- At shutdown, calls get some time to finish. The rest are cancelled, and the client is told.
"""

import asyncio
import logging
from typing import Any

from quartet_mcp.server import dispatch
from quartet_mcp.server.legacy.session import Session
from quartet_mcp.server.registry import Server
from quartet_mcp.wire import jsonrpc
from quartet_mcp.wire.errors import (
    INTERNAL_ERROR,
    INVALID_PARAMS,
    INVALID_REQUEST,
    UNAVAILABLE,
    ProtocolError,
)
from quartet_mcp.wire.jsonrpc import Json, Message, RequestId, Send, failure, success
from quartet_mcp.wire.revisions import is_stateless

MAX_IN_FLIGHT = 1024
MAX_BATCH = 1024
BYTES_PER_SLOT = 64 * 2**10

log = logging.getLogger(__name__)


class Call:
    """A request in flight."""

    __slots__ = ("id", "is_open", "method", "reply_to", "slots", "task")
    task: asyncio.Task[None]

    def __init__(self, request_id: RequestId, method: str, reply_to: Send, slots: int) -> None:
        self.id = request_id
        self.method = method
        self.reply_to = reply_to
        self.slots = slots
        self.is_open = True

    def send(self, message: Json) -> None:
        """Send progress or a question. Only withdrawing a question may follow the call's end."""
        if self.is_open or message["method"] == "notifications/cancelled":
            self.reply_to(message)


class Connection:
    def __init__(self, server: Server, send: Send, caller: str = "") -> None:
        self.session = Session(server, send, caller)
        self.calls: dict[RequestId, Call] = {}
        self.free_slots = MAX_IN_FLIGHT
        self._slot_freed: asyncio.Future[None] | None = None
        self._server = server
        self._send = send
        self._caller = caller
        self._loop = asyncio.get_running_loop()

    def receive(self, data: bytes) -> None:
        """Take one message as it came off the wire. This never waits for a handler."""
        try:
            value = jsonrpc.decode(data)
        except ProtocolError as error:
            self._loop.call_soon(self._send, failure(None, error))  # in turn, after earlier lines
        else:
            self.accept(value, self._send, len(data))

    def accept(self, value: Any, reply_to: Send, size: int) -> asyncio.Future[Any] | None:
        """Take a decoded message. If a reply is still to come, return what to wait for."""
        may_batch = self.session.version == "2025-03-26"
        if may_batch and isinstance(value, list) and 0 < len(value) <= MAX_BATCH:
            from quartet_mcp.server.legacy.batch import accept_batch  # few clients send one

            return accept_batch(value, self._accept_one, reply_to, size)
        return self._accept_one(value, reply_to, size)

    def _accept_one(self, value: Any, reply_to: Send, size: int) -> asyncio.Task[None] | None:
        try:
            message = jsonrpc.as_message(value)
            if message.method and isinstance(message.id, int | str):
                return self._start(message.id, message, reply_to, size)
        except ProtocolError as error:
            reply_to(failure(jsonrpc.readable_id(value), error))
            return None
        if message.method == "notifications/cancelled":
            self.cancel(jsonrpc.readable_id(message.params, "requestId"))
        else:
            self.session.receive(message)
        return None

    def cancel(self, request_id: RequestId | None) -> None:
        """Stop a request and send nothing more for it. It may well have finished already."""
        call = self.calls.get(request_id) if request_id is not None else None
        if call and call.method != "initialize":
            self._end(call)
            call.task.cancel()

    async def wait_for_slot(self) -> None:
        """Wait until a request finishes, so that a flood is slowed down and not refused.

        If none does, return anyway: the cancellation or answer that they wait for may be unread.
        """
        while self.free_slots <= 0:
            if self._slot_freed and not self._slot_freed.done():
                return  # none has finished since we last waited
            self._slot_freed = self._loop.create_future()
            await asyncio.wait([self._slot_freed], timeout=2)

    async def close(self, grace: float) -> None:
        """Give requests `grace` seconds to finish, then stop the rest and say so."""
        await asyncio.sleep(0)  # let the tasks of the newest requests start
        self.session.close()
        tasks = [call.task for call in self.calls.values()]
        for call in list(self.calls.values()):
            if call.method == "subscriptions/listen":  # it would never finish by itself
                self.cancel(call.id)
                call.reply_to(success(call.id, dispatch.end_of_subscription(self._server, call.id)))
                self._send(jsonrpc.notification("notifications/cancelled", {"requestId": call.id}))
        if not tasks:
            return
        await asyncio.wait(tasks, timeout=grace)
        for call in list(self.calls.values()):
            self.cancel(call.id)
            call.reply_to(failure(call.id, ProtocolError(UNAVAILABLE, "The server is stopping")))
        await asyncio.wait(tasks, timeout=1)  # for their `finally` blocks

    def _start(
        self, request_id: RequestId, message: Message, reply_to: Send, size: int
    ) -> asyncio.Task[None]:
        if request_id in self.calls:
            raise ProtocolError(INVALID_REQUEST, "Invalid request: this id is already in use")
        if self.free_slots <= 0:
            raise ProtocolError(UNAVAILABLE, f"Too many requests in flight ({MAX_IN_FLIGHT})")
        call = Call(request_id, message.method, reply_to, slots=1 + size // BYTES_PER_SLOT)
        self.calls[request_id] = call
        self.free_slots -= call.slots
        call.task = self._loop.create_task(self._serve(call, message.params or {}))
        return call.task

    async def _serve(self, call: Call, params: Json) -> None:
        log.debug("Request %r: %s %s", call.id, call.method, params.get("name", ""))
        try:
            # The era is chosen anew for each request, since a client may try both on one pipe.
            if is_stateless(params):
                result = await dispatch.answer(
                    self._server, call.id, call.method, params, call.send, self._caller
                )
            else:
                result = await self.session.answer(call.method, params, call.send)
            if call.is_open:
                call.reply_to(success(call.id, result))
        except (Exception, asyncio.CancelledError) as error:
            if call.is_open:  # then a CancelledError came from the handler, and not from us
                call.reply_to(failure(call.id, self._as_protocol_error(error, call.method)))
        finally:
            self._end(call)

    def _as_protocol_error(self, error: BaseException, method: str) -> ProtocolError:
        if isinstance(error, ProtocolError):
            return error
        if isinstance(error, self._server.expected_errors):
            return ProtocolError(INVALID_PARAMS, str(error))
        log.error("%s failed", method, exc_info=error)
        return ProtocolError(INTERNAL_ERROR, "Internal error. The server's log has the details.")

    def _end(self, call: Call) -> None:
        if call.is_open:
            call.is_open = False
            del self.calls[call.id]
            self.free_slots += call.slots
            if self._slot_freed and not self._slot_freed.done():
                self._slot_freed.set_result(None)
