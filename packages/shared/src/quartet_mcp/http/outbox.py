"""Messages on their way into HTTP responses, with a bound on what clients leave unread."""

import asyncio
import contextlib
import math
import time
from collections import deque
from collections.abc import Iterator
from typing import Any

from quartet_mcp.wire.errors import UNAVAILABLE, ProtocolError
from quartet_mcp.wire.jsonrpc import encode, failure, readable_id

MAX_UNREAD_NOTIFICATIONS = 1000
MAX_UNREAD_BYTES = 64 * 2**20  # in all responses together
SMALL_BYTES = 64 * 2**10  # any response may hold this much, so small replies always get through


class Outboxes:
    """All the open outboxes of one app."""

    def __init__(self) -> None:
        self.unread_bytes = 0

    @contextlib.contextmanager
    def open(self, expires: float = math.inf) -> Iterator["Outbox"]:
        """A subscription's outbox `expires` with the token that opened it."""
        outbox = Outbox(self, expires)
        try:
            yield outbox
        finally:
            outbox.abandon()


class Outbox:
    """The messages of one response."""

    def __init__(self, outboxes: Outboxes, expires: float) -> None:
        self.messages: deque[bytes] = deque()
        self.has_asked = False
        self.has_streamed = False
        """Something other than the reply has come, so plain JSON will not do."""
        self.error_code: int | None = None
        self.is_closed = False
        self.changed = asyncio.Event()
        self._outboxes = outboxes
        self._expires = expires
        self._unread_bytes = 0

    def put(self, message: Any) -> None:
        if time.time() > self._expires:
            self.close()
        if "method" not in message:
            self._put_reply(message)
        elif "id" in message:
            self._put_question(message)
        else:
            self._put_notification(message)

    def mark_read(self) -> None:
        """The oldest message has been written, and no longer counts as unread."""
        self._count(-len(self.messages.popleft()))

    def close(self, *_: object) -> None:
        self.is_closed = True
        self.changed.set()

    def abandon(self) -> None:
        """Nobody will read what is left, or what is put from now on."""
        self.close()
        while self.messages:
            self.mark_read()

    def _put_reply(self, reply: Any) -> None:
        data = encode(reply)
        if not self._has_room_for(data):
            reason = "The request ran, but its reply was dropped: too many replies are unread"
            reply = failure(readable_id(reply), ProtocolError(UNAVAILABLE, reason))
            data = encode(reply)
        self.error_code = reply["error"]["code"] if "error" in reply else None
        self._add(data)
        self.close()  # nothing follows a reply

    def _put_question(self, question: Any) -> None:
        if self.is_closed:
            raise ProtocolError(UNAVAILABLE, "The client has gone, so it cannot be asked")
        self.has_asked = self.has_streamed = True
        self._add(encode(question))

    def _put_notification(self, notification: Any) -> None:
        data = encode(notification)
        if len(self.messages) < MAX_UNREAD_NOTIFICATIONS and self._has_room_for(data):
            self.has_streamed = True
            self._add(data)

    def _has_room_for(self, data: bytes) -> bool:
        is_small = self._unread_bytes + len(data) <= SMALL_BYTES
        return is_small or self._outboxes.unread_bytes < MAX_UNREAD_BYTES

    def _add(self, data: bytes) -> None:
        if not self.is_closed:
            self.messages.append(data)
            self._count(len(data))
            self.changed.set()

    def _count(self, size: int) -> None:
        self._unread_bytes += size
        self._outboxes.unread_bytes += size
