"""The connection to the notebook's file, which several processes share.

The rules:
- Once a write is acknowledged, the one file holds it. SQLite's rollback journal gives that; a
  write-ahead log would keep the latest writes in a second file.
- Between calls we hold no lock and run no task. So an idle server does not wake, and the file can
  be copied or replaced.
- Before each use, the file's stamp is compared with the one that we last saw. If it differs, we
  open the file again, since SQLite would go on with the old file and the pages that it cached.
- Callers in this process take turns, in the order that they came. Other processes are kept out
  by SQLite's locks.
- A file that is damaged, newer than this release or another program's is never written.
"""

import asyncio
import contextlib
import sqlite3
import time
from collections.abc import AsyncIterator
from pathlib import Path

from quartet_notes.errors import StorageError, reason
from quartet_notes.language import snippets
from quartet_notes.storage import disk, opening
from quartet_notes.storage.sql import Sql, error_code

_UNTOUCHED = "It is left as it is. `quartet-notes restore FILE` brings back a backup"
_GONE = "was deleted or moved. Put it back, or restart the server to begin a new one"
_SWAPPED = "was deleted, moved or replaced during this write, so it may lack the change"
PROBLEMS = {
    sqlite3.SQLITE_BUSY: "is locked by another program. Nothing was changed; try again",
    sqlite3.SQLITE_FULL: "cannot grow, because the disk is full. Nothing was changed",
    sqlite3.SQLITE_IOERR: "cannot be read or written. The disk may be full or failing",
    sqlite3.SQLITE_READONLY: "is read-only, or its folder is. Nothing was changed",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check that it is a file in a folder you can write",
    sqlite3.SQLITE_NOTADB: f"is damaged, or is not a notebook. {_UNTOUCHED}",
    sqlite3.SQLITE_CORRUPT: f"is damaged. {_UNTOUCHED}",
}


class Database:
    """One connection, opened at its first use."""

    def __init__(self, path: Path, application_id: int) -> None:
        self.path = path.absolute()
        self.application_id = application_id
        self._opened: opening.Opened | None = None
        self._turn = asyncio.Lock()
        self._stamp = disk.Stamp()  # the file as we last left it
        self._has_been_open = False
        self._known_sound = False

    @contextlib.asynccontextmanager
    async def reading(self) -> AsyncIterator[Sql]:
        async with self._in_turn(to_write=False) as opened:
            yield opened.sql

    @contextlib.asynccontextmanager
    async def writing(self) -> AsyncIterator[Sql]:
        """A transaction: all of it is on disk when the block ends, or none of it."""
        async with self._in_turn(to_write=True) as (sql, cannot_write):
            if cannot_write:
                raise cannot_write
            if not self._known_sound:
                await opening.check_for_damage(sql)
                self._known_sound = True
            async with sql.transaction():
                # A newer release may have upgraded the file while we waited for the lock.
                await opening.format_of(sql, self.path, self.application_id)
                yield sql
            stamp = disk.stamp(self.path)
            if stamp.identity != self._stamp.identity:
                raise StorageError(self.path, _SWAPPED)
            self._stamp = stamp

    async def close(self) -> None:
        opened, self._opened = self._opened, None
        if opened:
            await opened.sql.connection.close()

    @contextlib.asynccontextmanager
    async def _in_turn(self, to_write: bool) -> AsyncIterator[opening.Opened]:
        asked = time.monotonic()
        async with self._turn:
            try:
                opened = await self._current(to_write)
                opened.sql.waiting_since = asked
                yield opened
            except sqlite3.Error as error:
                if (code := error_code(error)) not in PROBLEMS:
                    raise
                if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                    self._known_sound = False
                    await self.close()  # Windows lets nobody replace a file that is open
                raise StorageError(self.path, PROBLEMS[code]) from error

    async def _current(self, to_write: bool) -> opening.Opened:
        if self._opened:
            worth_another_try = to_write and self._opened.cannot_write
            if disk.stamp(self.path) == self._stamp and not worth_another_try:
                return self._opened
            await self.close()
        try:
            self._find_file()
            self._opened = await opening.open_file(self.path, self.application_id)
        except OSError as error:
            raise StorageError(self.path, f"cannot be opened: {reason(error)[:-1]}") from error
        self._has_been_open = True
        # As SQL functions, these run on aiosqlite's thread and not on the event loop.
        for function in (snippets.excerpt, snippets.holds, snippets.lines_holding):
            await self._opened.sql.connection.create_function(function.__name__, 2, function)
        return self._opened

    def _find_file(self) -> None:
        if not self._has_been_open:
            try:
                disk.create_privately(self.path)
            except OSError as error:
                raise StorageError(self.path, f"cannot be created: {error}") from error
        elif not disk.stamp(self.path).size:
            raise StorageError(self.path, _GONE)  # a second, empty notebook would hide the loss
        stamp = disk.stamp(self.path)
        if stamp.identity != self._stamp.identity:
            self._known_sound = False
        self._stamp = stamp
