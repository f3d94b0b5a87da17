"""A shop that follows its files. It looks at them when asked something, and never while idle."""

import asyncio
import copy
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from pathlib import Path

from quartet_orders.catalog import Catalog
from quartet_orders.reading.sources import Sources
from quartet_orders.records import Problem
from quartet_orders.results import OrderError
from quartet_orders.shop import Shop

TRUST_SECONDS = 0.1  # calls this soon after one look at the files skip the next
PATIENCE_SECONDS = 3  # how long calls wait for changed files before the older data answers
_BEHIND = Problem("Source", "files are still being read, so this answer may be out of date.")


class LiveShop(Shop):
    def __init__(self, sources: Sequence[Path], layout_files: Sequence[Path] = ()) -> None:
        super().__init__(Catalog([]))
        self._sources = Sources(sources, layout_files)
        self._reading: asyncio.Task[None] | None = None
        self._refresh_at = self._patience_ends = self._reword_at = 0.0

    async def read_ahead(self) -> None:
        await asyncio.wait([self._start_reading()])

    async def _refresh(self) -> None:
        reading = self._start_reading()
        patience = self._patience_ends - time.monotonic() if self._catalog.exports else None
        # Unlike awaiting the task, this leaves it running for others if the call is cancelled.
        await asyncio.wait([reading], timeout=patience)
        if reading.done():
            reading.result()
        elif _BEHIND not in self._catalog.troubles:
            behind = copy.copy(self._catalog)
            behind.troubles = [_BEHIND, *behind.troubles]
            self._use(behind)

    def _start_reading(self) -> asyncio.Task[None]:
        if self._reading is None or self._reading.done():
            self._patience_ends = time.monotonic() + PATIENCE_SECONDS
            self._reading = asyncio.create_task(self._read())
            # Its failure is logged or raised to callers; without this asyncio would log it again.
            self._reading.add_done_callback(lambda task: task.cancelled() or task.exception())
        return self._reading

    async def _read(self) -> None:
        try:
            catalog = await _in_daemon_thread(self._sources.read)
        except OrderError:
            self._use(Catalog([]))
            raise
        now = time.monotonic()
        if catalog is not self._catalog or now >= self._reword_at:
            self._use(catalog)
            self._reword_at = now + 60  # remembered answers say how old their data is
        self._refresh_at = now + TRUST_SECONDS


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
