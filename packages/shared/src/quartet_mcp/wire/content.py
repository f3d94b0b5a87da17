"""What a handler can return: the five content types, and a result with structure.

Binary data stays `bytes` here. msgspec writes it as base64, which is what the wire wants.
"""

from collections.abc import Sequence
from typing import Any, Generic, Self, TypeVar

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

    __slots__ = ("content", "structured", "wire")

    def __init__(
        self, structured: T, content: Sequence[Content | str] = (), *, meta: Json | None = None
    ) -> None:
        self.structured = structured
        if structured is None:
            self.content = as_content(content)
            self.wire: Json = {"content": self.content}
        else:
            data = to_json(structured)
            self.content = as_content(content or data.decode())
            self.wire = {"content": self.content, "structuredContent": msgspec.Raw(data)}
        if meta:
            self.wire["_meta"] = meta


def as_content(returned: Any) -> list[Content]:
    """Text and content stay as they are. Other data, such as a number or a dict, becomes JSON."""
    items = returned if isinstance(returned, list | tuple) else [returned]
    content = [Text(item) if isinstance(item, str) else item for item in items]
    if all(isinstance(item, Content) for item in content):
        return content
    return [Text(encode(returned).decode())]


def to_json(value: Any) -> bytes:
    """JSON without null fields, which our schemas call optional and never nullable."""
    data = encode(value)
    return encode(_without_nulls(msgspec.json.decode(data))) if b":null" in data else data


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    if isinstance(value, list):
        return [_without_nulls(item) for item in value]
    return value
