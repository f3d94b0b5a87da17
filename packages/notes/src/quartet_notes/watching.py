"""Hearing of changes in a folder from the operating system, so that an idle server never polls."""

import asyncio
import logging
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from watchdog.events import FileSystemEvent
    from watchdog.observers.api import BaseObserver

log = logging.getLogger(__name__)


class Change(NamedTuple):
    path: str
    """Relative to the folder, with forward slashes. It is "." if anything may have changed."""
    is_folder: bool
    is_edit: bool
    """False if something appeared, vanished or moved."""


class Watcher:
    """Calls `on_change` on the event loop, between `start` and `stop`."""

    def __init__(self, on_change: Callable[[Change], None]) -> None:
        self._on_change = on_change
        self._observer: BaseObserver | None = None

    @property
    def is_running(self) -> bool:
        return bool(self._observer and any(each.is_alive() for each in self._observer.emitters))

    async def start(self, folder: Path, *, recursive: bool) -> None:
        """If the system refuses, as when it is out of watches, `is_running` stays false."""
        await self.stop()
        loop = asyncio.get_running_loop()
        try:
            self._observer = await asyncio.to_thread(self._observe, folder, recursive, loop)
        except OSError as error:
            log.debug("Cannot watch %s, so it is polled: %s", folder, error)

    async def stop(self) -> None:
        observer, self._observer = self._observer, None
        if observer:
            await asyncio.to_thread(observer.stop)

    def _observe(
        self, folder: Path, recursive: bool, loop: asyncio.AbstractEventLoop
    ) -> "BaseObserver":
        from watchdog import events
        from watchdog.observers import Observer

        def pass_on(event: "FileSystemEvent") -> None:
            if not loop.is_closed():
                for change in _changes(event, folder):
                    loop.call_soon_threadsafe(self._on_change, change)

        class Handler(events.FileSystemEventHandler):
            def dispatch(self, event: "FileSystemEvent") -> None:
                pass_on(event)

        wanted: list[type[FileSystemEvent]] = [
            *(events.FileCreatedEvent, events.FileDeletedEvent, events.FileMovedEvent),
            *(events.DirCreatedEvent, events.DirDeletedEvent, events.DirMovedEvent),
            *(events.FileModifiedEvent, events.FileAttribEvent, events.EventsLostEvent),
        ]
        observer = Observer()
        observer.schedule(Handler(), str(folder), recursive=recursive, event_filter=wanted)
        observer.start()
        return observer


def _changes(event: "FileSystemEvent", folder: Path) -> list[Change]:
    if event.event_type == "events_lost":
        return [Change(".", is_folder=True, is_edit=False)]
    is_edit = event.event_type in ("modified", "attrib")
    paths = (
        os.path.relpath(os.fsdecode(p), folder) for p in (event.src_path, event.dest_path) if p
    )
    return [Change(path.replace(os.sep, "/"), event.is_directory, is_edit) for path in paths]
