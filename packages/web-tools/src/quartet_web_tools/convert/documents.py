"""What goes to a converter process and what comes back."""

from typing import Literal

import msgspec

Kind = Literal["html", "text", "pdf", "image", "audio"]

# Hosts refuse a result over 1 MB, and base64 adds a third.
MAX_MEDIA_BYTES = 730_000


class Download(msgspec.Struct):
    url: str
    kind: Kind
    content_type: str
    body: bytes


class Heading(msgspec.Struct, array_like=True, gc=False):
    offset: int
    level: int
    title: str


class Document(msgspec.Struct, tag=True):
    url: str
    text: str
    title: str = ""
    headings: list[Heading] = []
    code_blocks: list[tuple[int, int]] = []
    """Where each fenced block starts and ends."""


class Media(msgspec.Struct, tag=True):
    url: str
    mime_type: str
    data: bytes
    note: str = ""


class Redirect(msgspec.Struct, tag=True):
    location: str


class Failure(msgspec.Struct, tag=True):
    message: str
    traceback: str = ""


Converted = Document | Media | Redirect


def frame(message: msgspec.Struct) -> bytearray:
    """A message as it crosses the pipe: four bytes of length, then MessagePack."""
    framed = bytearray(4)
    msgspec.msgpack.Encoder().encode_into(message, framed, 4)
    framed[:4] = (len(framed) - 4).to_bytes(4)
    return framed
