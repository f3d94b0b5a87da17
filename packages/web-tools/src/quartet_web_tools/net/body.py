"""A response's body in small pieces, so that callers can stop at their limit.

httpx's own decoder inflates each network read whole, and 64 kB of gzip can hold 64 MB.
"""

import asyncio
import zlib
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing

import httpx

from quartet_web_tools.errors import WebError

MAX_BYTES = 25_000_000
_PIECE = 256 * 1024
_GZIP_MAGIC = b"\x1f\x8b"
_UNREADABLE_ENCODINGS = {"br", "zstd", "compress"}


async def pieces(response: httpx.Response) -> AsyncGenerator[bytes]:
    """The inflated body. It is an error for it to pass MAX_BYTES, inflated or not."""
    inflater = _inflater_for(response)
    size = 0
    async for received in response.aiter_raw():
        for piece in inflater.feed(received) if inflater else [received]:
            size += len(piece)
            if size > MAX_BYTES:
                raise too_large()
            yield piece
            if len(piece) == _PIECE:
                await asyncio.sleep(0)  # inflating never waits, so give other requests a turn
        if response.num_bytes_downloaded > MAX_BYTES:
            raise too_large()
    if inflater and response.num_bytes_downloaded and not inflater.finished:
        raise WebError("The compressed reply was cut short.")


async def read_start(response: httpx.Response, limit: int) -> bytes:
    """The body's first `limit` bytes. The rest is never downloaded."""
    body = bytearray()
    async with aclosing(pieces(response)) as stream:
        async for piece in stream:
            body += piece
            if len(body) >= limit:
                break
    return bytes(body[:limit])


def too_large() -> WebError:
    return WebError(f"The content is larger than the limit of {MAX_BYTES // 1_000_000} MB.")


def _inflater_for(response: httpx.Response) -> "_Inflater | None":
    named = [name.lower() for name in response.headers.get_list("content-encoding", True)]
    # Like browsers, pass over nonsense such as "Content-Encoding: UTF-8".
    used = [name for name in named if name in {"gzip", "x-gzip", "deflate", *_UNREADABLE_ENCODINGS}]
    if len(used) > 1 or _UNREADABLE_ENCODINGS.intersection(used):
        raise WebError(
            f"The reply has Content-Encoding: {', '.join(used[:5])}. "
            "Only one layer of gzip or deflate can be read."
        )
    return _Inflater() if used else None


class _Inflater:
    def __init__(self) -> None:
        self._stream: zlib._Decompress | None = None
        self._waiting = b""

    @property
    def finished(self) -> bool:
        return self._stream is not None and self._stream.eof

    def feed(self, received: bytes) -> Iterator[bytes]:
        data, self._waiting = self._waiting + received, b""
        while True:
            if self._stream is None or self._stream.eof:
                if len(data) < 2:
                    self._waiting = data
                    return
                if self._stream and not data.startswith(_GZIP_MAGIC):
                    return  # padding after the end, and not another gzip member
                self._stream = zlib.decompressobj(_window_bits(data))
            try:
                piece = self._stream.decompress(data, _PIECE)
            except zlib.error:
                raise WebError("The reply says that it is compressed, but is corrupt.") from None
            data = self._stream.unused_data if self._stream.eof else self._stream.unconsumed_tail
            if piece:
                yield piece
            elif not data:
                return


def _window_bits(start: bytes) -> int:
    """Servers send "deflate" both with and without the zlib header that the standard asks for."""
    has_zlib_header = start[0] & 0x0F == 8 and int.from_bytes(start[:2]) % 31 == 0
    return 32 + zlib.MAX_WBITS if has_zlib_header or start[:2] == _GZIP_MAGIC else -zlib.MAX_WBITS
