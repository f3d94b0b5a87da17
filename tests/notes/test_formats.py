"""A notebook that an earlier release wrote opens whole, and can be written on."""

import contextlib
import sqlite3
from pathlib import Path

import pytest

from tests.notes.support import PNG, everything, export_folder, read_files

LIST = "Crème fraîche 🥛 and eggs\nWi-Fi router"


@pytest.fixture(autouse=True)
def format_1(db):
    db.parent.mkdir()
    script = Path(__file__).with_name("format_1.sql").read_text(encoding="utf-8")
    with contextlib.closing(sqlite3.connect(db)) as connection:
        connection.executescript(script)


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
        assert [note.title for note in (await book.finder.search(question, limit=5)).notes] == [
            title
        ]
    assert [note.title for note in (await book.finder.page(limit=5, tag="Travel")).notes] == [
        "Oslo"
    ]


async def test_it_can_be_written_on(book):
    assert (await book.edit("Ann’s list", old_text="eggs", new_text="leeks")).revision == 4
    await book.save("New", "leeks")
    assert len((await book.finder.search("leeks", limit=5)).notes) == 2
    assert await book.trash.destroy(await book.trash.contents()) == 1
    assert (await book.read("Ann’s list", 1)).content == "Milk and eggs"
