"""What a handler can return: the five content types, and a result with structure.

Binary data stays `bytes` here. msgspec writes it as base64, which is what the wire wants.
"""

from collections.abc import Sequence
from typing import Any, Generic, Literal, Self, TypeVar

import msgspec

from quartet_mcp.wire.jsonrpc import Json, encode

T = TypeVar("T")


class _Wire(msgspec.Struct, frozen=True, rename="camel", omit_defaults=True):
    pass


class Text(_Wire, frozen=True, tag="text"):
    text: str


class Image(_Wire, frozen=True, tag="image"):
    data: bytes
    mime_type: str


class Audio(_Wire, frozen=True, tag="audio"):
    data: bytes
    mime_type: str


class ResourceContents(_Wire, frozen=True):
    uri: str
    mime_type: str
    text: str | None = None
    blob: bytes | None = None
    meta: Json | None = msgspec.field(default=None, name="_meta")


class EmbeddedResource(_Wire, frozen=True, tag="resource"):
    """A resource's contents, carried inside a result."""

    resource: ResourceContents

    @classmethod
    def of(cls, uri: str, body: str | bytes, mime_type: str) -> Self:
        if isinstance(body, bytes):
            return cls(ResourceContents(uri, mime_type, blob=body))
        return cls(ResourceContents(uri, mime_type, text=body))


class ResourceLink(_Wire, frozen=True, tag="resource_link"):
    """A pointer to a resource, which the host reads only if it wants to."""

    uri: str
    name: str
    description: str | None = None
    mime_type: str | None = None


Content = Text | Image | Audio | EmbeddedResource | ResourceLink


class Result(Generic[T]):
    """One answer in two forms: `structured` for programs, `content` for readers.

    Some hosts show the model only one of the two, so each must be complete alone. With
    None for `structured` there is only content. `meta` is for the host or a view, not the model.
    """

    __slots__ = ("content", "meta", "structured")

    def __init__(
        self, structured: T, content: Sequence[Content | str] = (), *, meta: Json | None = None
    ) -> None:
        self.structured = structured
        self.content = as_content(content) if content else []
        self.meta = meta


class PromptMessage(msgspec.Struct, frozen=True):
    role: Literal["user", "assistant"]
    content: Content | str


def as_content(returned: Any) -> list[Content]:
    """Text and content stay as they are. Other data, such as a number or a dict, becomes JSON."""
    if isinstance(returned, list | tuple) and _is_content_list(returned):
        return [_as_item(item) for item in returned]
    return [_as_item(returned)]


def _is_content_list(items: Sequence[Any]) -> bool:
    is_all_text = bool(items) and all(isinstance(item, str) for item in items)
    return is_all_text or any(isinstance(item, Content) for item in items)


def _as_item(item: Any) -> Content:
    if isinstance(item, Content):
        return item
    return Text(item if isinstance(item, str) else encode(item).decode())


def to_json(record: Any) -> bytes:
    """JSON without null fields, which our schemas call optional and never nullable."""
    data = encode(record)
    return encode(_drop_nulls(msgspec.json.decode(data))) if b":null" in data else data


def _drop_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _drop_nulls(item) for key, item in value.items() if item is not None}
    if isinstance(value, list):
        return [_drop_nulls(item) for item in value]
    return value
