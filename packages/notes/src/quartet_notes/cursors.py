"""Cursors: a place in a list, as opaque text that a client hands back for the next page."""

import base64
from typing import Annotated, TypeVar

import msgspec

from quartet_notes.errors import NoteError

Integer = Annotated[int, msgspec.Meta(ge=-(2**62), le=2**62)]  # SQLite's have 64 bits
Place = TypeVar("Place")


def encode(place: object) -> str:
    return base64.urlsafe_b64encode(msgspec.json.encode(place)).decode().rstrip("=")


def decode(cursor: str, shape: type[Place]) -> Place:
    try:
        return msgspec.json.decode(base64.urlsafe_b64decode(cursor + "=="), type=shape)
    except (ValueError, msgspec.DecodeError):
        raise NoteError(
            "That cursor is not from this list. Pass next_cursor exactly as it came, with the "
            "same other arguments, or leave it out to start again."
        ) from None
