"""Keeps parallel searches within the rate that Brave's reply headers announce.

Each header has two values, the first for this second and the second for this month:
`X-RateLimit-Limit: 1, 2000`. A limit of 0 means that there is none.
"""

import asyncio
import contextlib
import math
import re
import time
from collections import deque
from collections.abc import AsyncIterator, Mapping

WINDOW_SECONDS = 1.0


class Pacer:
    def __init__(self) -> None:
        self._per_second = 1.0  # the smallest plan, until a reply says otherwise
        self._in_flight = 0
        self._finished: deque[float] = deque()
        self._paused_until = 0.0
        self._queue = asyncio.Lock()
        self._changed = asyncio.Event()

    @contextlib.asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Wait until one more request fits. Callers go in the order in which they came."""
        async with self._queue:
            while (delay := self._delay()) > 0:
                self._changed.clear()
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(self._changed.wait(), delay)
            self._in_flight += 1
        try:
            yield
        finally:
            # We cannot see when Brave counted the request, only that it was no later than now.
            self._in_flight -= 1
            self._finished.append(time.monotonic())
            self._changed.set()

    def learn(self, headers: Mapping[str, str], succeeded: bool) -> None:
        limit, remaining = _numbers(headers, "limit"), _numbers(headers, "remaining")
        if not limit and not succeeded:  # a gateway's error page says nothing about the plan
            return
        self._per_second = limit[0] if limit and limit[0] else math.inf
        if remaining[:1] == [0] and self._per_second < math.inf:  # others may share the key
            self.pause(WINDOW_SECONDS)

    def pause(self, seconds: float) -> None:
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)

    def _delay(self) -> float:
        now = time.monotonic()
        while self._finished and self._finished[0] <= now - WINDOW_SECONDS:
            self._finished.popleft()
        if self._in_flight + len(self._finished) < self._per_second:
            return self._paused_until - now
        return (self._finished[0] if self._finished else now) + WINDOW_SECONDS - now


def retry_delay(headers: Mapping[str, str]) -> float:
    """How many seconds a rate-limited request should wait."""
    if re.fullmatch(r"[0-9]{1,9}", asked := headers.get("retry-after", "")):
        return int(asked)
    return next(iter(_numbers(headers, "reset")), WINDOW_SECONDS)


def month_is_spent(headers: Mapping[str, str]) -> bool:
    return any(_numbers(headers, "limit")[1:2]) and _numbers(headers, "remaining")[1:2] == [0]


def _numbers(headers: Mapping[str, str], name: str) -> list[int]:
    return [int(n) for n in re.findall(r"[0-9]{1,12}", headers.get(f"x-ratelimit-{name}", ""))]
