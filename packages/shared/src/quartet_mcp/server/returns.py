"""What a function returned, as the result of a tool or a prompt."""

import dataclasses
from typing import Any, get_args, get_origin

import msgspec

from quartet_mcp.server import declared_types
from quartet_mcp.server.schema import output_schema
from quartet_mcp.wire.content import Content, PromptMessage, Result, Text, as_content, without_nulls
from quartet_mcp.wire.errors import ToolError
from quartet_mcp.wire.jsonrpc import Json, encode


class Returns:
    """A function's return type. A class with named fields, alone or in `Result`, has a schema."""

    def __init__(self, function: str, hint: Any) -> None:
        self._function = function
        declared_types.require_supported(f"{function}.return", hint)
        shape = get_args(hint)[0] if get_origin(hint) is Result else hint
        self.is_structured = declared_types.is_record(shape) and shape not in get_args(Content)
        self._shape = shape if self.is_structured else None

    def schema(self) -> Json | None:
        return output_schema(self._shape, f"{self._function}.return") if self._shape else None

    def tool_result(self, returned: Any) -> Json:
        result = returned if isinstance(returned, Result) else self._as_result(returned)
        if result.structured is None and self._shape is None:
            wire: Json = {"content": result.content}
        else:
            data = without_nulls(self._checked_json(result.structured))
            content = result.content or [Text(data.decode())]
            wire = {"content": content, "structuredContent": msgspec.Raw(data)}
        if result.meta:
            wire["_meta"] = result.meta
        return wire

    def _as_result(self, returned: Any) -> Result[Any]:
        is_struct = isinstance(returned, msgspec.Struct) and not isinstance(returned, Content)
        if self._shape or is_struct or returned is None:
            return Result(returned)
        return Result(None, as_content(_with_all_fields(returned)))

    def _checked_json(self, structured: Any) -> bytes:
        """Clients reject a result that breaks its schema, with a message that helps nobody."""
        is_struct = isinstance(structured, msgspec.Struct)
        data = encode(structured if is_struct else _with_all_fields(structured))
        if self._shape is None:
            return data
        try:
            checked = msgspec.json.decode(data, type=self._shape)
        except msgspec.ValidationError as error:
            raise ToolError(
                f"{self._function} ran, but its result does not fit its declared type: {error}. "
                "NaN and infinity count as null, so a field for them needs `float | None`."
            ) from None
        return data if is_struct else encode(_with_all_fields(checked))  # a dict gains defaults


def _with_all_fields(value: Any) -> Any:
    """msgspec writes a dataclass from its `__dict__`, which may lack a field at its default."""
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, dict):
        return {key: _with_all_fields(item) for key, item in value.items()}
    return list(map(_with_all_fields, value)) if isinstance(value, list | tuple) else value


def prompt_messages(returned: Any) -> list[Json]:
    """An item is the user's message, unless it is a PromptMessage or a dict with a role."""
    messages = []
    for item in returned if isinstance(returned, list | tuple) else [returned]:
        if isinstance(item, dict) and "role" in item:
            message = msgspec.convert(item, PromptMessage)
        else:
            message = item if isinstance(item, PromptMessage) else PromptMessage("user", item)
        for content in as_content(message.content):
            messages.append({"role": message.role, "content": content})
    return messages
