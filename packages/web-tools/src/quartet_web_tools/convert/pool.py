"""Runs conversions in child processes, started when needed and stopped when idle.

Parsers written in C meet strangers' files here. A thread stuck in one could not be stopped, and
a crash would take the server with it. A process is simply killed.
"""

import asyncio
import contextlib
import logging
import os
import re
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process

import msgspec

from quartet_web_tools.convert.documents import Converted, Document, Download, Failure, frame
from quartet_web_tools.errors import WebError

USUAL_WORKERS = 2
MAX_WORKERS = 8
PATIENCE_SECONDS = 0.2
IDLE_SECONDS = 120.0
LARGE_BYTES = 4_000_000
# Variables that a parser never needs.
_SECRET = re.compile("KEY|TOKEN|SECRET|PASSWORD|PROXY", re.IGNORECASE)

logger = logging.getLogger(__name__)
_outcomes: msgspec.msgpack.Decoder[Converted | Failure] = msgspec.msgpack.Decoder(
    Converted | Failure
)


class Converters:
    def __init__(self, timeout: float) -> None:
        self._arguments = ["-P", "-m", f"{__package__}.worker", str(timeout)]
        self._workers: set[Process] = set()
        self._idle: asyncio.LifoQueue[Process] = asyncio.LifoQueue()
        self._places = asyncio.Semaphore(MAX_WORKERS)
        self._starting = 0
        self._stopping: set[asyncio.Task[object]] = set()
        self._idle_timer: asyncio.TimerHandle | None = None

    async def warm_up(self) -> None:
        """Have a worker start now, so that it is ready when the download is."""
        if not self._workers and not self._starting:
            self._put_back(await self._start())

    async def convert(self, download: Download) -> Converted:
        async with self._places:
            worker = await self._take()
            try:
                outcome = await _exchange(worker, download)
            except BaseException:  # cancelled, out of time or crashed
                self._stop(worker)
                raise
            if _was_large(download, outcome) or self._idle.qsize() >= USUAL_WORKERS:
                self._stop(worker)
            else:
                self._put_back(worker)
        if isinstance(outcome, Failure):
            if outcome.traceback:
                logger.error("Converting %s failed:\n%s", download.kind, outcome.traceback)
            raise WebError(f"Could not read {download.url}. {outcome.message}")
        return outcome

    async def close(self) -> None:
        for worker in list(self._workers):
            self._stop(worker)
        await asyncio.gather(*self._stopping, return_exceptions=True)

    async def _take(self) -> Process:
        """An idle worker, or a new one if there are few or all are stuck on heavy pages."""
        with contextlib.suppress(TimeoutError):
            while self._idle.qsize() or len(self._workers) + self._starting >= USUAL_WORKERS:
                async with asyncio.timeout(PATIENCE_SECONDS):
                    worker = await self._idle.get()
                if worker.returncode is None:
                    return worker
                self._stop(worker)
        return await self._start()

    async def _start(self) -> Process:
        python, environment = _python_and_environment()
        self._starting += 1
        try:
            worker = await asyncio.create_subprocess_exec(
                python, *self._arguments, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=environment
            )
        finally:
            self._starting -= 1
        self._workers.add(worker)
        return worker

    def _put_back(self, worker: Process) -> None:
        self._idle.put_nowait(worker)
        if self._idle_timer:
            self._idle_timer.cancel()
        self._idle_timer = asyncio.get_running_loop().call_later(IDLE_SECONDS, self._stop_idle)

    def _stop_idle(self) -> None:
        while self._idle.qsize():
            self._stop(self._idle.get_nowait())

    def _stop(self, worker: Process) -> None:
        if worker not in self._workers:
            return
        self._workers.remove(worker)
        with contextlib.suppress(ProcessLookupError):
            worker.kill()
        # Reading its pipes to their end is what closes them.
        task = asyncio.create_task(worker.communicate())
        self._stopping.add(task)
        task.add_done_callback(self._stopping.discard)


def _python_and_environment() -> tuple[str, dict[str, str]]:
    environment = {name: text for name, text in os.environ.items() if not _SECRET.search(name)}
    if sys.platform == "win32" and sys.prefix != sys.base_prefix:
        # There a virtual environment's python.exe only launches the real one. Killing it could
        # leave the worker alive with our pipes open, and closing would wait for ever. So start
        # the real one and tell it its environment, as `multiprocessing` does.
        real_python = getattr(sys, "_base_executable", sys.executable)
        return real_python, {**environment, "__PYVENV_LAUNCHER__": sys.executable}
    return sys.executable, environment


def _was_large(download: Download, outcome: Converted | Failure) -> bool:
    """A process rarely gives back the memory that a large document took."""
    text_length = len(outcome.text) if isinstance(outcome, Document) else 0
    return max(len(download.body), text_length) > LARGE_BYTES


async def _exchange(worker: Process, download: Download) -> Converted | Failure:
    assert worker.stdin and worker.stdout
    try:
        worker.stdin.write(frame(download))
        size = int.from_bytes(await worker.stdout.readexactly(4))
        return _outcomes.decode(await worker.stdout.readexactly(size))
    except (asyncio.IncompleteReadError, ConnectionError):
        raise WebError(
            f"Could not read {download.url}. It crashed the converter or used up its memory."
        ) from None
