"""The notebook's file is deleted, moved or replaced under a running server."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from quartet_mcp.client import Client
from quartet_notes.errors import StorageError
from quartet_notes.model.note import now
from quartet_notes.requests import Edit
from quartet_notes.storage.feed import Feed
from tests.notes.support import (
    call,
    contents,
    launch,
    news,
    opened,
    stored_in,
)

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be moved")
BACKED_UP = {"Backed up": "word " * 50_000}  # larger than the file that it replaces


@pytest.fixture
async def backup(tmp_path):
    async with opened(tmp_path / "backup.db") as book:
        await book.save("Backed up", BACKED_UP["Backed up"])
    return book.database.path


@pytest.mark.parametrize("remove", [Path.unlink, lambda db: shutil.rmtree(db.parent)])
async def test_a_deleted_file_takes_no_more_writes(book, db, remove):
    await book.save("Old", "")
    remove(db)
    with pytest.raises(StorageError, match="was deleted or moved"):
        await book.save("New", "")
    assert not db.exists()


async def test_a_moved_file_is_whole_and_can_be_put_back(book, db, tmp_path):
    await book.save("Old", "")
    moved = db.rename(tmp_path / "moved.db")
    with pytest.raises(StorageError, match="was deleted or moved"):
        await book.save("Refused", "")
    assert await stored_in(moved) == {"Old": ""}
    moved.rename(db)
    await book.save("New", "")
    assert await contents(book) == {"Old": "", "New": ""}


async def test_a_file_put_in_its_place_is_the_one_written(book, db, backup):
    await book.save("Old", "")
    backup.replace(db)
    await book.save("New", "")
    await book.close()
    assert await stored_in(db) == BACKED_UP | {"New": ""}


async def test_stopping_leaves_nothing_to_damage_the_new_file(book, db, backup):
    await book.save("Old", "")
    backup.replace(db)
    await book.close()
    assert await stored_in(db) == BACKED_UP


@pytest.mark.parametrize("restore", [shutil.copyfile, shutil.copy2, shutil.move])
async def test_a_backup_is_restored_under_two_servers_just_after_a_write(db, backup, restore):
    async with Client(launch(db)) as first, Client(launch(db)) as second:
        for number, client in enumerate((first, second)):
            await call(client, "save_note", title=f"Old {number}", content="")
        restore(backup, db)
        await call(first, "save_note", title="First", content="")
        await call(second, "save_note", title="Second", content="")
    assert await stored_in(db) == BACKED_UP | {"First": "", "Second": ""}


async def test_the_one_file_holds_every_acknowledged_write_of_a_killed_host(db, tmp_path):
    link = launch(db)
    async with Client(launch(db)) as other, Client(link) as killed:
        await call(other, "save_note", title="Other", content="")
        for number in range(20):
            await call(killed, "save_note", title=f"n{number}", content="")
        link.process.kill()
        assert len(await stored_in(shutil.copy(db, tmp_path / "copy.db"))) == 21


async def test_a_crashed_write_is_undone_in_its_own_file_and_in_no_other(book, db, backup):
    for title in "abc":
        await book.save(title, "safe")
    await book.close()
    crashed = crash_in_the_middle_of_a_commit(db)
    assert await stored_in(db) == dict.fromkeys("abc", "safe")
    shutil.copyfile(backup, db)
    Path(f"{db}-journal").write_bytes(crashed)
    assert await stored_in(db) == BACKED_UP


def crash_in_the_middle_of_a_commit(db):
    """Leaves the file half written, beside its journal. Returns the journal's bytes."""
    script = """import os, sqlite3, sys
file = sqlite3.connect(sys.argv[1], isolation_level=None)
file.executescript("PRAGMA cache_size = 10; BEGIN; PRAGMA user_version = 2")
file.execute("UPDATE notes SET content = hex(zeroblob(200000))")
os._exit(1)"""
    subprocess.run([sys.executable, "-c", script, db])
    return Path(f"{db}-journal").read_bytes()


async def test_a_write_during_the_swap_is_not_acknowledged(book, db, backup):
    with pytest.raises(StorageError, match="during this write"):
        async with book.database.writing():
            backup.replace(db)
    assert await contents(book) == BACKED_UP


async def test_subscribers_hear_of_a_restored_backup(book, db, backup):
    watched, feed = {"notes://note/Old"}, Feed(now())
    await book.save("Old", "")
    await book.edit("Old", Edit(append="more"))
    await news(book, feed, watched)
    backup.replace(db)
    assert await news(book, feed, watched) == (["notes://note/Old"], True)
    assert await news(book, feed, watched) == ([], False)
