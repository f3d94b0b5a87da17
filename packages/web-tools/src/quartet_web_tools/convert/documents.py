"""What goes to a converter process and what comes back."""

import math
from typing import Literal

import msgspec

from quartet_mcp.kit.limits import MAX_RESULT_BYTES
from quartet_web_tools.arguments import View

Kind = Literal["html", "text", "feed", "pdf", "office", "image", "audio"]

MAX_MEDIA_BYTES = MAX_RESULT_BYTES * 3 // 4 - 20_000  # base64 adds a third; the rest is for text


class Download(msgspec.Struct):
    url: str
    kind: Kind
    content_type: str
    body: bytes
    view: View = View()
    fragment: str = ""
    refresh: str = ""
    """The reply's Refresh header."""
    deadline: float = math.inf
    """When the fetch times out, by the wall clock, which all processes share."""

    @property
    def whole_may_add_text(self) -> bool:
        return self.kind in ("html", "feed") and not (self.view.whole or self.view.raw)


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
    author: str = ""
    published: str = ""
    next_page: str = ""
    notes: list[str] = []
    """What the text lacks, for the reply's `Note:` line."""
    left_out: int = 0
    """How many characters `whole` would add."""
    much_left_out: bool = False
    fragment: str = ""
    fragment_start: int | None = None
    """The offset that `fragment` points to, if it was found."""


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
