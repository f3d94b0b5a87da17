"""A source that follows its files. It looks at them when asked something, and never while idle."""

import asyncio
import copy
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from datetime import date
from pathlib import Path

from quartet_orders.errors import OrderError
from quartet_orders.model.query import Query
from quartet_orders.model.source import Lookup, Matches, Overview, Source
from quartet_orders.parsing.records import Problem
from quartet_orders.sources.files import replies
from quartet_orders.sources.files.catalog import Catalog
from quartet_orders.sources.files.folder import Folder

TRUST_SECONDS = 0.1  # calls this soon after one look at the files skip the next
PATIENCE_SECONDS = 3  # how long calls wait for changed files before the older data answers
_BEHIND = Problem("Source", "files are still being read, so this answer may be out of date.")


class FileSource(Source):
    name = "the export files"
    deadline = None  # the first read of a large file takes as long as it takes

    def __init__(
        self,
        paths: Sequence[Path],
        layout_files: Sequence[Path] = (),
        date_order: str | None = None,
    ) -> None:
        self._folder = Folder(paths, layout_files, date_order)
        self._catalog = Catalog([])
        self._reading: asyncio.Task[None] | None = None
        self._trusted_until = self._patience_ends = 0.0

    async def look_up(self, number: str) -> Lookup:
        return replies.look_up(await self._current(), number)

    # These two take longer as the shop grows, so they leave the event loop free.
    async def find(self, query: Query, skip: int, limit: int) -> Matches:
        return await asyncio.to_thread(replies.find, await self._current(), query, skip, limit)

    async def summary(self, today: date) -> Overview:
        return await asyncio.to_thread(replies.summary, await self._current(), today)

    async def complete(self, typed: str) -> list[str]:
        return replies.numbers_starting(await self._current(), typed)

    async def prepare(self) -> None:
        await asyncio.wait([self._start_reading()])

    async def _current(self) -> Catalog:
        if time.monotonic() < self._trusted_until:
            return self._catalog
        reading = self._start_reading()
        patience = self._patience_ends - time.monotonic() if self._catalog.exports else None
        # Unlike awaiting the task, this leaves it running for others if the call is cancelled.
        await asyncio.wait([reading], timeout=patience)
        if reading.done():
            reading.result()
            return self._catalog
        behind = copy.copy(self._catalog)
        behind.file_problems = [_BEHIND, *behind.file_problems]
        return behind

    def _start_reading(self) -> asyncio.Task[None]:
        if self._reading is None or self._reading.done():
            self._patience_ends = time.monotonic() + PATIENCE_SECONDS
            self._reading = asyncio.create_task(self._read())
            # Its failure is logged or raised to callers; without this asyncio would log it again.
            self._reading.add_done_callback(lambda task: task.cancelled() or task.exception())
        return self._reading

    async def _read(self) -> None:
        try:
            self._catalog = await _in_daemon_thread(self._folder.read)
        except OrderError:
            self._catalog = Catalog([])
            raise
        self._trusted_until = time.monotonic() + TRUST_SECONDS


def _in_daemon_thread(work: Callable[[], Catalog]) -> asyncio.Future[Catalog]:
    """Like asyncio.to_thread, but a long read cannot hold up the end of the process."""
    outcome: Future[Catalog] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return asyncio.wrap_future(outcome)
