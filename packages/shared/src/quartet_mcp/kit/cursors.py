"""Cursors: a place in a list, as opaque text that a client hands back for the next page.

A cursor carries a checksum of its query. With other filters, the same place would skip or repeat
entries without a word, so it is refused.
"""

import base64
import zlib
from typing import TypeVar

import msgspec

from quartet_mcp.wire.errors import ToolError

Place = TypeVar("Place")


class BadCursor(ToolError):
    """The message tells a model how to go on."""

    def __init__(self) -> None:
        super().__init__(
            "That cursor is not from this list. Pass next_cursor exactly as it came, with the "
            "same other arguments, or leave it out to start again."
        )


def encode(place: object, query: object) -> str:
    """`place` and `query` are any values that can be written as JSON."""
    packed = msgspec.msgpack.encode([_checksum(query), place])
    return base64.urlsafe_b64encode(packed).decode().rstrip("=")


def decode(cursor: str, shape: type[Place], query: object) -> Place:
    """The place in `cursor`. The client can change it, so put its bounds in `shape`."""
    try:
        packed = base64.urlsafe_b64decode(cursor.strip() + "==")
        checksum, place = msgspec.msgpack.decode(packed, type=tuple[int, msgspec.Raw])
        if checksum == _checksum(query):
            return msgspec.msgpack.decode(place, type=shape)
    except (ValueError, RecursionError):
        pass
    raise BadCursor


def _checksum(query: object) -> int:
    return zlib.crc32(msgspec.json.encode(query, order="sorted"))
