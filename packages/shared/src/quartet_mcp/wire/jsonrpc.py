"""The JSON-RPC 2.0 envelope: bytes to messages and back. Nothing here knows MCP's methods."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import UNSET, UnsetType

from quartet_mcp.wire.errors import INVALID_PARAMS, INVALID_REQUEST, PARSE_ERROR, ProtocolError

T = TypeVar("T")
Json = dict[str, Any]
RequestId = int | str
Send = Callable[[Any], None]
"""Delivers one outgoing message. It never waits for the peer to answer."""

MAX_MESSAGE_BYTES = 16 * 2**20

# An escaped backslash or a whole pair, which are kept, or else half a pair.
_ESCAPES = rb"(?i)(\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2})|\\ud[89a-f][0-9a-f]{2}"

encode = msgspec.json.Encoder().encode


class ErrorObject(msgspec.Struct):
    code: int
    message: str
    data: Any = None


class Message(msgspec.Struct):
    """A request has a method and an id, a notification only a method, a reply only an id."""

    jsonrpc: Literal["2.0"]
    id: RequestId | UnsetType | None = UNSET
    method: str = ""
    params: Json | None = None
    result: Json | None = None
    error: ErrorObject | None = None

    def outcome(self) -> Json:
        """A reply's result, or its error raised."""
        if self.error:
            raise ProtocolError(self.error.code, self.error.message, self.error.data)
        return self.result or {}


def decode(data: bytes) -> Any:
    if len(data) > MAX_MESSAGE_BYTES:
        raise ProtocolError(INVALID_REQUEST, f"A message may be {MAX_MESSAGE_BYTES} bytes at most")
    try:
        return msgspec.json.decode(data.removeprefix(BOM_UTF8))  # PowerShell's pipes add one
    except ValueError as error:
        # JavaScript writes half a surrogate pair when it cuts a string inside an emoji.
        mended = re.sub(_ESCAPES, lambda found: found[1] or rb"\ufffd", data)
        if mended != data:
            return decode(mended)
        raise ProtocolError(PARSE_ERROR, f"Parse error: {error}") from None
    except RecursionError:
        raise ProtocolError(PARSE_ERROR, "Parse error: JSON is nested too deeply") from None


def as_message(value: Any) -> Message:
    try:
        message = msgspec.convert(value, Message)
    except msgspec.ValidationError as error:
        raise ProtocolError(INVALID_REQUEST, f"Invalid request: {error}") from None
    if message.method and message.id is None:
        raise ProtocolError(INVALID_REQUEST, "Invalid request: the id may not be null")
    if not message.method and message.result is None and message.error is None:
        raise ProtocolError(INVALID_REQUEST, "Invalid request: there is no method")
    return message


def readable_id(value: Any, key: str = "id") -> RequestId | None:
    """The id in a message that may be broken, so that its sender does not wait for ever."""
    found = value.get(key) if isinstance(value, dict) else None
    return found if type(found) in (int, str) else None


def read_params(params: Any, shape: type[T]) -> T:
    try:
        return msgspec.convert(params, shape)
    except msgspec.ValidationError as error:
        raise ProtocolError(INVALID_PARAMS, f"Invalid params: {error}") from None


def present(**fields: Any) -> Json:
    """An object without its unset fields. One null makes some clients reject a whole list."""
    return {name: value for name, value in fields.items() if value is not None}


def request(request_id: RequestId, method: str, params: Json) -> Json:
    return {"jsonrpc": "2.0", "id": request_id, "method": method, "params": params}


def notification(method: str, params: Json) -> Json:
    return {"jsonrpc": "2.0", "method": method, "params": params}


def success(request_id: RequestId, result: Json) -> Json:
    return {"jsonrpc": "2.0", "id": request_id, "result": result}


def failure(request_id: RequestId | None, error: ProtocolError) -> Json:
    details = present(code=error.code, message=error.message, data=error.data)
    # JSON-RPC writes an unreadable id as null, but MCP's schema wants it left out.
    return present(jsonrpc="2.0", id=request_id, error=details)
