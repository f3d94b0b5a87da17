"""Deciding when to look at the folder again, and at how much of it.

The system reports which files change, so usually only those are read. Reports can be missing, as
on a network drive, so a call also makes a whole pass if the last one is too old.
"""

import asyncio
import time
from pathlib import Path

from quartet_notes.errors import NoteError
from quartet_notes.model.note import is_note_file
from quartet_notes.storage import disk
from quartet_notes.storage.database import Database
from quartet_notes.vault import records, scanning
from quartet_notes.vault.indexer import Indexer
from quartet_notes.watching import Change, Watcher

_OLDEST_PASS_WATCHED = 30.0
_OLDEST_PASS_UNWATCHED = 0.5


class Freshness:
    def __init__(self, root: Path, database: Database, indexer: Indexer) -> None:
        self._root, self._database, self._indexer = root, database, indexer
        self.watcher = Watcher(self._on_change)
        self.heard_of_a_change = asyncio.Event()
        self._suspects: set[str] = set()
        self._last_pass = float("-inf")
        self._root_identity: tuple[int, int] | None = None
        self._watched_identity: tuple[int, int] | None = None
        self._was_refused = False

    def suspect(self, path: str) -> None:
        self._suspects.add(path)

    def suspect_everything(self) -> None:
        self._last_pass = float("-inf")

    async def catch_up(self) -> None:
        await self._check_root()
        suspects = self._suspects | self._indexer.to_try_again
        self._suspects, self._indexer.to_try_again = set(), set()
        oldest = _OLDEST_PASS_WATCHED if self.watcher.is_running else _OLDEST_PASS_UNWATCHED
        is_due = time.monotonic() - self._last_pass > oldest
        present = {path for path in suspects if scanning.stamp_at(self._root, path)}
        try:
            if is_due or await self._notes_came_or_went(suspects, present):
                self._last_pass = time.monotonic()  # first, so that a report during it counts
                await self._indexer.whole_pass(present)
            else:
                await self._indexer.read_files(sorted(present))
        except BaseException:
            self._suspects |= suspects
            self.suspect_everything()
            raise

    async def keep_watching(self) -> None:
        """A watch belongs to one folder on one disk, so it is made again when that is replaced."""
        identity = disk.stamp(self._root).identity
        if identity == self._watched_identity and (self.watcher.is_running or self._was_refused):
            return
        self._watched_identity = identity
        await self.watcher.start(self._root, recursive=True)
        self._was_refused = not self.watcher.is_running
        self.suspect_everything()

    async def _check_root(self) -> None:
        identity = disk.stamp(self._root).identity
        if identity is None or identity != self._root_identity:
            self._root_identity = None
            self.heard_of_a_change.set()
            if not self._root.is_dir():
                raise NoteError(f"There is no folder at {self._root}. Is its drive connected?")
            await records.claim(self._database, self._root)
            self._root_identity = identity
            self.suspect_everything()

    async def _notes_came_or_went(self, suspects: set[str], present: set[str]) -> bool:
        """Only a whole pass can tell a move from a deletion and a new file."""
        if not suspects:
            return False
        async with self._database.reading() as sql:
            known = await records.at_paths(sql, list(suspects))
        indexed = {path for path, record in known.items() if record.stamp}
        return indexed != present - (self._indexer.unreadable.keys() - indexed)

    def _on_change(self, change: Change) -> None:
        if change.path != "." and scanning.is_hidden(change.path):
            return
        if not change.is_folder and is_note_file(change.path) and change.path.isprintable():
            self.suspect(change.path)
        elif change.is_edit and not is_note_file(change.path):
            return  # attachments are read when they are asked for
        else:
            self.suspect_everything()
        self.heard_of_a_change.set()
