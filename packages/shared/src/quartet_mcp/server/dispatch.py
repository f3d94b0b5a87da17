"""One request to one result, by the rules of the 2026-07-28 revision alone.

That revision is stateless: each request says in `_meta` which version it speaks and what its
client can do, and nothing is remembered from one request to the next.
"""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

import msgspec

from quartet_mcp.server import listing
from quartet_mcp.server.context import Context
from quartet_mcp.server.registry import Server
from quartet_mcp.wire.errors import (
    METHOD_NOT_FOUND,
    UNSUPPORTED_VERSION,
    InputRequired,
    ProtocolError,
)
from quartet_mcp.wire.jsonrpc import Json, RequestId, Send, present, read_params
from quartet_mcp.wire.revisions import (
    CAPABILITIES,
    SERVER_INFO,
    SUBSCRIPTION_ID,
    VERSION,
    VERSION_KEY,
)

if TYPE_CHECKING:
    from quartet_mcp.server.request_state import RequestState

Method = Callable[[Server, Json, Context], Awaitable[Json]]


class Meta(msgspec.Struct):
    version: str = msgspec.field(name=VERSION_KEY)
    capabilities: Json = msgspec.field(name=CAPABILITIES)


class _Stateless(msgspec.Struct):
    meta: Meta = msgspec.field(name="_meta")


class _Named(msgspec.Struct):
    name: str
    arguments: Json | None = None


class Addressed(msgspec.Struct):
    uri: str


def _call_tool(server: Server, params: Json, context: Context) -> Awaitable[Json]:
    call = read_params(params, _Named)
    return server.call_tool(call.name, call.arguments or {}, context)


def _get_prompt(server: Server, params: Json, context: Context) -> Awaitable[Json]:
    call = read_params(params, _Named)
    return server.get_prompt(call.name, call.arguments or {}, context)


def _read_resource(server: Server, params: Json, context: Context) -> Awaitable[Json]:
    return server.read_resource(read_params(params, Addressed).uri, context)


def _complete(server: Server, params: Json, context: Context) -> Awaitable[Json]:
    from quartet_mcp.server import completions  # most hosts never ask

    return completions.complete(server, params)


async def _discover(server: Server, params: Json, context: Context) -> Json:
    return present(
        supportedVersions=[VERSION],
        capabilities=listing.capabilities(server),
        instructions=server.instructions,
    )


FEATURES: dict[str, Method] = {
    "tools/list": listing.list_tools,
    "tools/call": _call_tool,
    "prompts/list": listing.list_prompts,
    "prompts/get": _get_prompt,
    "resources/list": listing.list_resources,
    "resources/templates/list": listing.list_templates,
    "resources/read": _read_resource,
    "completion/complete": _complete,
}
"""The methods that every revision has."""

_METHODS = FEATURES | {"server/discover": _discover}
_DEFINITIONS = {
    "server/discover": {"tools", "prompts"},
    "tools/list": {"tools"},
    "prompts/list": {"prompts"},
    "resources/templates/list": {"resources"},
}
"""Results that clients may cache, unless one of these lists can change."""
_USER_DATA = {"resources/list", "resources/read"}


def read_meta(params: Json) -> Meta:
    return read_params(params, _Stateless).meta


async def answer(
    server: Server, request_id: RequestId, method: str, params: Json, send: Send, caller: str
) -> Json:
    meta = read_meta(params)
    if meta.version != VERSION:
        versions = {"supported": [VERSION], "requested": meta.version}
        raise ProtocolError(UNSUPPORTED_VERSION, "Unsupported protocol version", versions)
    if method == "subscriptions/listen":
        from quartet_mcp.server.listen import listen  # most servers announce no changes

        return await listen(server, request_id, params, send)
    if method not in _METHODS:
        raise ProtocolError(METHOD_NOT_FOUND, f"Method not found: {method}")

    context = Context(meta.capabilities, params["_meta"], caller, send)
    if "inputResponses" in params or "requestState" in params:
        context.answers, context.volunteered = _state(server, caller, method, params).answers()
    try:
        result = await _METHODS[method](server, params, context)
    except InputRequired as needed:
        state = _state(server, caller, method, params).issue(needed.fingerprints, context.answers)
        asking = {"inputRequests": needed.questions, "requestState": state}
        return _stamped(server, asking, "input_required")
    return _stamped(server, result, "complete") | _cache_fields(server, method)


def end_of_subscription(server: Server, request_id: RequestId) -> Json:
    """The result of a `subscriptions/listen` that we end, as at shutdown."""
    result = _stamped(server, {}, "complete")
    result["_meta"][SUBSCRIPTION_ID] = request_id
    return result


def _state(server: Server, caller: str, method: str, params: Json) -> "RequestState":
    from quartet_mcp.server.request_state import RequestState  # most servers never ask

    return RequestState(server.signing_key, server.name, caller, method, params)


def _stamped(server: Server, result: Json, result_type: str) -> Json:
    identity = {SERVER_INFO: {"name": server.name, "version": server.version}}
    return {"resultType": result_type, **result, "_meta": result.get("_meta", {}) | identity}


def _cache_fields(server: Server, method: str) -> Json:
    if method in _DEFINITIONS:
        can_change = server.changing & _DEFINITIONS[method]
        return {"ttlMs": 0 if can_change else 300_000, "cacheScope": "public"}
    if method in _USER_DATA:
        return {"ttlMs": 0, "cacheScope": "private"}
    return {}
