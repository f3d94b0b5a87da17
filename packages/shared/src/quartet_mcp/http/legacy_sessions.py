"""HTTP sessions, which only the handshake revisions have.

A session's id is its handshake, signed, so any replica can resume the session. Only calls in
flight and subscriptions live in one process, and a proxy that routes by the id keeps them there.
"""

import asyncio
import os
from typing import Any

from quartet_mcp.http.exchange import Exchange, Refusal
from quartet_mcp.http.outbox import Outbox, Outboxes
from quartet_mcp.server import signing
from quartet_mcp.server.connection import Connection
from quartet_mcp.server.registry import Server
from quartet_mcp.wire.headers import SESSION_HEADER
from quartet_mcp.wire.jsonrpc import Json, encode, readable_id
from quartet_mcp.wire.revisions import HANDSHAKE_VERSIONS, is_stateless

SESSION_SECONDS = 30 * 24 * 3600  # how long an id is good for
MAX_IDLE_SESSIONS = 1000
_MAX_ENDED_SESSIONS = 10_000
_MAX_EXTENSION_BYTES = 2000  # proxies refuse large headers; nginx, by default, from 4 kB


def is_legacy(headers: dict[str, str], value: Any) -> bool:
    params = value.get("params") if isinstance(value, dict) else None
    if isinstance(params, dict) and is_stateless(params):
        return False
    return headers.get("mcp-protocol-version", HANDSHAKE_VERSIONS[0]) in HANDSHAKE_VERSIONS


def _worth_carrying(capabilities: Json) -> Json:
    """The capabilities that a handler can act on, few enough that the id fits in a header."""
    carried: Json = {}
    for family in ("elicitation", "sampling", "roots"):
        if isinstance(modes := capabilities.get(family), dict):
            carried[family] = {mode: {} for mode in ("form", "url") if mode in modes}
    if extensions := capabilities.get("extensions"):
        if len(encode(extensions)) > _MAX_EXTENSION_BYTES:
            raise Refusal(400, f"Extensions may take {_MAX_EXTENSION_BYTES} bytes at most")
        carried["extensions"] = extensions
    return carried


class _Live:
    """The part of a session that is held in this process."""

    def __init__(self, server: Server, caller: str) -> None:
        self.connection = Connection(server, self._announce, caller)
        self.caller = caller
        self.stream: Outbox | None = None

    def _announce(self, message: Json) -> None:
        if self.stream:
            self.stream.put(message)

    async def close(self, grace: float) -> None:
        if self.stream:
            self.stream.close()
        await self.connection.close(grace)


class Sessions:
    def __init__(self, server: Server, outboxes: Outboxes) -> None:
        self._outboxes = outboxes
        self._server = server
        self._live: dict[str, _Live] = {}  # least recently used first
        self._ended: dict[str, None] = {}

    async def post(self, exchange: Exchange, value: Any, size: int, caller: str) -> None:
        is_opening = isinstance(value, dict) and value.get("method") == "initialize"
        live = _Live(self._server, caller) if is_opening else self._find(exchange, caller)
        with self._outboxes.open() as outbox:
            pending = live.connection.accept(value, outbox.put, size)
            if live.stream is None:  # then nobody would hear, and the server need not watch
                live.connection.session.stop_announcing()
            if pending is None:  # a notification, an answer or a bad envelope
                return await exchange.respond(400 if outbox.messages else 202, *outbox.messages)
            pending.add_done_callback(outbox.close)  # a cancelled request ends with no reply
            if is_opening:
                await pending
                if live.connection.session.version:
                    exchange.response_headers[SESSION_HEADER] = self._issue_id(live, caller)
            await exchange.relay(outbox, statuses={})  # even "not found": 404 means "start again"
        if not pending.done():
            # A dropped connection is no cancellation here, but a question is not left waiting.
            if outbox.has_asked:
                live.connection.cancel(readable_id(value))
            await asyncio.wait([pending])

    async def stream_changes(self, exchange: Exchange, caller: str, expires: float) -> None:
        live = self._find(exchange, caller)
        if live.stream:
            live.stream.close()  # a message goes out on one stream only, the newest
        with self._outboxes.open(expires) as stream:
            live.stream = stream
            stream.has_streamed = True
            live.connection.session.start_announcing()
            try:
                await exchange.relay(stream, statuses={})
            finally:
                if live.stream is stream:
                    live.stream = None
                    live.connection.session.stop_announcing()

    async def end(self, exchange: Exchange, caller: str) -> None:
        live = self._find(exchange, caller)
        session_id = exchange.headers[SESSION_HEADER]
        del self._live[session_id]
        self._ended[session_id] = None
        if len(self._ended) > _MAX_ENDED_SESSIONS:
            del self._ended[next(iter(self._ended))]
        await live.close(grace=0)
        await exchange.respond(200)

    async def close(self, grace: float) -> None:
        await asyncio.gather(*(live.close(grace) for live in self._live.values()))

    def _issue_id(self, live: _Live, caller: str) -> str:
        session = live.connection.session
        handshake = [session.version, _worth_carrying(session.capabilities), os.urandom(16).hex()]
        key, purpose = self._server.signing_key, self._purpose(caller)
        return signing.sign(key, handshake, purpose=purpose, lifetime=SESSION_SECONDS)

    def _find(self, exchange: Exchange, caller: str) -> _Live:
        session_id = exchange.headers.get(SESSION_HEADER)
        if session_id is None:
            raise Refusal(400, "Send initialize first, and then its Mcp-Session-Id header")
        live = self._live.get(session_id)
        if live is None or live.caller != caller:
            live = self._resume(session_id, caller)
        self._live.pop(session_id, None)
        self._live[session_id] = live
        return live

    def _resume(self, session_id: str, caller: str) -> _Live:
        if session_id in self._ended:
            raise Refusal(404, "This session has ended")
        try:
            key, purpose = self._server.signing_key, self._purpose(caller)
            version, capabilities, _ = signing.verify(key, session_id, purpose=purpose)
        except ValueError as reason:
            raise Refusal(404, f"Unknown session: {reason}") from None
        self._forget_an_idle_one()
        live = _Live(self._server, caller)
        live.connection.session.version = version
        live.connection.session.capabilities = capabilities
        return live

    def _forget_an_idle_one(self) -> None:
        if len(self._live) < MAX_IDLE_SESSIONS:
            return
        for session_id, live in self._live.items():
            if not live.stream and not live.connection.calls:
                live.connection.session.close()
                del self._live[session_id]
                return

    def _purpose(self, caller: str) -> list[str]:
        return ["session", self._server.name, caller]
