"""Emptying the trash destroys what the user agreed to, and only that."""

import subprocess

import pytest

from quartet_notes import limits
from tests.notes.support import (
    PNG,
    call,
    connect,
    import_folder,
    read_files,
    refusal,
    run_command,
    write_files,
)

YES = {"action": "accept", "content": {"confirm": True}}
ERAS = pytest.mark.parametrize("version", [None, "2025-06-18"])


async def throw_away(book, *titles):
    for title in titles:
        await book.save(title, "text")
        await book.delete(title)


async def in_trash(book):
    return [each.title for each in await book.trash.contents()]


def answering(answer, questions):
    async def on_question(params):
        questions.append(params["message"])
        return answer

    return on_question


@ERAS
async def test_a_yes_destroys_the_notes_named(book, db, version):
    await throw_away(book, "Old", "Older")
    await book.save("Kept", "text")
    questions = []
    async with connect(db, version=version, on_question=answering(YES, questions)) as client:
        assert await call(client, "empty_trash") == "Destroyed 2 notes."
        assert await call(client, "empty_trash") == "The trash is empty."
    assert [question.split("\n")[1:] for question in questions] == [["- Old", "- Older"]]
    assert (await book.read("Kept")).content == "text"


@ERAS
@pytest.mark.parametrize(
    "answer",
    [{"action": "decline"}, {"action": "cancel"}, YES | {"content": {"confirm": False}}],
)
async def test_anything_but_yes_destroys_nothing(book, db, version, answer):
    await throw_away(book, "Old")
    async with connect(db, version=version, on_question=answering(answer, [])) as client:
        assert "Nothing was destroyed" in await call(client, "empty_trash")
    assert await in_trash(book) == ["Old"]


async def test_a_client_that_cannot_ask_is_pointed_to_the_subcommand(book, client, monkeypatch):
    await throw_away(book, "Old")
    monkeypatch.setenv("PATH", "")
    line = (await refusal(client, "empty_trash")).split("`")[1]
    assert await in_trash(book) == ["Old"]
    subprocess.run(f"{line} --yes", shell=True, check=True)
    assert await in_trash(book) == []


@ERAS
async def test_a_yes_does_not_cover_a_note_deleted_while_the_user_thought(book, db, version):
    await throw_away(book, "Old")
    questions = []

    async def on_question(params):
        questions.append(params["message"])
        if len(questions) > 1:
            return {"action": "decline"}
        await throw_away(book, "Latecomer")
        return YES

    async with connect(db, version=version, on_question=on_question) as client:
        await call(client, "empty_trash")
    assert "Latecomer" in questions[1]
    assert await in_trash(book) == ["Old", "Latecomer"]


async def test_a_note_that_left_the_trash_since_the_question_is_spared(book):
    await throw_away(book, "Restored", "Deleted again")
    agreed = await book.trash.contents()
    await book.restore("Restored")
    await book.restore("Deleted again")
    await book.delete("Deleted again")
    assert await book.trash.destroy(agreed) == 0


async def test_a_question_names_every_note_that_it_destroys(book, db):
    await throw_away(book, "Single", *(f"n{n}" for n in range(limits.TITLES_PER_QUESTION + 1)))
    questions = []
    async with connect(db, on_question=answering(YES, questions)) as client:
        assert await call(client, "empty_trash", title="single") == "Destroyed 1 note."
        assert "still holds 1 note" in await call(client, "empty_trash")
    assert questions[1].count("\n- ") == limits.TITLES_PER_QUESTION
    assert await in_trash(book) == [f"n{limits.TITLES_PER_QUESTION}"]


async def test_destroyed_text_is_gone_from_the_files(book, db, tmp_path):
    files = {
        "xyzzy1.md": "xyzzy2 #xyzzy3 ![[own.png]] ![[shared.png]]",
        "own.png": b"xyzzy4",
        "Kept.md": "![[shared.png]]",
        "shared.png": PNG,
    }
    await import_folder(book, write_files(tmp_path / "vault", files))
    await book.save("xyzzy1", "xyzzy5", overwrite=True)
    await book.delete("xyzzy1")
    assert b"xyzzy" in b"".join(read_files(db.parent).values())
    await book.trash.destroy(await book.trash.contents())
    assert b"xyzzy" not in b"".join(read_files(db.parent).values())
    [shared] = (await book.read("Kept")).attachments
    assert await book.store.media(shared.id) == (PNG, "image/png")


async def test_the_subcommand_asks_too(book, db):
    await throw_away(book, "Old")
    unanswered = run_command(db, "empty-trash")
    assert unanswered.returncode == 1 and "- Old" in unanswered.stderr
    assert await in_trash(book) == ["Old"]
    assert "Destroyed 1 note." in run_command(db, "empty-trash", typed="yes\n").stdout
    await throw_away(book, "Other")
    assert run_command(db, "empty-trash", "--yes").stdout == "Destroyed 1 note.\n"
    assert await in_trash(book) == []


def test_a_mistyped_notebook_is_an_error_and_not_an_empty_trash(db):
    done = run_command(db, "empty-trash")
    assert done.returncode == 1 and "There is no notebook" in done.stderr
    assert not db.exists()
