"""Backing up and restoring. SQLite's backup API takes the locks, so hosts can stay open."""

import contextlib
import itertools
import os
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from quartet_notes import limits
from quartet_notes.errors import NoteError, StorageError, reason
from quartet_notes.storage import disk, feed
from quartet_notes.storage.database import PROBLEMS, Database
from quartet_notes.storage.sql import error_code

_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


async def back_up(database: Database, file: Path) -> int:
    """Write a copy that is whole and checked. Returns how many notes it holds."""
    if os.path.lexists(file):
        raise NoteError(f"{file} already exists. Choose a new name for the backup.")
    with _explained(f"The backup {file} was not written"), _draft_beside(file) as draft:
        async with database.reading() as sql:
            with contextlib.closing(sqlite3.connect(draft, check_same_thread=False)) as copy:
                await sql.connection.backup(copy, progress=_LockWait(), sleep=0.005)
        notes = _checked_count(draft, database.path)
        draft.replace(file)
    return notes


async def restore(database: Database, file: Path) -> tuple[int, Path | None]:
    """Returns how many notes there are now, and where the replaced notebook is kept."""
    if not disk.stamp(file).size or not file.is_file():
        raise NoteError(f"There is no backup at {file}.")
    if disk.stamp(file).identity == disk.stamp(database.path).identity:
        raise NoteError(f"{file} is the notebook itself.")
    with _explained("Nothing was restored"):
        database.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path = database.path.resolve()
        with _draft_beside(path) as draft:
            disk.copy_with_side_files(file, draft)
            await _make_ready(Database(draft, database.application_id), file)
            notes = _checked_count(draft, file)
            return notes, _put_in_place(draft, path, database.application_id)


async def _make_ready(draft: Database, file: Path) -> None:
    """Opening the copy checks its kind and upgrades it. The backup itself is only read."""
    try:
        async with draft.writing() as sql:
            await feed.record_a_restore(sql)
    except StorageError as error:
        raise NoteError(f"Nothing was restored: {file} {error.problem.split('. ')[0]}.") from None
    finally:
        await draft.close()


def _put_in_place(draft: Path, path: Path, application_id: int) -> Path | None:
    kept = _name_for_the_replaced(path)
    if disk.stamp(path).size:
        try:
            _copy_under_one_lock(draft, path, kept, application_id)
            return kept
        except sqlite3.Error as error:
            if error_code(error) not in _DAMAGE:
                raise
    # SQLite cannot copy into a file that is missing or that it cannot read.
    for suffix in ("", *disk.SIDE_SUFFIXES):
        with contextlib.suppress(FileNotFoundError):
            os.replace(f"{path}{suffix}", f"{kept}{suffix}")
    draft.replace(path)
    return kept if kept.exists() else None


def _copy_under_one_lock(draft: Path, path: Path, kept: Path, application_id: int) -> None:
    """No host can write between the two copies, so each write is in one file or the other."""
    disk.prepare_side_files(path)
    with _connect(path) as notebook, _connect(draft) as backup:
        if notebook.execute("PRAGMA application_id").fetchone() != (application_id,):
            raise NoteError(f"Nothing was restored: {path} is another kind of database.")
        notebook.execute("PRAGMA journal_mode = DELETE")
        notebook.execute("BEGIN EXCLUSIVE")
        notebook.execute("PRAGMA locking_mode = EXCLUSIVE")  # keeps the lock after the commit
        notebook.execute("COMMIT")
        with _draft_beside(kept) as copy_of_current:
            with _connect(copy_of_current) as copy:
                notebook.backup(copy)
            copy_of_current.replace(kept)
        backup.backup(notebook)


def _checked_count(copy: Path, original: Path) -> int:
    with _connect(copy) as connection:
        if connection.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
            raise NoteError(f"{original} is damaged, so it was not copied.")
        return int(connection.execute("SELECT count(*) FROM notes WHERE trashed = 0").fetchone()[0])


def _name_for_the_replaced(path: Path) -> Path:
    names = (f"{path.stem}-before-restore-{number}{path.suffix}" for number in itertools.count(1))
    return next(kept for kept in map(path.with_name, names) if not os.path.lexists(kept))


def _connect(path: Path) -> contextlib.closing[sqlite3.Connection]:
    return contextlib.closing(
        sqlite3.connect(path, timeout=limits.LOCK_WAIT_SECONDS, isolation_level=None)
    )


@contextlib.contextmanager
def _draft_beside(file: Path) -> Iterator[Path]:
    """A private, empty file on the same disk, so that a rename can give it the final name."""
    with tempfile.TemporaryDirectory(prefix=".quartet-", dir=file.parent) as folder:
        draft = Path(folder, "draft.db")
        draft.touch(mode=0o600)
        yield draft


@contextlib.contextmanager
def _explained(outcome: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise NoteError(f"{outcome}. {reason(error)}") from error
    except sqlite3.Error as error:
        problem = PROBLEMS.get(error_code(error), str(error)).split(". ")[0]
        raise NoteError(f"{outcome}: the file {problem}.") from error


class _LockWait:
    """Python repeats a backup for as long as the file is locked. This sets the usual limit."""

    def __init__(self) -> None:
        self._deadline = time.monotonic() + limits.LOCK_WAIT_SECONDS

    def __call__(self, status: int, remaining: int, total: int) -> None:
        if status == sqlite3.SQLITE_BUSY and time.monotonic() > self._deadline:
            raise NoteError("The notebook is locked by another program. Try again.")
