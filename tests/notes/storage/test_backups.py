"""The subcommands backup and restore."""

import asyncio
import itertools
from pathlib import Path

import pytest

from quartet_mcp.client import Client
from quartet_notes.errors import NoteError
from quartet_notes.storage import backups
from tests.notes.support import call, contents, launch, run_command, stored_in


@pytest.fixture
async def backup(book, tmp_path):
    await book.save("Plan", "backed up")
    await backups.back_up(book.database, tmp_path / "backup.db")
    await book.save("Plan", "later", overwrite=True)
    return tmp_path / "backup.db"


async def test_no_write_is_lost_to_a_backup_or_a_restore(db, tmp_path):
    saved = set()

    async def keep_saving(client):
        for title in map(str, itertools.count()):
            await call(client, "save_note", title=title, content="")
            saved.add(title)
            await asyncio.sleep(0.02)

    async with Client(launch(db)) as client:
        await call(client, "save_note", title="First", content="")
        writer = asyncio.create_task(keep_saving(client))
        for command in ("backup", "restore"):
            done = await asyncio.to_thread(run_command, db, command, tmp_path / "backup.db")
            assert done.returncode == 0, done.stderr
        assert not writer.done()
        writer.cancel()
        await call(client, "save_note", title="Last", content="")
    now = await stored_in(db)
    kept = await stored_in(Path(done.stdout.split("restore ")[-1].strip()))
    assert {"First", "Last"} <= now.keys() and saved <= now.keys() | kept.keys()


async def test_a_restore_can_be_undone(book, backup):
    _, kept = await backups.restore(book.database, backup)
    assert await contents(book) == {"Plan": "backed up"}
    await backups.restore(book.database, kept)
    assert await contents(book) == {"Plan": "later"}


@pytest.mark.parametrize("sound_bytes", [0, 100, 20_000])
async def test_a_damaged_notebook_is_replaced_and_kept(book, db, backup, sound_bytes):
    await book.close()
    damaged = db.read_bytes()[:sound_bytes] + b"\xff" * 5000
    db.write_bytes(damaged)
    _, kept = await backups.restore(book.database, backup)
    assert await stored_in(db) == {"Plan": "backed up"}
    assert kept.read_bytes() == damaged


@pytest.mark.parametrize("length", [0, 10, 20_000])
async def test_a_bad_backup_changes_nothing(book, db, backup, length):
    backup.write_bytes(backup.read_bytes()[:length])
    with pytest.raises(NoteError, match=r"damaged|no backup"):
        await backups.restore(book.database, backup)
    assert await contents(book) == {"Plan": "later"}
    assert list(db.parent.iterdir()) == [db]


async def test_a_backup_replaces_no_file(book, backup):
    with pytest.raises(NoteError, match="already exists"):
        await backups.back_up(book.database, backup)
    assert await stored_in(backup) == {"Plan": "backed up"}
