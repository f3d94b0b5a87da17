"""Saving, editing, deleting and undoing, through the tools."""

import asyncio
import random

import pytest

from quartet_mcp.client import Client
from quartet_notes import limits
from quartet_notes.requests import Edit
from quartet_notes.storage import deltas
from tests.notes.support import (
    assert_sound,
    call,
    launch,
    refusal,
    text_of,
    titles,
)
from tests.support import fuzz_count


async def content(client, title, **arguments):
    return (await call(client, "read_note", title=title, **arguments))["content"]


async def test_a_note_survives_a_restart(db):
    text = "  Milk\r\n\tEggs 🥚\n\n"
    async with Client(launch(db)) as client:
        saved = await call(client, "save_note", title="Shopping", content=text, tags=["#home"])
    assert saved == {"title": "Shopping", "revision": 1, "outcome": "created"}
    async with Client(launch(db), version="2025-06-18") as client:
        result = await client.call_tool("read_note", {"title": "Shopping"})
        assert titles(await call(client, "list_notes")) == ["Shopping"]
    note = result["structuredContent"]
    assert (note["content"], note["tags"], note["revision"]) == (text, ["home"], 1)
    assert text_of(result).endswith("Tags: home\n\n" + text)


async def test_other_text_needs_overwrite_and_the_same_save_succeeds(client):
    await call(client, "save_note", title="Plan", content="one", tags=["a"])
    again = await call(client, "save_note", title="plan", content="one")
    assert again == {"title": "Plan", "revision": 1, "outcome": "unchanged"}
    assert "overwrite" in await refusal(client, "save_note", title="Plan", content="two")
    assert await content(client, "Plan") == "one"

    await call(client, "save_note", title="Plan", content="two", overwrite=True)
    note = await call(client, "read_note", title="Plan")
    assert (note["content"], note["tags"], note["revision"]) == ("two", ["a"], 2)
    assert await content(client, "Plan", revision=1) == "one"


async def test_only_overwriting_takes_a_tag_away(either):
    await call(either, "save_note", title="Plan", content="x", tags=["Work", "work", " "])
    await call(either, "save_note", title="Plan", content="x", tags=["home"])
    assert (await call(either, "read_note", title="Plan"))["tags"] == ["Work", "home"]
    await call(either, "save_note", title="Plan", content="x", tags=["home"], overwrite=True)
    assert (await call(either, "read_note", title="Plan"))["tags"] == ["home"]


@pytest.mark.parametrize(
    ("saved", "asked"),
    [
        ("Café", "CAFE\u0301"),
        ("Straße", "STRASSE"),
        ("ＡＢＣ", "abc"),
        ("a b", " a \n b "),
        ("Ann’s “plan” – May", 'Ann\'s "plan" - May'),
        ("Ideas ❤\ufe0f", "\u200bIdeas ❤"),
    ],
)
async def test_titles_match_in_any_case_and_form(either, saved, asked):
    await call(either, "save_note", title=saved, content="found")
    assert await content(either, asked) == "found"


async def test_titles_that_differ_in_symbols_or_accents_are_different_notes(either):
    names = ["C++ tips", "C# tips", "résumé", "resume", "100%", "100_", "'; DROP TABLE notes"]
    for name in names:
        await call(either, "save_note", title=name, content=name)
    assert [await content(either, name) for name in names] == names


async def test_one_edit_makes_all_its_changes_as_one_revision(client):
    await call(client, "save_note", title="Trip", content="Fly on Monday. Pack.", tags=["a"])
    edit = {"old_text": "Monday", "new_text": "Friday", "append": "Taxi", "tags": []}
    await call(client, "edit_note", title="Trip", new_title="Oslo", expected_revision=1, **edit)
    await call(client, "edit_note", title="Oslo", old_text=" Pack.", new_text="")
    note = await call(client, "read_note", title="Oslo", history=True)
    assert (note["content"], note["tags"]) == ("Fly on Friday.\nTaxi", [])
    assert [(r["revision"], r["title"]) for r in note["history"]] == [(2, "Oslo"), (1, "Trip")]
    assert titles(await call(client, "list_notes")) == ["Oslo"]


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({}, "Nothing to change"),
        ({"new_text": "x"}, "needs old_text"),
        ({"old_text": "banana", "append": "x"}, "needs new_text"),
        ({"old_text": "pear", "new_text": "", "append": "x"}, "not in the note"),
        ({"new_title": "\u200b"}, "title is empty"),
        ({"old_text": "ana", "new_text": "x"}, "more than once"),
        ({"append": "x", "new_title": "OTHER"}, "already titled"),
        ({"append": "x", "expected_revision": 2}, "at revision 1, not 2"),
        ({"append": "x\0"}, "NUL"),
        ({"new_title": "\x1b[2J"}, "U+001B"),
    ],
)
async def test_a_refused_edit_changes_nothing(either, edit, cause):
    await call(either, "save_note", title="Fruit", content="banana")
    await call(either, "save_note", title="Other", content="")
    assert cause in await refusal(either, "edit_note", title="Fruit", **edit)
    note = await call(either, "read_note", title="Fruit")
    assert (note["content"], note["revision"]) == ("banana", 1)


@pytest.mark.parametrize("tool", ["read_note", "edit_note", "delete_note", "restore_note"])
async def test_a_mistyped_title_gets_close_matches(either, tool):
    await call(either, "save_note", title="Groceries", content="milk")
    extra = {"append": "eggs"} if tool == "edit_note" else {}
    assert 'Close matches: "Groceries"' in await refusal(either, tool, title="grocerys", **extra)
    assert titles(await call(either, "list_notes")) == ["Groceries"]
    assert await content(either, "Groceries") == "milk"


async def test_a_former_title_or_a_link_leads_to_the_note(either):
    await call(either, "save_note", title="Shopping", content="milk")
    await call(either, "edit_note", title="Shopping", new_title="To buy")
    assert 'renamed to "To buy"' in await refusal(either, "restore_note", title="shopping")
    assert '"To buy"' in await refusal(either, "read_note", title="notes://note/To%20buy")


async def test_tags_typed_with_commas_are_several(either):
    await call(either, "save_note", title="Shopping", content="milk", tags=["home, #food"])
    assert (await call(either, "read_note", title="Shopping"))["tags"] == ["home", "food"]


async def test_close_matches_reach_old_notes(book, client):
    await book.save("The quarterly budget review", "")
    for number in range(230):
        await book.save(f"Note {number}", "")
    assert "The quarterly budget review" in await refusal(client, "read_note", title="Budget")


async def test_concurrent_appends_all_land_in_order(either):
    await call(either, "save_note", title="Log", content="")
    lines = [str(n) for n in range(100)]
    await asyncio.gather(*(call(either, "edit_note", title="Log", append=n) for n in lines))
    assert (await content(either, "Log")).split("\n") == lines


async def test_restore_undoes_a_change_and_can_be_undone(client):
    await call(client, "save_note", title="Plan", content="one", tags=["a"])
    assert "no earlier revision" in await refusal(client, "restore_note", title="Plan")
    await call(client, "edit_note", title="Plan", append="two", new_title="Plan B", tags=["b"])
    restored = await call(client, "restore_note", title="Plan B")
    assert restored == {"title": "Plan", "revision": 3, "outcome": "restored"}
    note = await call(client, "read_note", title="Plan")
    assert (note["content"], note["tags"]) == ("one", ["a"])

    await call(client, "save_note", title="Plan B", content="another note")
    assert (await call(client, "restore_note", title="Plan", revision=2))["title"] == "Plan"
    assert await content(client, "Plan") == "one\ntwo"
    assert await content(client, "Plan B") == "another note"
    assert "no revision" in await refusal(client, "restore_note", title="Plan", revision=2**63 - 1)


async def test_a_deleted_note_is_hidden_until_restored(either):
    await call(either, "save_note", title="Plan", content="walrus", tags=["a"])
    for _ in range(2):
        assert (await call(either, "delete_note", title="Plan"))["outcome"] == "trashed"
    assert "in the trash" in await refusal(either, "read_note", title="Plan")
    assert titles(await call(either, "list_notes")) == []
    assert titles(await call(either, "search_notes", query="walrus")) == []
    assert titles(await call(either, "list_notes", trash=True)) == ["Plan"]
    await call(either, "restore_note", title="Plan")
    assert titles(await call(either, "search_notes", query="walrus", tag="a")) == ["Plan"]


async def test_reusing_a_deleted_title_loses_neither_note(either):
    for text in ("first", "second"):
        await call(either, "save_note", title="Plan", content=text)
        await call(either, "delete_note", title="Plan")
    await call(either, "restore_note", title="Plan")
    assert "first rename" in await refusal(either, "restore_note", title="Plan")
    await call(either, "edit_note", title="Plan", new_title="Newer")
    await call(either, "restore_note", title="Plan")
    assert (await content(either, "Plan"), await content(either, "Newer")) == ("first", "second")


@pytest.mark.parametrize(
    ("argument", "limit", "make"),
    [
        ("title", limits.TITLE_CHARACTERS, lambda n: "é" * n),
        ("content", limits.NOTE_CHARACTERS, lambda n: ("é " * n)[:n]),
        ("tags", limits.TAG_CHARACTERS, lambda n: ["é" * n]),
        ("tags", limits.TAGS_PER_NOTE, lambda n: [f"t{i}" for i in range(n)]),
    ],
)
async def test_limits(client, argument, limit, make):
    note = {"title": "T", "content": ""}
    assert f"{limit:,}" in await refusal(client, "save_note", **note | {argument: make(limit + 1)})
    saved = await call(client, "save_note", **note | {argument: make(limit)})
    assert saved["outcome"] == "created"


@pytest.mark.parametrize("space", [" ", "\n"])
async def test_history_grows_with_the_changes_and_not_with_the_note(book, db, space):
    body = space.join(map(str, random.Random(0).choices(range(5000), k=40_000)))
    for day in range(15):
        await book.save("Diary", f"Day {day}\n{body}\nSigned {day}", overwrite=True)
    assert (await book.read("Diary", 1)).content == f"Day 0\n{body}\nSigned 0"
    async with book.database.reading() as sql:
        [(stored,)] = await sql("SELECT sum(length(middle) + length(copies)) FROM history")
    assert stored < 15 * 200


def test_fuzz_a_delta_gives_the_old_text_back():
    rng = random.Random(7)
    copies = 0
    for _ in range(fuzz_count(1000)):
        blocks = ["".join(rng.choices("ab\n🙂", k=rng.randrange(150))) for _ in range(5)]
        old, new = ("".join(rng.choices(blocks, k=rng.randrange(8))) for _ in range(2))
        delta = deltas.between(old, new)
        assert deltas.apply(delta, new) == old
        copies += len(delta.copies)
    assert copies > 100


async def test_every_part_of_a_long_note_is_searched_as_it_is_now(book, db):
    async def found(word):
        return [note.title for note in (await book.search(word, 5)).notes]

    await book.save("Long", "otter " + "word " * 30_000 + "walrus")
    await book.edit("Long", Edit(append="narwhal"))
    assert await found("otter walrus") == await found("narwhal") == ["Long"]
    await book.save("Long", "otter", overwrite=True)
    assert await found("walrus narwhal") == []
    assert_sound(db)


async def test_fuzz_every_revision_reads_back(book):
    rng = random.Random(1)
    for number in range(fuzz_count(2000) // 200):
        texts = {}
        for _ in range(20):
            text = "".join(rng.choices("aab\n🙂", k=rng.randrange(8)))
            texts[(await book.save(f"n{number}", text, overwrite=True)).revision] = text
        for revision, text in texts.items():
            assert (await book.read(f"n{number}", revision)).content == text
