"""Importing a folder, and importing it again."""

import os
import shutil
import sys

import pytest

from quartet_notes import limits
from quartet_notes.errors import NoteError
from tests.notes.support import (
    PNG,
    contents,
    export_folder,
    import_folder,
    run_command,
    write_files,
)

needs_links = pytest.mark.skipif(sys.platform == "win32", reason="needs links and pipes")


@pytest.fixture
def vault(tmp_path):
    return tmp_path / "vault"


async def attachments(book, title):
    return {a.name: (await book.media(a.id))[0] for a in (await book.read(title)).attachments}


async def test_the_subcommand_imports_a_vault(book, db, vault):
    files = {
        "Plan.md": "---\ntags: [work]\n---\nTop #urgent",
        "Home/Plan.MD": "Home",
        "Work/plan.markdown": "Home",
        "Cafe\u0301.txt": "",
        ".obsidian/x.md": "settings",
        ".trash/Old.md": "deleted",
        "._Plan.md": b"\0\5\26\7",
    }
    os.utime(write_files(vault, files) / "Plan.md", (86_400, 86_400))
    first, second = run_command(db, "import", vault), run_command(db, "import", vault)
    assert (first.returncode, first.stdout) == (0, "Imported notes: 4 new.\n")
    assert "4 of 4" in first.stderr
    assert second.stdout == "Imported notes: 4 unchanged.\n"
    expected = {"Plan": "Top #urgent", "Home/Plan": "Home", "Work/plan": "Home", "Café": ""}
    assert await contents(book) == expected
    plan = await book.read("Plan")
    assert (plan.tags, plan.updated) == (["work", "urgent"], 86_400 * 10**6)


async def test_a_bad_file_is_named_and_the_rest_arrive(book, db, vault):
    files = {
        "Binary.md": bytes(range(256)),
        "Long.md": "x" * (limits.NOTE_CHARACTERS + 1),
        "Longest.md": "x" * limits.NOTE_CHARACTERS,
    }
    done = run_command(db, "import", write_files(vault, files))
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert "Binary.md: skipped. It is not text" in done.stderr
    assert "Long.md: skipped. The note would have 2,000,001" in done.stderr
    assert list(await contents(book)) == ["Longest"]
    assert "is not a folder" in run_command(db, "import", vault / "nowhere").stderr


async def test_an_import_never_replaces_a_note_that_it_did_not_bring(book, vault):
    await book.save("Plan", "mine")
    await book.save("Same", "same")
    for _ in range(2):
        await import_folder(book, write_files(vault, {"Plan.md": "file", "Same.md": "same"}))
    assert await contents(book) == {"Plan": "mine", "Plan (2)": "file", "Same": "same"}


async def test_importing_again_follows_whichever_side_changed(book, vault):
    names = ["File", "Note", "Both", "Renamed", "Deleted"]
    await import_folder(book, write_files(vault, {f"{name}.md": "old" for name in names}))
    write_files(vault, {"File.md": "file", "Both.md": "file"})
    for title in ("Note", "Both"):
        await book.save(title, "note", overwrite=True)
    await book.edit("Renamed", new_title="New name")
    await book.delete("Deleted")
    expected = {"File": "file", "Note": "note", "Both": "note", "Both (2)": "file"}
    for _ in range(2):
        await import_folder(book, vault)
        assert await contents(book) == expected | {"New name": "old"}
    assert (await book.read("File", 1)).content == "old"


async def test_a_moved_vault_makes_no_duplicates(book, vault, tmp_path):
    await import_folder(book, write_files(vault, {"a/N.md": "x", "b/N.md": "x", "E.md": "x"}))
    await book.edit("E", append="edited")
    before = await contents(book)
    await import_folder(book, vault.rename(tmp_path / "moved"))
    assert await contents(book) == before


async def test_a_moved_vault_brings_its_edits_but_overwrites_none(book, vault, tmp_path):
    await import_folder(book, write_files(vault, {"File.md": "a", "Both.md": "b", "Same.md": "c"}))
    await book.save("Both", "note", overwrite=True)
    for place in (tmp_path / "my café", tmp_path / "again", vault):
        edit = {"File.md": place.name, "Both.md": "file"}
        vault = write_files(vault.rename(place), edit)
        await import_folder(book, vault)
        expected = {"File": place.name, "Both": "note", "Both (2)": "file", "Same": "c"}
        assert await contents(book) == expected


@pytest.mark.parametrize(
    ("other", "first_is_gone"),
    [
        ({"B.md": "b", "C.md": "c"}, False),  # a copy
        ({"B.md": "other", "C.md": "other", "Blank.md": ""}, True),  # only the names are alike
        ({"B.md": "b"}, True),  # too few of them are
    ],
)
async def test_a_similar_vault_is_not_a_moved_one(book, vault, tmp_path, other, first_is_gone):
    files = {"A.md": "first", "B.md": "b", "C.md": "c", "Blank.md": ""}
    await import_folder(book, write_files(vault, files))
    if first_is_gone:
        shutil.rmtree(vault)
    await import_folder(book, write_files(tmp_path / "other", {"A.md": "second", **other}))
    assert (await contents(book)).items() >= {"A": "first", "A (2)": "second"}.items()


async def test_a_discarded_export_does_not_vouch_for_a_moved_vault(book, vault, tmp_path):
    await import_folder(book, write_files(vault, {"A.md": "old", "B.md": "b"}))
    await book.save("A", "note", overwrite=True)
    await export_folder(book, tmp_path / "export")
    shutil.rmtree(tmp_path / "export")
    await import_folder(book, write_files(vault.rename(tmp_path / "moved"), {"A.md": "file"}))
    assert await contents(book) == {"A": "note", "A (2)": "file", "B": "b"}


@pytest.mark.parametrize("order", [("sub", "."), (".", "sub")])
async def test_a_file_is_one_note_from_any_folder_above_it(book, vault, capsys, order):
    write_files(vault, {"top.png": PNG, "subway/X.md": "other"})
    for number, folder in enumerate([*order, *order, *reversed(order)]):
        text = f"![](../top.png) {number // 2 if number < 4 else number}"
        await import_folder(book, write_files(vault, {"sub/X.md": text}) / folder)
        assert (await book.read("X")).content == text
    assert set(await contents(book)) == {"X", "subway/X"}
    assert await attachments(book, "X") == {"../top.png": PNG}
    assert "both" not in capsys.readouterr().err
    await book.save("X", "note", overwrite=True)
    for folder in order:
        await import_folder(book, write_files(vault, {"sub/X.md": "file"}) / folder)
    assert sorted((await contents(book)).values()) == ["file", "note", "other"]


async def test_the_same_change_on_both_sides_is_no_conflict(book, vault):
    await import_folder(book, write_files(vault, {"A.md": "old"}))
    await book.save("A", "new", overwrite=True)
    await import_folder(book, write_files(vault, {"A.md": "new"}))
    assert await contents(book) == {"A": "new"}


async def test_embeds_are_found_as_editors_find_them(book, vault):
    files = {
        "a/N.md": "![[pic.png]] ![](../top.png) ![[Deep.PNG]] ![](/b/pic.png) ![](.img\\h.png)",
        "a/pic.png": b"beside",
        "b/pic.png": b"other",
        "top.png": b"top",
        "c/d/deep.png": b"deep",
        "a/.img/h.png": b"hidden",
    }
    await import_folder(book, write_files(vault, files))
    found = await attachments(book, "N")
    assert list(found.values()) == [b"beside", b"top", b"deep", b"other", b"hidden"]
    await import_folder(book, write_files(vault, {"a/pic.png": b"redrawn"}))
    assert (await attachments(book, "N"))["pic.png"] == b"redrawn"


@needs_links
async def test_nothing_outside_the_folder_is_read(book, vault, tmp_path, capsys):
    outside = write_files(tmp_path / "outside", {"s.png": b"secret", "s.md": "secret"})
    names = ["../outside/s.png", f"{outside}/s.png", f"file://{outside}/s.png", "l.png", "d/s.png"]
    write_files(vault, {"N.md": " ".join(f"![]({name})" for name in names)})
    (vault / "l.png").symlink_to(outside / "s.png")
    (vault / "l.md").symlink_to(outside / "s.md")
    (vault / "loop\x1b[2J.md").symlink_to(vault / "loop\x1b[2J.md")
    (vault / "d").symlink_to(outside)
    os.mkfifo(vault / "pipe.md")
    with pytest.raises(NoteError, match="3 skipped"):
        await import_folder(book, vault)
    assert list(await contents(book)) == ["N"]
    assert await attachments(book, "N") == {}
    remarks = capsys.readouterr().err
    assert remarks.count("was left out") == len(names) and "\x1b" not in remarks


async def test_attachment_limit(book, vault, monkeypatch, capsys):
    monkeypatch.setattr(limits, "ATTACHMENT_BYTES", len(PNG))
    files = {"N.md": "![[under.png]] ![[over.png]]", "under.png": PNG, "over.png": PNG + b"!"}
    await import_folder(book, write_files(vault, files))
    assert await attachments(book, "N") == {"under.png": PNG}
    assert "over.png was left out. It is larger" in capsys.readouterr().err


async def test_a_renamed_file_renames_its_note(book, vault):
    files = {"Untitled.md": "Plant leeks.", "Blank.md": "", "Kept.md": "same"}
    await import_folder(book, write_files(vault, files))
    (vault / "Untitled.md").rename(vault / "Garden.md")
    (vault / "Blank.md").rename(vault / "Other blank.md")  # no text shows that it is the same
    write_files(vault, {"Copy.md": "same"})
    for _ in range(2):
        await import_folder(book, vault)
        assert set(await contents(book)) == {"Garden", "Blank", "Other blank", "Kept", "Copy"}
    assert (await book.read("Garden", 1)).title == "Untitled"


async def test_hash_words_never_keep_a_file_out(book, vault):
    rooms = [f"room{number}" for number in range(limits.TAGS_PER_NOTE + 1)]
    files = {"Chat.txt": "".join(f"joined #{room}\n" for room in rooms), "Log.md": "#build\x1b[0m"}
    await import_folder(book, write_files(vault, files))
    assert (await book.read("Chat")).content == files["Chat.txt"]
    assert (await book.read("Chat")).tags == rooms[:-1]
    assert (await book.read("Log")).tags == ["build"]


def test_a_folder_of_other_files_is_an_error(db, vault):
    done = run_command(db, "import", write_files(vault, {"Diary.docx": "PK"}))
    assert done.returncode == 1 and "holds no .md" in done.stderr


async def test_an_embed_that_is_put_back_has_its_latest_image(book, vault):
    await import_folder(book, write_files(vault, {"N.md": "![[a.png]]", "a.png": b"first"}))
    await import_folder(book, write_files(vault, {"a.png": b"redrawn"}))
    await book.edit("N", old_text="![[a.png]]", new_text="")
    await book.edit("N", append="words")
    assert await attachments(book, "N") == {}
    await book.edit("N", append="![](a.png) ![[unknown.png]]")
    assert await attachments(book, "N") == {"a.png": b"redrawn"}
