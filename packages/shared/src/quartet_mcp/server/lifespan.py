"""What happens around the requests: starting, background work, lazy services and closing."""

import asyncio
import contextlib
import inspect
import logging
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any, TypeVar

from quartet_mcp.server import declared_types

Hook = TypeVar("Hook", bound=Callable[[], Awaitable[Any]])
Service = TypeVar("Service")

log = logging.getLogger(__name__)


class Lifespan:
    def __init__(self) -> None:
        self._on_start: list[Callable[[], Awaitable[Any]]] = []
        self._background: list[Callable[[], Awaitable[Any]]] = []
        self._on_close: list[Callable[[], Awaitable[Any]]] = []
        self._services: dict[Callable[[], Any], Any] = {}
        self._building = threading.RLock()  # plain `def` handlers ask for services from threads
        self._tasks: list[asyncio.Task[None]] = []
        self._transports = 0
        self._starting_or_stopping = asyncio.Lock()

    def on_start(self, function: Hook) -> Hook:
        """Await a function before the first request. If it fails, the server stops."""
        self._on_start.append(_require_async(function))
        return function

    def background(self, function: Hook) -> Hook:
        """Keep an async function running for as long as the server does."""
        self._background.append(_require_async(function))
        return function

    def on_close(self, function: Hook) -> Hook:
        """Await a function once the last request has ended."""
        self._on_close.append(_require_async(function))
        return function

    def service(self, build: Callable[[], Service]) -> Callable[[], Service]:
        """Build an object at its first use, and close it when the server stops.

        Put slow imports inside `build`, so that a host's first `tools/list` does not wait for them.
        """
        if inspect.iscoroutinefunction(build) or declared_types.yields(build):
            raise TypeError(f"Write the service {build.__name__} as a plain `def` that returns it.")

        def get() -> Service:
            if build not in self._services:
                with self._building:
                    if build not in self._services:  # or another thread has just built it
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
            if close := getattr(newest, "aclose", None) or getattr(newest, "close", None):
                await _log_failure(close)


def _require_async(function: Hook) -> Hook:
    is_async: bool = inspect.iscoroutinefunction(function)
    if not is_async:
        raise TypeError(f"Write {function.__name__} as an `async def`, with no yield.")
    return function


async def _log_failure(function: Callable[[], Any]) -> None:
    try:
        if inspect.isawaitable(pending := function()):
            await pending
    except Exception:
        log.exception("%s failed", function.__name__)
