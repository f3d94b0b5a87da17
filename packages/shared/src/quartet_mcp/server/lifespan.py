"""What happens around the requests: starting, background work, lazy services and closing."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any, TypeVar

Hook = TypeVar("Hook", bound=Callable[[], Awaitable[Any]])
Service = TypeVar("Service")

log = logging.getLogger(__name__)


class Lifespan:
    def __init__(self) -> None:
        self._on_start: list[Callable[[], Awaitable[Any]]] = []
        self._background: list[Callable[[], Awaitable[Any]]] = []
        self._on_close: list[Callable[[], Awaitable[Any]]] = []
        self._services: dict[Callable[[], Any], Any] = {}
        self._tasks: list[asyncio.Task[None]] = []
        self._transports = 0
        self._starting_or_stopping = asyncio.Lock()

    def on_start(self, function: Hook) -> Hook:
        """Await a function before the first request. If it fails, the server stops."""
        self._on_start.append(function)
        return function

    def background(self, function: Hook) -> Hook:
        """Keep an async function running for as long as the server does."""
        self._background.append(function)
        return function

    def on_close(self, function: Hook) -> Hook:
        """Await a function once the last request has ended."""
        self._on_close.append(function)
        return function

    def service(self, build: Callable[[], Service]) -> Callable[[], Service]:
        """Build an object at its first use, and await its `close()`, if any, when the server stops.

        Put slow imports inside `build`, so that a host's first `tools/list` does not wait for them.
        """

        def get() -> Service:
            if build not in self._services:
                self._services[build] = build()
            built: Service = self._services[build]
            return built

        return get

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Every transport serves inside this. The first starts the server and the last stops it."""
        async with self._starting_or_stopping:
            if not self._transports:
                await self._start()
            self._transports += 1
        try:
            yield
        finally:
            async with self._starting_or_stopping:
                self._transports -= 1
                if not self._transports:
                    await self._stop()

    async def _start(self) -> None:
        try:
            for function in self._on_start:
                await function()
        except BaseException:
            await self._close_services()
            raise
        self._tasks = [asyncio.create_task(_log_failure(each)) for each in self._background]

    async def _stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        for function in reversed(self._on_close):
            await _log_failure(function)
        await self._close_services()

    async def _close_services(self) -> None:
        while self._services:
            _, newest = self._services.popitem()  # it may use older ones, so it closes first
            if hasattr(newest, "close"):
                await _log_failure(newest.close)


async def _log_failure(function: Callable[[], Awaitable[Any]]) -> None:
    try:
        await function()
    except Exception:
        log.exception("%s failed", function.__name__)
