"""The connection to the notebook's file: opening it safely, transactions, and its failures."""

import asyncio
import contextlib
import sqlite3
import time
from collections.abc import AsyncIterator, Callable, Mapping
from pathlib import Path
from typing import Any, Protocol

import aiosqlite

from quartet_notes import disk, limits, schema
from quartet_notes.errors import StorageError

WATCH_SECONDS = 0.1
_UNTOUCHED = "It is left as it is; restore it from a backup, or choose another with --db"
_DAMAGED = f"is damaged. {_UNTOUCHED}"
_GONE = "was deleted or moved. Put it back, or restart the server to begin a new one"
_SWAPPED = "was deleted, moved or replaced during this write, so it may lack the change"
_PROBLEMS = {
    sqlite3.SQLITE_BUSY: "is locked by another program. Nothing was changed; try again",
    sqlite3.SQLITE_FULL: "cannot grow, because the disk is full. Nothing was changed",
    sqlite3.SQLITE_IOERR: "cannot be read or written. The disk may be full or failing",
    sqlite3.SQLITE_READONLY: "is read-only, or its folder is. Nothing was changed",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check that it is a file in a folder you can write",
    sqlite3.SQLITE_NOTADB: f"is damaged, or is not a notebook. {_UNTOUCHED}",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
}


class Sql(Protocol):
    """Runs one statement and returns its rows."""

    async def __call__(self, statement: str, /, *values: object) -> list[Any]: ...


class Database:
    """One connection, opened on first use. Callers take turns, in the order that they came."""

    def __init__(self, path: Path, functions: Mapping[str, Callable[..., str]]) -> None:
        self.path = path.absolute()
        self._functions = functions
        self._connection: aiosqlite.Connection | None = None
        self._turn = asyncio.Lock()
        self._known_sound = False
        self._last_unlocked = 0.0
        self._stamp = disk.Stamp()  # the file as we last left it
        self._log_has_writes = False
        self._watcher: asyncio.Task[None] | None = None  # runs from the first opening on

    @contextlib.asynccontextmanager
    async def reading(self) -> AsyncIterator[Sql]:
        asked = time.monotonic()
        async with self._turn:
            try:
                await self._let_go_if_changed()
                if self._connection is None:
                    await self._open(asked)
                yield self._sql
            except sqlite3.Error as error:
                if (code := _primary_code(error)) not in _PROBLEMS:
                    raise
                if code == sqlite3.SQLITE_CORRUPT:
                    self._known_sound = False
                raise self._error(_PROBLEMS[code]) from error

    @contextlib.asynccontextmanager
    async def writing(self) -> AsyncIterator[Sql]:
        """A transaction: all of it is on disk when the block ends, or none of it."""
        asked = time.monotonic()
        async with self.reading() as sql:
            if not self._known_sound:
                await self._check_for_damage()
            async with self._transaction(asked):
                # Another host may have upgraded the file since we opened it.
                self._check_version((await sql("PRAGMA user_version"))[0][0])
                yield sql
            if not self._restamp():
                raise self._error(_SWAPPED)

    async def close(self) -> None:
        if self._watcher is not None:
            self._watcher.cancel()
            self._watcher = None
        await self._disconnect()

    async def _watch(self) -> None:
        """Leave nothing in the side files while idle: SQLite would apply it to any file that
        takes this one's place, and a file that is copied or moved would go without it."""
        while True:
            await asyncio.sleep(WATCH_SECONDS)
            async with self._turn:
                await self._let_go_if_changed()
                if time.monotonic() - self._last_unlocked >= WATCH_SECONDS:
                    await self._empty_log()

    async def _let_go_if_changed(self) -> None:
        """SQLite would go on with the file that it opened, and the pages that it cached."""
        if self._connection is not None and disk.stamp(self.path) != self._stamp:
            await self._disconnect()

    async def _empty_log(self) -> None:
        if self._connection is not None and self._log_has_writes:
            with contextlib.suppress(sqlite3.Error):  # then the writes are still safe in the log
                [(is_busy, _, _)] = await self._sql("PRAGMA wal_checkpoint(TRUNCATE)")
                self._log_has_writes = bool(is_busy)
            self._restamp()

    def _restamp(self) -> bool:
        """Take note of our own writes to the file. False if it is no longer at the path."""
        stamp = disk.stamp(self.path)._replace(writable=self._stamp.writable)
        if is_same_file := stamp.identity == self._stamp.identity:
            self._stamp = stamp
        return is_same_file

    async def _disconnect(self) -> None:
        if disk.stamp(self.path).identity != self._stamp.identity:
            await self._empty_log()  # SQLite does this on closing, but not for a moved file
        connection, self._connection = self._connection, None
        if connection is not None:
            await connection.close()

    async def _sql(self, statement: str, /, *values: object) -> list[Any]:
        if self._connection is None:
            raise self._error("was closed")
        return list(await self._connection.execute_fetchall(statement, values))

    @contextlib.asynccontextmanager
    async def _transaction(self, asked: float) -> AsyncIterator[None]:
        try:
            # IMMEDIATE locks out other processes before we read what we are about to change.
            await self._when_unlocked(asked, "BEGIN IMMEDIATE")
            self._log_has_writes = True
            yield
            await self._sql("COMMIT")
        except BaseException:
            # This covers cancellation too: aiosqlite still runs the statement that was
            # cancelled, and runs this after it.
            if self._connection is not None:
                await self._connection.rollback()
            raise

    async def _when_unlocked(self, asked: float, statement: str) -> list[Any]:
        """Wait here, not inside SQLite, so that a cancelled call stops waiting."""
        while True:
            try:
                rows = await self._sql(statement)
            except sqlite3.OperationalError as error:
                # Callers queued behind one stuck lock share one wait; a moving queue is no wait.
                waited = time.monotonic() - max(asked, self._last_unlocked)
                if _primary_code(error) != sqlite3.SQLITE_BUSY or waited > limits.LOCK_WAIT_SECONDS:
                    raise
                await asyncio.sleep(0.001)
            else:
                self._last_unlocked = time.monotonic()
                return rows

    async def _open(self, asked: float) -> None:
        self._find_file()
        if self._stamp.writable:
            disk.make_side_files_writable(self.path)
        target = self.path if self._stamp.writable else disk.read_only_uri(self.path)
        self._connection = await aiosqlite.connect(
            target, uri=True, isolation_level=None, timeout=0.02
        )
        try:
            is_new = await self._is_new(asked)  # first, so that a refused file is never written
            await self._connection.executescript(
                """PRAGMA synchronous = FULL;  -- a commit waits for the disk
                PRAGMA fullfsync = ON;         -- and, on macOS, for the disk's own cache
                PRAGMA secure_delete = ON;     -- destroyed text is overwritten
                PRAGMA foreign_keys = ON;
                PRAGMA cache_size = -16000;"""
            )
            # As SQL functions, these run on aiosqlite's thread and not on the event loop.
            for name, function in self._functions.items():
                await self._connection.create_function(name, -1, function, deterministic=True)
            if is_new:
                await self._create_tables(asked)
        except BaseException:
            await self._disconnect()
            raise
        self._watcher = self._watcher or asyncio.create_task(self._watch())

    def _find_file(self) -> None:
        if self._watcher is None:
            try:
                disk.create_privately(self.path)
            except OSError as error:
                raise self._error(f"cannot be created: {error}") from error
        elif not disk.stamp(self.path).size:
            raise self._error(_GONE)  # a second, empty notebook would hide the loss
        stamp = disk.stamp(self.path)
        if stamp.identity != self._stamp.identity:
            self._known_sound = self._log_has_writes = False
        self._stamp = stamp

    async def _is_new(self, asked: float) -> bool:
        [(application, version, tables)] = await self._when_unlocked(
            asked,
            """SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
            FROM pragma_application_id, pragma_user_version""",
        )
        if (application, version, tables) == (0, 0, 0):
            return True
        if application != schema.APPLICATION_ID:
            raise self._error("is another program's database. Choose another file with --db")
        self._check_version(version)
        return False

    async def _create_tables(self, asked: float) -> None:
        # With a write-ahead log, readers never wait for a writer.
        await self._when_unlocked(asked, "PRAGMA journal_mode = WAL")
        async with self._transaction(asked):
            if await self._is_new(asked):  # another process may have got here first
                for statement in schema.STATEMENTS:
                    await self._sql(statement)

    def _check_version(self, version: int) -> None:
        if version != schema.FORMAT_VERSION:
            raise self._error(
                f"has format version {version}, and this release reads only version "
                f"{schema.FORMAT_VERSION}. It is left as it is; install a newer quartet-notes"
            )

    async def _check_for_damage(self) -> None:
        """Writing to a damaged file spreads the damage, so look before the first write."""
        # Media is left out: it can run to gigabytes, and editing notes does not touch it.
        if await self._sql(
            """SELECT 1 FROM sqlite_schema AS t, pragma_quick_check(t.name)
            WHERE t.type = 'table' AND t.rootpage AND t.name != 'media' AND quick_check != 'ok'"""
        ):
            raise self._error(_DAMAGED)
        self._known_sound = True

    def _error(self, problem: str) -> StorageError:
        return StorageError(f"The notebook {self.path} {problem}.")


def _primary_code(error: sqlite3.Error) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF
