"""The notebook's file is deleted, moved or replaced under a running server."""

import asyncio
import contextlib
import shutil
import sys
from pathlib import Path

import pytest

from quartet_mcp.client import Client
from quartet_notes.errors import StorageError
from quartet_notes.note import now
from quartet_notes.notebook import Notebook
from tests.notes.support import assert_sound, call, contents, launch

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be moved")
BACKED_UP = {"Backed up": "word " * 50_000}  # larger than the file that it replaces


@pytest.fixture
async def backup(tmp_path):
    async with contextlib.aclosing(Notebook(tmp_path / "backup.db")) as book:
        await book.save("Backed up", BACKED_UP["Backed up"])
    return book.database.path


async def stored_in(db):
    assert_sound(db)
    async with contextlib.aclosing(Notebook(db)) as book:
        return await contents(book)


async def until_the_log_is_empty(db):
    async with asyncio.timeout(30):
        while Path(f"{db}-wal").stat().st_size:
            await asyncio.sleep(0.01)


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
    await book.aclose()
    assert await stored_in(db) == BACKED_UP | {"New": ""}


async def test_stopping_leaves_no_log_to_damage_the_new_file(book, db, backup):
    await book.save("Old", "")
    backup.replace(db)
    await book.aclose()
    assert await stored_in(db) == BACKED_UP


@pytest.mark.parametrize("restore", [shutil.copyfile, shutil.copy2, shutil.move])
async def test_a_backup_is_restored_under_two_idle_servers(db, backup, restore):
    async with Client(launch(db)) as first, Client(launch(db)) as second:
        for number, client in enumerate((first, second)):
            await call(client, "save_note", title=f"Old {number}", content="")
        await until_the_log_is_empty(db)
        for client in (first, second):
            await call(client, "list_notes")  # answered once it has finished with the log
        restore(backup, db)
        async with asyncio.timeout(30):  # until the second has noticed, unasked
            while (await first.call_tool("read_note", {"title": "Backed up"})).get("isError"):
                await asyncio.sleep(0.01)
        await call(first, "save_note", title="First", content="")
        await call(second, "save_note", title="Second", content="")
    assert await stored_in(db) == BACKED_UP | {"First": "", "Second": ""}


async def test_a_copy_of_an_idle_notebook_is_whole(book, db, tmp_path):
    await book.save("Plan", "safe")
    await until_the_log_is_empty(db)
    assert await stored_in(shutil.copy(db, tmp_path / "copy.db")) == {"Plan": "safe"}


async def test_a_write_during_the_swap_is_not_acknowledged(book, db, backup):
    with pytest.raises(StorageError, match="during this write"):
        async with book.database.writing():
            backup.replace(db)
    assert await contents(book) == BACKED_UP


async def test_subscribers_hear_of_a_restored_backup(book, db, backup):
    watched, feed = {"notes://note/Old"}, book.changes_since(now())
    await book.save("Old", "")
    await book.edit("Old", append="more")
    await feed.news(watched)
    backup.replace(db)
    assert await feed.news(watched) == (["notes://note/Old"], True)
    assert await feed.news(watched) == ([], False)
