"""A notebook that an earlier release wrote opens whole, and can be written on."""

import asyncio
import contextlib
import sqlite3

import pytest

from quartet_mcp.client import Client
from quartet_notes import limits
from quartet_notes.errors import StorageError
from quartet_notes.requests import Edit, Listing
from quartet_notes.storage import index as search_index
from tests.notes.support import (
    PNG,
    call,
    everything,
    export_folder,
    launch,
    opened,
    read_files,
    run_command,
    stored_in,
    write_format_1,
)

LIST = "Crème fraîche 🥛 and eggs\nWi-Fi router"


@pytest.fixture(autouse=True, params=["closed", "crashed"])
def format_1(request, db):
    write_format_1(db, crashed=request.param == "crashed")


async def test_every_note_is_there_with_its_tags_and_attachments(book, tmp_path):
    assert {title: (n.content, n.tags) for title, n in (await everything(book)).items()} == {
        "Oslo": ("The harbour: ![[map.png]]", ["travel/norway"]),
        "Ann’s list": (LIST, ["Home", "errands"]),
        "C++ tips": ("明日の会議は東京で行います。\r\n", []),
    }
    await export_folder(book, tmp_path / "out")
    files = read_files(tmp_path / "out")
    assert set(files) == {"Travel/Oslo.md", "map.png", "Ann’s list.md", "C++ tips.md"}
    assert files["map.png"] == PNG


async def test_its_history_and_trash_are_there(book):
    revisions = [await book.read("ANN'S LIST", revision) for revision in (1, 2)]
    assert [(note.title, note.content, note.tags) for note in revisions] == [
        ("Shopping", "Milk and eggs", ["Home"]),
        ("Shopping", LIST, ["Home"]),
    ]
    await book.restore("Draft")
    assert (await book.read("Draft")).content == "Thrown away"


async def test_its_indexes_answer_todays_questions(book):
    meant = {"creme": "Ann’s list", "wifi": "Ann’s list", "🥛": "Ann’s list", "harbours": "Oslo"}
    for question, title in (meant | {"東京": "C++ tips", "c++": "C++ tips"}).items():
        assert [note.title for note in (await book.search(question, limit=5)).notes] == [title]
    assert [note.title for note in (await book.page(Listing(tag="Travel"), 5)).notes] == ["Oslo"]


async def test_it_can_be_written_on(book):
    assert (await book.edit("Ann’s list", Edit(old_text="eggs", new_text="leeks"))).revision == 4
    await book.save("New", "leeks")
    assert len((await book.search("leeks", limit=5)).notes) == 2
    assert await book.trash.destroy(await book.trash.contents()) == 1
    assert (await book.read("Ann’s list", 1)).content == "Milk and eggs"


async def test_it_ends_with_the_tables_of_a_new_file(book, db, tmp_path):
    def layout(file):
        with contextlib.closing(sqlite3.connect(file)) as connection:
            columns = (
                "SELECT t.name, c.* FROM sqlite_schema t LEFT JOIN pragma_table_info(t.name) c"
            )
            return set(connection.execute(columns)), *connection.execute("PRAGMA journal_mode")

    await book.read("Oslo")
    async with opened(tmp_path / "new.db") as new:
        await new.save("Plan", "")
    assert layout(db) == layout(tmp_path / "new.db")
    assert list(db.parent.iterdir()) == [db]


async def test_hosts_that_start_together_upgrade_it_once(db):
    async def start(title):
        async with Client(launch(db)) as client:
            await call(client, "save_note", title=title, content="")

    await asyncio.gather(*map(start, "abc"))
    assert len(await stored_in(db)) == 6


async def test_an_upgrade_that_stops_half_way_is_made_again(book, db, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(TypeError):
        patch.setattr(search_index, "add", None)
        await book.read("Oslo")
    assert (await stored_in(db))["Ann’s list"] == LIST


async def test_a_file_that_an_older_host_has_open_waits_for_it(book, db, monkeypatch):
    monkeypatch.setattr(limits, "LOCK_WAIT_SECONDS", 0.1)
    with contextlib.closing(sqlite3.connect(db)) as older:
        older.execute("SELECT * FROM notes").fetchall()
        with pytest.raises(StorageError, match="Restart the hosts"):
            await book.read("Oslo")
    assert (await book.read("Oslo")).revision == 1


async def test_its_log_is_not_applied_to_a_file_copied_over_it(db, tmp_path):
    async with opened(tmp_path / "backup.db") as backup:
        await backup.save("Backed up", "text")
    db.write_bytes((tmp_path / "backup.db").read_bytes())
    assert await stored_in(db) == {"Backed up": "text"}


async def test_it_can_be_replaced_by_a_backup_and_be_one(db, tmp_path):
    async with opened(tmp_path / "backup.db") as backup:
        await backup.save("Backed up", "text")
    kept = run_command(db, "restore", tmp_path / "backup.db").stdout.split("restore ")[-1].strip()
    assert await stored_in(db) == {"Backed up": "text"}
    assert run_command(db, "restore", kept).stdout.startswith("Restored 3 notes.")
