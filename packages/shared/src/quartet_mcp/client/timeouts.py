"""The time-outs of the requests in flight.

A time-out measures the server's silence. It restarts when the server reports progress, and it
pauses while the user answers a question.
"""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from dataclasses import dataclass

MAX_EXTENSION = 60
"""Progress can make a time-out this many times as long, so that no request runs for ever."""


@dataclass(eq=False)
class _Timer:
    timeout: asyncio.Timeout
    seconds: float
    progress_token: object
    last_extension_at: float


class Timeouts:
    def __init__(self) -> None:
        self._timers: set[_Timer] = set()
        self._open_questions = 0

    @contextlib.asynccontextmanager
    async def limit(self, seconds: float | None, progress_token: object) -> AsyncIterator[None]:
        if seconds is None:
            yield
            return
        async with asyncio.timeout(None) as timeout:
            timer = _Timer(timeout, seconds, progress_token, _now() + seconds * MAX_EXTENSION)
            self._timers.add(timer)
            self._restart(timer)
            try:
                yield
            finally:
                self._timers.remove(timer)

    def extend(self, progress_token: object) -> None:
        for timer in self._timers:
            is_its_request = progress_token is not None and timer.progress_token == progress_token
            if is_its_request and _now() < timer.last_extension_at:
                self._restart(timer)

    def pause(self) -> None:
        self._open_questions += 1
        self._restart_all()

    def resume(self) -> None:
        self._open_questions -= 1
        self._restart_all()

    def _restart_all(self) -> None:
        for timer in self._timers:
            self._restart(timer)

    def _restart(self, timer: _Timer) -> None:
        if not timer.timeout.expired():
            timer.timeout.reschedule(None if self._open_questions else _now() + timer.seconds)


def _now() -> float:
    return asyncio.get_running_loop().time()
