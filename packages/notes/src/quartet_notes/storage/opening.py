"""Opening the file: refusing one that is not ours, and creating or upgrading one that is."""

import asyncio
import contextlib
import random
import sqlite3
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import aiosqlite

from quartet_notes import limits
from quartet_notes.errors import StorageError
from quartet_notes.storage import disk, migrations, schema
from quartet_notes.storage.sql import Sql, error_code

OLDEST_SQLITE = (3, 37)
_SETTINGS = (
    "PRAGMA synchronous = EXTRA",  # a commit waits for the disk, the journal's removal included
    "PRAGMA fullfsync = ON",  # and, on macOS, for the disk's own cache
    "PRAGMA secure_delete = ON",  # destroyed text is overwritten
    "PRAGMA temp_store = MEMORY",  # so that reading works on a full disk
    "PRAGMA foreign_keys = ON",
    "PRAGMA cache_size = -16000",
)
_OTHER_KINDS = {
    schema.NOTEBOOK_ID: "holds notes of its own. With --folder, leave out --db or give a new file",
    schema.FOLDER_INDEX_ID: "is the index of a folder. Give that folder with --folder",
}
_HELD_OPEN = (
    "must be upgraded, but an older quartet-notes or another program has it open. "
    "Restart the hosts that use it"
)


class Opened(NamedTuple):
    sql: Sql
    cannot_write: sqlite3.Error | None = None
    """Why the file could not be upgraded. The connection is then to a copy in memory."""


async def open_file(path: Path, application_id: int) -> Opened:
    _check_sqlite(path)
    is_writable = disk.stamp(path).writable
    if is_writable:
        disk.prepare_side_files(path)
    elif disk.needs_recovery(path) or disk.uses_a_log(path):
        return Opened(await _open_copy(path, application_id), _error(sqlite3.SQLITE_READONLY))
    try:
        return Opened(await _open_upgraded(path, application_id))
    except sqlite3.Error as error:
        if error_code(error) == sqlite3.SQLITE_BUSY or not path.is_file():
            raise
        # A file that is read-only, damaged in part, or on a full disk can still be read.
        return Opened(await _open_copy(path, application_id), error)


async def format_of(sql: Sql, path: Path, application_id: int) -> int:
    """The file's format, or 0 if it is empty. Raises if it is not for this release to write."""
    [(application, version, tables)] = await sql(
        """SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
        FROM pragma_application_id, pragma_user_version"""
    )
    if (application, version, tables) == (0, 0, 0):
        return 0
    if application != application_id:
        other = "is another program's database. Choose another file with --db"
        raise StorageError(path, _OTHER_KINDS.get(application, other))
    if not 1 <= version <= migrations.FORMAT:
        raise StorageError(
            path,
            f"has format version {version}, and this release reads up to version "
            f"{migrations.FORMAT}. It is left as it is; install a newer quartet-notes",
        )
    return int(version)


async def check_for_damage(sql: Sql) -> None:
    """Writing to a damaged file spreads the damage, so look first."""
    # Media is left out: it can run to gigabytes, and editing notes does not touch it.
    if await sql(
        """SELECT 1 FROM sqlite_schema AS t, pragma_quick_check(t.name)
        WHERE t.type = 'table' AND t.rootpage AND t.name != 'media' AND quick_check != 'ok'"""
    ):
        raise _error(sqlite3.SQLITE_CORRUPT)


async def _open_upgraded(path: Path, application_id: int) -> Sql:
    deadline = time.monotonic() + limits.LOCK_WAIT_SECONDS
    while True:
        async with contextlib.AsyncExitStack() as on_failure:
            sql = await _connect(disk.uri(path, "mode=rw"), on_failure)
            version = await format_of(sql, path, application_id)
            for setting in _SETTINGS:
                await sql(setting)
            if version == migrations.FORMAT or await _prepare_to_upgrade(sql):
                await _upgrade(sql, path, application_id, version)
                on_failure.pop_all()
                return sql
        # Two hosts that start together each keep the other out, until one of them lets go.
        if time.monotonic() > deadline:
            raise StorageError(path, _HELD_OPEN)
        await asyncio.sleep(random.uniform(0.01, 0.2))


async def _prepare_to_upgrade(sql: Sql) -> bool:
    """Fold format 1's write-ahead log into the file. False while another process has it open."""
    await check_for_damage(sql)
    try:
        await sql.connection.execute_fetchall("PRAGMA journal_mode = DELETE")
    except sqlite3.OperationalError as error:
        if error_code(error) != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True


async def _upgrade(sql: Sql, path: Path, application_id: int, version: int) -> None:
    if version == migrations.FORMAT:
        return
    async with sql.transaction():
        version = await format_of(sql, path, application_id)  # another process may have been first
        if version == 0:
            await migrations.create(sql, application_id)
        elif version < migrations.FORMAT:
            await migrations.upgrade(sql, version)


async def _open_copy(path: Path, application_id: int) -> Sql:
    async with contextlib.AsyncExitStack() as on_failure:
        sql = await _connect(":memory:", on_failure)
        await _load(path, sql.connection)
        await _upgrade(sql, path, application_id, await format_of(sql, path, application_id))
        on_failure.pop_all()
        return sql


async def _load(path: Path, memory: aiosqlite.Connection) -> None:
    async with contextlib.AsyncExitStack() as stack:
        source = disk.uri(path, "immutable=1")
        if disk.needs_recovery(path):
            copy = Path(stack.enter_context(tempfile.TemporaryDirectory()), path.name)
            await asyncio.to_thread(disk.copy_with_side_files, path, copy)
            source = disk.uri(copy, "mode=rw")
        await (await _connect(source, stack)).connection.backup(memory)


async def _connect(uri: str, stack: contextlib.AsyncExitStack) -> Sql:
    connection = await aiosqlite.connect(
        uri, uri=True, isolation_level=None, timeout=0.02, check_same_thread=False
    )
    stack.push_async_callback(connection.close)
    return Sql(connection)


def _check_sqlite(path: Path) -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise StorageError(
            path,
            f"needs SQLite {OLDEST_SQLITE[0]}.{OLDEST_SQLITE[1]} or later, and this Python has "
            f"{sqlite3.sqlite_version}. Install again with `uv tool install --managed-python`",
        )


def _error(code: int) -> sqlite3.Error:
    error = sqlite3.DatabaseError()
    error.sqlite_errorcode = code
    return error
