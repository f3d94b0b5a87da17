"""The headers that repeat parts of a request's body, so that proxies can route without parsing.

A client writes them and a server checks them. If the two could differ, a proxy would admit one
request while the server ran another.
"""

import base64
import re
from typing import Any

from quartet_mcp.wire.errors import HEADER_MISMATCH, ProtocolError
from quartet_mcp.wire.jsonrpc import Json
from quartet_mcp.wire.revisions import VERSION_KEY

SESSION_HEADER = "mcp-session-id"  # sent only by clients that began with a handshake

_NAMED_BY = {"tools/call": "name", "prompts/get": "name", "resources/read": "uri"}
_ENCODED = re.compile(r"=\?base64\?(.*)\?=", re.DOTALL)
_PLAIN = re.compile(r"([!-~]([ -~]*[!-~])?)?")


def write(method: str, params: Json, input_schema: Json) -> dict[str, str]:
    mirrored = _mirrored(method, params, input_schema)
    return {name: _encode(value) for name, value in mirrored.items() if value is not None}


def check(headers: dict[str, str], method: str, params: Json, input_schema: Json) -> None:
    for name, value in _mirrored(method, params, input_schema).items():
        sent = headers.get(name)
        if (sent if sent is None else _decode(name, sent)) != value:
            problem = "is missing" if sent is None else "differs from the body"
            raise ProtocolError(HEADER_MISMATCH, f"The header {name} {problem}")


def _mirrored(method: str, params: Json, input_schema: Json) -> dict[str, str | None]:
    """What each header must say. None means that it must be absent."""
    values = {"mcp-protocol-version": params["_meta"][VERSION_KEY], "mcp-method": method}
    if method in _NAMED_BY:
        values["mcp-name"] = params.get(_NAMED_BY[method])
    values |= _marked_arguments(input_schema, params.get("arguments"))
    return {name: _as_text(value) for name, value in values.items()}


def _marked_arguments(schema: Json, arguments: Any) -> Json:
    marked = {}
    for name, field in schema.get("properties", {}).items():
        value = arguments.get(name) if isinstance(arguments, dict) else None
        if isinstance(field, dict):
            if "x-mcp-header" in field:
                marked[f"mcp-param-{field['x-mcp-header']}".lower()] = value
            marked |= _marked_arguments(field, value)
    return marked


def _as_text(value: Any) -> str | None:
    if isinstance(value, bool):
        return str(value).lower()
    return None if value is None else str(value)


def _encode(text: str) -> str:
    if _PLAIN.fullmatch(text) and not _ENCODED.fullmatch(text):
        return text
    return f"=?base64?{base64.b64encode(text.encode()).decode()}?="


def _decode(name: str, sent: str) -> str:
    encoded = _ENCODED.fullmatch(sent)
    try:
        if encoded and name not in ("mcp-protocol-version", "mcp-method"):
            return base64.b64decode(encoded[1], validate=True).decode()
        return sent.encode("ascii").decode()
    except ValueError:
        raise ProtocolError(HEADER_MISMATCH, f"The header {name} is malformed") from None
