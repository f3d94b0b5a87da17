"""The server's side of a handshake: what it remembers, and the old methods."""

import asyncio

import msgspec

from quartet_mcp.server import listing
from quartet_mcp.server.context import Context
from quartet_mcp.server.dispatch import FEATURES, Addressed
from quartet_mcp.server.legacy import downgrade
from quartet_mcp.server.registry import Server
from quartet_mcp.server.subscriptions import Subscriber
from quartet_mcp.wire import jsonrpc
from quartet_mcp.wire.errors import (
    INTERNAL_ERROR,
    INVALID_PARAMS,
    METHOD_NOT_FOUND,
    InputRequired,
    ProtocolError,
    ResourceNotFound,
)
from quartet_mcp.wire.jsonrpc import Json, Message, Send, present, read_params
from quartet_mcp.wire.revisions import HANDSHAKE_VERSIONS, LOG_LEVEL, VERSION_KEY

RESOURCE_NOT_FOUND = -32002


class _Initialize(msgspec.Struct, rename="camel"):
    protocol_version: str
    capabilities: Json = {}


class Session:
    def __init__(self, server: Server, send: Send, caller: str) -> None:
        """`send` is for changes, which belong to no request."""
        self.version = ""  # until the handshake
        self.capabilities: Json = {}
        self._server = server
        self._caller = caller
        self._standing_meta: Json = {}
        self._subscriber = Subscriber(
            lambda method, params: send(jsonrpc.notification(method, params)), server.changing
        )
        self._questions: dict[object, asyncio.Future[Message | None]] = {}
        self._is_closed = False

    async def answer(self, method: str, params: Json, send: Send) -> Json:
        feature = FEATURES.get(method)
        if feature is None or not self.version:
            return self._housekeeping(method, params)
        meta = self._standing_meta
        if "_meta" in params:
            meta = meta | read_params(params["_meta"] or {}, Json)
        context = Context(
            self.capabilities,
            meta,
            self._caller,
            lambda message: send(downgrade.notification(message, self.version)),
        )
        while True:
            try:
                return downgrade.result(await feature(self._server, params, context), self.version)
            except ResourceNotFound as error:
                raise ProtocolError(RESOURCE_NOT_FOUND, error.message, error.data) from None
            except InputRequired as needed:
                for key, question in needed.questions.items():
                    context.answers[needed.fingerprints[key]] = await self._ask(key, question, send)

    def receive(self, message: Message) -> None:
        """Take a reply or a notification from the client."""
        if message.method == "notifications/initialized":
            self.start_announcing()
        elif not message.method and (waiting := self._questions.get(message.id)):
            _settle(waiting, message)

    def start_announcing(self) -> None:
        if self.version and self._server.changing and not self._is_closed:
            self._server.subscribe(self._subscriber)

    def stop_announcing(self) -> None:
        self._server.unsubscribe(self._subscriber)

    def close(self) -> None:
        self._is_closed = True
        self.stop_announcing()
        for waiting in self._questions.values():
            _settle(waiting, None)

    def _housekeeping(self, method: str, params: Json) -> Json:
        if method == "initialize":
            return self._initialize(read_params(params, _Initialize))
        if method == "ping":
            return {}
        if not self.version:
            advice = f'Send "{VERSION_KEY}" and client capabilities in _meta, or initialize first'
            raise ProtocolError(INVALID_PARAMS, advice)
        watched, can_watch = self._subscriber.uris, "resources" in self._server.changing
        if method == "resources/subscribe" and can_watch:
            self._subscriber.watch(watched | {read_params(params, Addressed).uri})
        elif method == "resources/unsubscribe" and can_watch:
            self._subscriber.watch(watched - {read_params(params, Addressed).uri})
        elif method == "logging/setLevel" and "logging" in self._server.extra_capabilities:
            self._standing_meta = {LOG_LEVEL: params.get("level")}  # as a current client sends it
        else:
            raise ProtocolError(METHOD_NOT_FOUND, f"Method not found: {method}")
        return {}

    def _initialize(self, offer: _Initialize) -> Json:
        server = self._server
        self.version = (
            offer.protocol_version
            if offer.protocol_version in HANDSHAKE_VERSIONS
            else HANDSHAKE_VERSIONS[0]
        )
        self.capabilities = downgrade.client_capabilities(offer.capabilities, self.version)
        return present(
            protocolVersion=self.version,
            capabilities=downgrade.server_capabilities(listing.capabilities(server), self.version),
            serverInfo={"name": server.name, "version": server.version},
            instructions=server.instructions,
        )

    async def _ask(self, key: str, question: Json, send: Send) -> Json:
        from quartet_mcp.server.legacy import asking  # most servers never ask

        if self._is_closed:
            raise ProtocolError(INTERNAL_ERROR, "The client did not answer our question")
        question = asking.for_revision(question, self.version, key)
        return await asking.ask(question, self._questions, send)


def _settle(waiting: asyncio.Future[Message | None], reply: Message | None) -> None:
    if not waiting.done():
        waiting.set_result(reply)
