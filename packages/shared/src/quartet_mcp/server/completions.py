"""Suggesting values for an argument of a prompt or a resource, while the user types it."""

import inspect
from typing import Literal

import msgspec

from quartet_mcp.server.registry import Server
from quartet_mcp.wire.errors import INVALID_PARAMS, ProtocolError
from quartet_mcp.wire.jsonrpc import Json, read_params

MAX_COMPLETIONS = 100


class _Reference(msgspec.Struct):
    type: Literal["ref/prompt", "ref/resource"]
    name: str = ""
    uri: str = ""


class _Typed(msgspec.Struct):
    name: str
    value: str


class _Completion(msgspec.Struct):
    ref: _Reference
    argument: _Typed


async def complete(server: Server, params: Json) -> Json:
    asked = read_params(params, _Completion)
    if asked.ref.type == "ref/prompt":
        offer = server.prompts.get(asked.ref.name)
    else:
        offer = server.resources.get(asked.ref.uri)
    if offer is None:
        raise ProtocolError(INVALID_PARAMS, f"Unknown reference: {asked.ref.name or asked.ref.uri}")
    completer = offer.completers.get(asked.argument.name)
    found = completer(asked.argument.value) if completer else []
    values = list(await found if inspect.isawaitable(found) else found)
    has_more = len(values) > MAX_COMPLETIONS
    return {"completion": {"values": values[:MAX_COMPLETIONS], "hasMore": has_more}}
