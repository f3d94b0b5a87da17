"""Cutting a stream of bytes into lines, with a bound on what one line can cost."""

from quartet_mcp.wire.jsonrpc import MAX_MESSAGE_BYTES


class LineSplitter:
    def __init__(self, keep_blank: bool = False) -> None:
        self._keep_blank = keep_blank
        self._unfinished = bytearray()

    def feed(self, chunk: bytes) -> list[bytes]:
        """The lines that `chunk` completes.

        An overlong line is cut just past the limit, so it is refused without being held whole.
        """
        *lines, rest = chunk.split(b"\n")
        if lines and self._unfinished:
            lines[0] = bytes(self._unfinished + lines[0])
            self._unfinished.clear()
        if rest and len(self._unfinished) <= MAX_MESSAGE_BYTES:
            self._unfinished += rest
        return lines if self._keep_blank else list(filter(bytes.strip, lines))
