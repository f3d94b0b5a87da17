"""The notebook's file: where it is, who can read it, and which files are refused."""

import asyncio
import contextlib
import sqlite3
import sys

import pytest

from quartet_mcp import ProtocolError
from quartet_mcp.client import Client
from quartet_mcp.links import Subprocess
from quartet_notes import limits
from quartet_notes.errors import StorageError
from quartet_notes.requests import Edit
from tests.notes.support import (
    COMMAND,
    call,
    connect,
    export_folder,
    launch,
    read_files,
    refusal,
)


def execute(db, statement):
    with contextlib.closing(sqlite3.connect(db, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def overwrite(db, offset, data):
    with db.open("r+b") as file:
        file.seek(offset)
        file.write(data)


def scribble_on_history(db):
    [(page,)] = execute(db, "SELECT rootpage FROM sqlite_schema WHERE name = 'history'")
    overwrite(db, (page - 1) * 4096, b"\xff" * 4096)


@pytest.fixture
async def closed(book):
    await book.save("Plan", "safe")
    await book.close()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes, and ignores HOME")
async def test_the_default_file_is_private_and_in_the_data_folder(tmp_path):
    async with Client(Subprocess([COMMAND], env={"HOME": str(tmp_path)})) as client:
        await call(client, "save_note", title="Plan", content="secret")
        [db] = tmp_path.rglob("quartet/notes.db")
        modes = {path.stat().st_mode & 0o777 for path in db.parent.iterdir()}
    assert (db.parent.stat().st_mode & 0o777, modes) == (0o700, {0o600})


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda db: execute(db, "PRAGMA user_version = 99"), "format version 99"),
        (lambda db: execute(db, "PRAGMA application_id = 0"), "another program's"),
        (lambda db: db.write_bytes(b"My diary\n" * 100), "not a notebook"),
        (lambda db: db.write_bytes(db.read_bytes()[:20_000]), "is damaged"),
        (scribble_on_history, "is damaged"),
        # SQLite opens a file with this header byte read-only, even for root.
        (lambda db: overwrite(db, 18, b"\x03"), "read-only"),
    ],
)
async def test_a_file_that_is_unsafe_to_write_is_refused_untouched(closed, db, spoil, cause):
    spoil(db)
    before = db.read_bytes()
    async with connect(db) as client:
        for _ in range(2):
            message = await refusal(client, "save_note", title="New", content="text")
            assert cause in message and str(db) in message
    assert db.read_bytes() == before


async def test_notes_can_be_rescued_from_a_file_that_cannot_be_written(closed, book, db, tmp_path):
    scribble_on_history(db)
    await export_folder(book, tmp_path / "rescue")
    assert read_files(tmp_path / "rescue")["Plan.md"].endswith(b"safe")


async def test_a_file_upgraded_by_another_process_is_no_longer_written(book, db):
    await book.save("Plan", "safe")
    execute(db, "PRAGMA user_version = 99")
    with pytest.raises(StorageError, match="format version 99"):
        await book.save("New", "text")


async def test_a_path_that_cannot_be_a_notebook(tmp_path):
    (tmp_path / "file").touch()
    for path, cause in [(tmp_path, "cannot be opened"), (tmp_path / "file" / "x", "be created")]:
        async with connect(path) as client:
            assert cause in await refusal(client, "list_notes")


async def test_a_lock_is_waited_for_and_then_reported(book, db, monkeypatch):
    await book.save("Plan", "safe")
    with contextlib.closing(sqlite3.connect(db, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        with monkeypatch.context() as patch, pytest.raises(StorageError, match="is locked"):
            patch.setattr(limits, "LOCK_WAIT_SECONDS", 0.1)
            await book.edit("Plan", Edit(append="refused"))
        assert (await book.read("Plan")).content == "safe"
        asyncio.get_running_loop().call_later(0.2, other.rollback)
        await book.edit("Plan", Edit(append="waited"))
    assert (await book.read("Plan")).content == "safe\nwaited"


async def test_the_server_stops_when_told_to_while_a_write_waits(book, db):
    await book.save("Plan", "safe")
    link = launch(db)
    with contextlib.closing(sqlite3.connect(db, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        async with Client(link) as client:
            await call(client, "read_note", title="Plan")
            edit = asyncio.create_task(call(client, "edit_note", title="Plan", append="waiting"))
            await client.list_tools()  # answered while the edit waits
            link.process.terminate()
            await link.process.wait()
            [outcome] = await asyncio.gather(edit, return_exceptions=True)
    assert isinstance(outcome, ConnectionError | ProtocolError)
    assert "Traceback" not in link.stderr
    assert (await book.read("Plan")).content == "safe"


async def test_an_old_sqlite_is_named(book, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(StorageError, match=r"needs SQLite 3\.37"):
        await book.save("Plan", "")
