"""A server as an ASGI app. Each POST is a connection of its own, which serves one request."""

import asyncio
import contextlib
import math
from collections.abc import AsyncIterator
from typing import Any

from quartet_mcp.http.auth import METADATA_PATH, Access, Authenticator
from quartet_mcp.http.exchange import Exchange, Receive, Refusal, Scope, Send
from quartet_mcp.http.legacy_sessions import Sessions, is_legacy
from quartet_mcp.http.origins import OriginGuard
from quartet_mcp.http.outbox import Outboxes
from quartet_mcp.http.rate_limit import RateLimit
from quartet_mcp.server import dispatch
from quartet_mcp.server.connection import BYTES_PER_SLOT, MAX_IN_FLIGHT, Connection
from quartet_mcp.server.registry import Server
from quartet_mcp.settings import BadSetting, Serving
from quartet_mcp.wire import errors, headers, jsonrpc
from quartet_mcp.wire.errors import ProtocolError
from quartet_mcp.wire.headers import SESSION_HEADER
from quartet_mcp.wire.jsonrpc import encode, failure

ENDPOINT = "/mcp"
HEALTH_PATH = "/health"
MIN_SIGNING_KEY_LENGTH = 32

_STATUS_OF_ERROR = {
    errors.PARSE_ERROR: 400,
    errors.INVALID_REQUEST: 400,
    errors.INVALID_PARAMS: 400,
    errors.HEADER_MISMATCH: 400,
    errors.MISSING_CAPABILITY: 400,
    errors.UNSUPPORTED_VERSION: 400,
    errors.METHOD_NOT_FOUND: 404,
    errors.UNAVAILABLE: 503,
}


class App:
    """To mount it in another app, enter `running()` in that app's lifespan."""

    def __init__(self, server: Server, serving: Serving | None = None) -> None:
        serving = serving or Serving()
        if serving.signing_key:
            if len(serving.signing_key) < MIN_SIGNING_KEY_LENGTH:
                raise BadSetting(f"QUARTET_SIGNING_KEY needs {MIN_SIGNING_KEY_LENGTH} characters")
            server.signing_key = serving.signing_key.encode()
        self._server = server
        self._origins = OriginGuard(serving)
        self._authenticator = Authenticator(server, serving)
        self._rate_limit = RateLimit(serving.rate_limit)
        self._outboxes = Outboxes()
        self._sessions = Sessions(server, self._outboxes)
        self._connections: set[Connection] = set()
        self._room = MAX_IN_FLIGHT * BYTES_PER_SLOT

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with self._server.running():
            try:
                yield
            finally:
                await self.finish_requests(grace=0)

    async def finish_requests(self, grace: float) -> None:
        """End the open streams, which would otherwise hold a shutdown up for ever."""
        closing = [connection.close(grace) for connection in self._connections]
        await asyncio.gather(self._sessions.close(grace), *closing)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._lifespan(receive, send)
        elif scope["type"] == "http":
            exchange = Exchange(scope, receive, send)
            try:
                await self._route(exchange)
            except Refusal as refusal:
                await exchange.refuse(refusal)

    async def _lifespan(self, receive: Receive, send: Send) -> None:
        await receive()
        async with contextlib.AsyncExitStack() as stack:
            try:
                await stack.enter_async_context(self.running())
            except Exception as error:  # if we only raised, the web server would serve anyway
                await send({"type": "lifespan.startup.failed", "message": str(error)})
                raise
            await send({"type": "lifespan.startup.complete"})
            await receive()
        await send({"type": "lifespan.shutdown.complete"})

    async def _route(self, exchange: Exchange) -> None:
        if exchange.path == HEALTH_PATH:  # load balancers send any Host, and no token
            return await exchange.respond(200, b'{"status":"ok"}')
        self._origins.check(exchange)
        if exchange.method == "OPTIONS":
            await exchange.respond(200)
        elif exchange.path.startswith(METADATA_PATH):
            await exchange.respond(200, encode(self._authenticator.metadata()))
        elif exchange.path.rstrip("/") == ENDPOINT:
            await self._within_limits(exchange, await self._authenticator.admit(exchange))
        else:
            raise Refusal(404, f"The MCP endpoint is {ENDPOINT}")

    async def _within_limits(self, exchange: Exchange, access: Access) -> None:
        """A request takes up room for its body, and some just for being open."""
        taken = 0

        def take(size: int) -> None:
            nonlocal taken
            if size > self._room:
                raise Refusal(503, "Too many requests in flight", {"retry-after": "1"})
            self._room -= size
            taken += size

        try:
            take(0 if exchange.method == "DELETE" else BYTES_PER_SLOT)  # DELETE frees room
            if exchange.method == "POST":
                await self._post(exchange, await exchange.read_body(take), access)
            elif exchange.method == "GET" and SESSION_HEADER in exchange.headers:
                await self._sessions.stream_changes(exchange, access.subject, access.expires)
            elif exchange.method == "DELETE" and SESSION_HEADER in exchange.headers:
                await self._sessions.end(exchange, access.subject)
            else:
                raise Refusal(405, "Send MCP messages with POST", {"allow": "POST"})
        finally:
            self._room += taken

    async def _post(self, exchange: Exchange, body: bytes, access: Access) -> None:
        media_type = exchange.headers.get("content-type", "").partition(";")[0]
        if media_type.strip().lower() != "application/json":
            raise Refusal(415, "Content-Type must be application/json")
        try:
            value = jsonrpc.decode(body)
            exchange.request_id = jsonrpc.readable_id(value)
            tool_names = _tools_called(value)
            self._authenticator.require_scope(access, tool_names)
            self._rate_limit.take(access.subject, len(tool_names))
            if is_legacy(exchange.headers, value):
                return await self._sessions.post(exchange, value, len(body), access.subject)
            self._check_headers(exchange, value)
        except ProtocolError as error:
            return await exchange.respond(400, encode(failure(exchange.request_id, error)))
        await self._serve(exchange, value, access)

    def _check_headers(self, exchange: Exchange, value: Any) -> None:
        message = jsonrpc.as_message(value)
        if message.method and isinstance(message.id, int | str):
            params = message.params or {}
            dispatch.read_meta(params)
            is_call = message.method == "tools/call"
            tool = self._server.tools.get(str(params.get("name"))) if is_call else None
            schema = tool.handler.input_schema if tool else {}
            headers.check(exchange.headers, message.method, params, schema)

    async def _serve(self, exchange: Exchange, value: Any, access: Access) -> None:
        is_subscription = value.get("method") == "subscriptions/listen"
        connection = Connection(self._server, lambda _: None, access.subject)
        with self._outboxes.open(access.expires if is_subscription else math.inf) as outbox:
            if connection.accept(value, outbox.put, size=0) is None:  # a notification
                return await exchange.respond(202)
            self._connections.add(connection)
            try:
                await exchange.relay(outbox, _STATUS_OF_ERROR)
            finally:
                self._connections.remove(connection)
                connection.cancel(value["id"])  # if it is still running, the client has hung up


def _tools_called(value: Any) -> list[str]:
    """The name in each `tools/call` of a message or a batch."""
    names = []
    for message in value if isinstance(value, list) else [value]:
        match message:
            case {"method": "tools/call", "params": {"name": str(name)}}:
                names.append(name)
    return names
