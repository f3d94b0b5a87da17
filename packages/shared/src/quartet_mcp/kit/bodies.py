"""An HTTP response's body in small pieces, so that reading can stop at a limit.

httpx's own decoder inflates each network read whole, and 64 kB of gzip can hold 64 MB.
"""

import asyncio
import zlib
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing

import httpx

_PIECE_BYTES = 256 * 1024
_GZIP_MAGIC = b"\x1f\x8b"
_READABLE_ENCODINGS = {"gzip", "x-gzip", "deflate"}
_UNREADABLE_ENCODINGS = {"br", "zstd", "compress"}


class BadBody(Exception):
    """The message is a sentence that names the cause, and holds nothing of the request."""


class TooLarge(BadBody):
    def __init__(self, limit: int) -> None:
        super().__init__(f"The content is larger than the limit of {limit / 1_000_000:g} MB.")


async def read(response: httpx.Response, limit: int) -> bytes:
    """The whole body, inflated."""
    return b"".join([piece async for piece in pieces(response, limit)])


async def read_start(response: httpx.Response, size: int, limit: int) -> bytes:
    """The body's first `size` bytes. The rest is never downloaded."""
    body = bytearray()
    async with aclosing(pieces(response, limit)) as stream:
        async for piece in stream:
            body += piece
            if len(body) >= size:
                break
    return bytes(body[:size])


async def pieces(response: httpx.Response, limit: int) -> AsyncGenerator[bytes]:
    """The inflated body. It is an error for it to pass `limit` bytes, inflated or not."""
    inflater = _Inflater() if _is_compressed(response) else None
    size = 0
    async for received in response.aiter_raw():
        for piece in inflater.feed(received) if inflater else [received]:
            size += len(piece)
            if size > limit:
                raise TooLarge(limit)
            yield piece
            if len(piece) == _PIECE_BYTES:
                await asyncio.sleep(0)  # inflating never waits, so give other requests a turn
        if response.num_bytes_downloaded > limit:
            raise TooLarge(limit)
    if inflater and response.num_bytes_downloaded and not inflater.is_finished:
        raise BadBody("The compressed reply was cut short.")


def _is_compressed(response: httpx.Response) -> bool:
    named = response.headers.get_list("content-encoding", split_commas=True)
    # Like browsers, ignore nonsense such as "Content-Encoding: UTF-8".
    known = _READABLE_ENCODINGS | _UNREADABLE_ENCODINGS
    layers = [name.lower() for name in named if name.lower() in known]
    if len(layers) > 1 or _UNREADABLE_ENCODINGS.intersection(layers):
        raise BadBody(
            f"The reply has Content-Encoding: {', '.join(layers[:5])}. "
            "Only one layer of gzip or deflate can be read."
        )
    return bool(layers)


class _Inflater:
    """Inflates deflate, or gzip, which may be several members one after the other."""

    def __init__(self) -> None:
        self._member: zlib._Decompress | None = None
        self._waiting = b""

    @property
    def is_finished(self) -> bool:
        return self._member is not None and self._member.eof

    def feed(self, received: bytes) -> Iterator[bytes]:
        data, self._waiting = self._waiting + received, b""
        while member := self._member_for(data):
            try:
                piece = member.decompress(data, _PIECE_BYTES)
            except zlib.error:
                raise BadBody("The reply says that it is compressed, but is corrupt.") from None
            data = member.unused_data if member.eof else member.unconsumed_tail
            if piece:
                yield piece
            elif not data:
                return

    def _member_for(self, data: bytes) -> "zlib._Decompress | None":
        """The member that `data` continues or starts, if any."""
        if self._member and not self._member.eof:
            return self._member
        if len(data) < len(_GZIP_MAGIC):
            self._waiting = data
            return None
        if self._member and not data.startswith(_GZIP_MAGIC):
            return None  # padding after the end
        self._member = zlib.decompressobj(_window_bits(data))
        return self._member


def _window_bits(start: bytes) -> int:
    """Servers send "deflate" both with and without the zlib header that the standard asks for."""
    has_zlib_header = start[0] & 0x0F == 8 and int.from_bytes(start[:2]) % 31 == 0
    has_header = has_zlib_header or start.startswith(_GZIP_MAGIC)
    return 32 + zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS
