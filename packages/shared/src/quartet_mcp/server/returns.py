"""What a function returned, as the result of a tool, a resource or a prompt."""

import dataclasses
import functools
from typing import Any

import msgspec

from quartet_mcp.server.schema import output_schema
from quartet_mcp.wire.content import (
    Audio,
    Content,
    EmbeddedResource,
    Image,
    PromptMessage,
    Result,
    Text,
    as_content,
    to_json,
)
from quartet_mcp.wire.errors import ToolError
from quartet_mcp.wire.jsonrpc import Json, encode

_CONTAINERS = (dict, list)


class Returns:
    def __init__(self, function: str, record: Any) -> None:
        """`record` is the class with named fields that the function declares, or None."""
        self._function = function
        self._record = record

    def tool_result(self, returned: Any) -> Json:
        result = returned if isinstance(returned, Result) else self._as_result(returned)
        if result.structured is None and self._record is None:
            wire: Json = {"content": result.content}
        else:
            to_data = self._checked_json if self._record else _unchecked_json
            data = to_data(result.structured)
            content = result.content or [Text(data.decode())]
            wire = {"content": content, "structuredContent": msgspec.Raw(data)}
        if result.meta:
            wire["_meta"] = result.meta
        return wire

    def resource_result(self, returned: Any, uri: str, definition: Json) -> Json:
        if isinstance(returned, Image | Audio):
            returned = EmbeddedResource.of(uri, returned.data, returned.mime_type)
        elif not isinstance(returned, EmbeddedResource):
            is_body = isinstance(returned, str | bytes)
            body = returned if is_body else _unchecked_json(returned).decode()
            returned = EmbeddedResource.of(uri, body, definition["mimeType"])
        meta = returned.resource.meta or definition.get("_meta")
        return {"contents": [msgspec.structs.replace(returned.resource, meta=meta)]}

    def prompt_messages(self, returned: Any) -> list[Json]:
        items = returned if isinstance(returned, list | tuple) else [returned]
        return [
            {"role": message.role, "content": content}
            for message in map(self._as_message, items)
            for content in as_content(message.content)
        ]

    def _as_message(self, item: Any) -> PromptMessage:
        """An item is the user's message, unless it is a PromptMessage or a dict with a role."""
        if isinstance(item, dict) and "role" in item:
            return msgspec.convert(item, PromptMessage)
        if not isinstance(item, PromptMessage):
            return PromptMessage("user", item)
        if item.role not in ("user", "assistant"):
            raise ValueError(f'A role in {self._function} is neither "user" nor "assistant"')
        return item

    def _as_result(self, returned: Any) -> Result[Any]:
        is_struct = isinstance(returned, msgspec.Struct) and not isinstance(returned, Content)
        if self._record or is_struct or returned is None:
            return Result(returned)
        return Result(None, as_content(_with_all_fields(returned)))

    def _checked_json(self, structured: Any) -> bytes:
        """Clients reject a result that breaks its schema, with a message that helps nobody."""
        is_struct = isinstance(structured, msgspec.Struct)
        data = encode(structured if is_struct else _with_all_fields(structured))
        try:
            checked = msgspec.json.decode(data, type=self._record)
        except msgspec.ValidationError as error:
            raise ToolError(
                f"{self._function} ran, but its result does not fit its declared type: {error}. "
                "NaN and infinity count as null, so a field for them needs `float | None`."
            ) from None
        if not is_struct:
            data = encode(_with_all_fields(checked))  # a dict gains the record's defaults
        if b":null" in data:
            data = encode(_without_null_fields(msgspec.json.decode(data), self._schema))
        return data

    @functools.cached_property
    def _schema(self) -> Json:
        return output_schema(self._record, self._function)


def _unchecked_json(value: Any) -> bytes:
    return to_json(value) if isinstance(value, msgspec.Struct) else encode(_with_all_fields(value))


def _with_all_fields(value: Any) -> Any:
    """msgspec writes a dataclass from its `__dict__`, which may lack a field at its default."""
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, dict):
        return {key: _with_all_fields(item) for key, item in value.items()}
    return list(map(_with_all_fields, value)) if isinstance(value, list | tuple) else value


def _without_null_fields(value: Any, schema: Json) -> Any:
    """A record's null field is left out. A null in a list or a dict is data, and stays."""
    if not isinstance(value, _CONTAINERS):
        return value
    for choice in schema.get("anyOf", ()):
        value = _without_null_fields(value, choice)
    if isinstance(value, list):
        by_position = dict(enumerate(schema.get("prefixItems", ())))
        return [
            _without_null_fields(item, by_position.get(position) or schema.get("items") or {})
            for position, item in enumerate(value)
        ]
    fields, others = schema.get("properties", {}), schema.get("additionalProperties") or {}
    return {
        key: _without_null_fields(item, fields.get(key, others))
        for key, item in value.items()
        if item is not None or key not in fields
    }
