"""A small cache, bounded in entries, bytes and age, for pages and for robots.txt rules."""

import asyncio
import time
import weakref
from typing import Generic, NamedTuple, TypeVar

from cachetools import LRUCache

Value = TypeVar("Value")


class _Entry(NamedTuple, Generic[Value]):
    value: Value
    size: int
    stored_at: float
    """By the wall clock, because the monotonic one stops while a laptop sleeps."""


class Cache(Generic[Value]):
    def __init__(self, max_entries: int, max_bytes: int) -> None:
        def counted_size(entry: _Entry[Value]) -> int:
            # The floor bounds the number of entries. The ceiling lets the newest always stay.
            return min(max(entry.size, max_bytes // max_entries), max_bytes)

        self._entries: LRUCache[object, _Entry[Value]] = LRUCache(max_bytes, counted_size)
        self._locks: weakref.WeakValueDictionary[object, asyncio.Lock] = (
            weakref.WeakValueDictionary()
        )

    def get(self, key: object, max_age: float) -> Value | None:
        entry = self._entries.get(key)
        # An age below zero means that the clock was set back, so the true age is unknown.
        if entry and 0 <= time.time() - entry.stored_at < max_age:
            return entry.value
        return None

    def put(self, key: object, value: Value, size: int) -> None:
        self._entries[key] = _Entry(value, size, time.time())

    def lock(self, key: object) -> asyncio.Lock:
        """Hold this while loading a missing value, so that parallel calls load it once."""
        return self._locks.setdefault(key, asyncio.Lock())
