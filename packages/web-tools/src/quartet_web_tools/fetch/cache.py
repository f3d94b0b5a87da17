"""A small cache, bounded in entries, bytes and age, for pages and for robots.txt rules."""

import asyncio
import time
import weakref
from collections import OrderedDict
from typing import Generic, NamedTuple, TypeVar

Value = TypeVar("Value")


class _Entry(NamedTuple, Generic[Value]):
    value: Value
    size: int
    stored_at: float


class Cache(Generic[Value]):
    def __init__(self, max_entries: int, max_bytes: int) -> None:
        self._max_entries = max_entries
        self._max_bytes = max_bytes
        self._bytes = 0
        self._entries: OrderedDict[object, _Entry[Value]] = OrderedDict()
        self._locks: weakref.WeakValueDictionary[object, asyncio.Lock] = (
            weakref.WeakValueDictionary()
        )

    def get(self, key: object, max_age: float) -> Value | None:
        entry = self._entries.get(key)
        if entry is None or time.monotonic() - entry.stored_at >= max_age:
            return None
        self._entries.move_to_end(key)
        return entry.value

    def put(self, key: object, value: Value, size: int) -> None:
        """Store a value, and drop the least recently used. The newest stays whatever its size."""
        if replaced := self._entries.pop(key, None):
            self._bytes -= replaced.size
        self._entries[key] = _Entry(value, size, time.monotonic())
        self._bytes += size
        while len(self._entries) > 1 and self._is_overfull():
            _, oldest = self._entries.popitem(last=False)
            self._bytes -= oldest.size

    def lock(self, key: object) -> asyncio.Lock:
        """Hold this while loading a missing value, so that parallel calls load it once."""
        return self._locks.setdefault(key, asyncio.Lock())

    def _is_overfull(self) -> bool:
        return len(self._entries) > self._max_entries or self._bytes > self._max_bytes
