"""A bounded cache that also merges identical loads in flight."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Callable, Coroutine, Hashable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


@dataclass(frozen=True)
class Entry(Generic[V]):
    """Times are by the wall clock, because the monotonic one stops while a laptop sleeps."""

    value: V
    fetched: float
    expires: float
    last_modified: str | None = None

    @classmethod
    def lasting(cls, seconds: float, value: V, last_modified: str | None = None) -> "Entry[V]":
        now = time.time()
        return cls(value, now, now + seconds, last_modified)

    @property
    def fresh(self) -> bool:
        return self.fetched <= time.time() < self.expires


@dataclass
class _Flight(Generic[V]):
    task: asyncio.Task[Entry[V]]
    waiters: int = 0


class Cache(Generic[K, V]):
    """Keeps the `size` entries used last, expired ones too: they serve when a reload fails.

    `load` is given the key and its expired entry, if there is one.
    """

    def __init__(
        self, load: Callable[[K, Entry[V] | None], Coroutine[Any, Any, Entry[V]]], size: int
    ) -> None:
        self._load = load
        self._size = size
        self._entries: OrderedDict[K, Entry[V]] = OrderedDict()
        self._flights: dict[K, _Flight[V]] = {}

    def peek(self, key: K) -> Entry[V] | None:
        return self._entries.get(key)

    def has_fresh(self, key: K) -> bool:
        return key in self._entries and self._entries[key].fresh

    async def get(self, key: K) -> Entry[V]:
        if self.has_fresh(key):
            self._entries.move_to_end(key)
            return self._entries[key]
        flight = self._flights.get(key)
        if flight is None:
            flight = self._flights[key] = _Flight(asyncio.create_task(self._refresh(key)))
        flight.waiters += 1
        try:
            # One caller giving up must not fail the others; the last one out stops the load.
            return await asyncio.shield(flight.task)
        finally:
            flight.waiters -= 1
            if not flight.waiters:
                flight.task.cancel()
                del self._flights[key]

    async def _refresh(self, key: K) -> Entry[V]:
        entry = self._entries[key] = await self._load(key, self.peek(key))
        self._entries.move_to_end(key)
        if len(self._entries) > self._size:
            self._entries.popitem(last=False)
        return entry
