"""Importing a folder, and importing it again."""

import os
import sys

import pytest

from quartet_notes import limits
from quartet_notes.errors import NoteError
from quartet_notes.requests import Edit
from quartet_notes.storage import rows
from tests.notes.support import (
    PNG,
    contents,
    import_folder,
    run_command,
    write_files,
)

needs_links = pytest.mark.skipif(sys.platform == "win32", reason="needs links and pipes")


async def tags_of(book, title):
    return (await book.search(title, 1)).notes[0].tags


async def attachments(book, title):
    return {a.name: (await book.store.media(a.id))[0] for a in (await book.read(title)).attachments}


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
    assert (await tags_of(book, "Plan"), plan.updated) == (["work", "urgent"], 86_400 * 10**6)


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
    await book.edit("Renamed", Edit(new_title="New name"))
    await book.delete("Deleted")
    expected = {"File": "file", "Note": "note", "Both": "note", "Both (2)": "file"}
    for _ in range(2):
        await import_folder(book, vault)
        assert await contents(book) == expected | {"New name": "old"}
    assert (await book.read("File", 1)).content == "old"


async def test_a_moved_vault_makes_no_duplicates(book, vault, tmp_path):
    await import_folder(book, write_files(vault, {"a/N.md": "x", "b/N.md": "x", "E.md": "x"}))
    before = await contents(book)
    await import_folder(book, vault.rename(tmp_path / "moved"))
    assert await contents(book) == before


async def test_another_folder_never_overwrites_a_note(book, vault, tmp_path):
    await import_folder(book, write_files(vault, {"A.md": "first", "B.md": "b", "C.md": "c"}))
    await import_folder(book, write_files(vault.rename(tmp_path / "moved"), {"A.md": "second"}))
    assert await contents(book) == {"A": "first", "A (2)": "second", "B": "b", "C": "c"}


async def test_files_with_one_title_take_one_look_up_each(book, vault, tmp_path, monkeypatch):
    files = {f"{number}.md": f"---\ntitle: Same\n---\n{number}" for number in range(200)}
    asked, with_title = [], rows.with_title
    monkeypatch.setattr(rows, "with_title", lambda *both: asked.append(1) or with_title(*both))
    await import_folder(book, write_files(vault, files))
    assert 200 <= len(asked) <= 401
    await import_folder(book, vault.rename(tmp_path / "moved"))
    assert len(await contents(book)) == 200


async def test_a_picture_with_no_suffix_is_an_attachment(book, vault, capsys):
    files = {
        "N.md": "![[7C1E]] ![[Other]] ![[a.pdf]]",
        "7C1E": PNG,
        "Other.md": "",
        "a.pdf": "%PDF",
    }
    await import_folder(book, write_files(vault, files))
    assert await attachments(book, "N") == {"7C1E": PNG}
    assert capsys.readouterr().err.count("was left out") == 1


@pytest.mark.parametrize("order", [("sub", "."), (".", "sub")])
async def test_a_file_is_one_note_from_any_folder_above_it(book, vault, capsys, order):
    write_files(vault, {"top.png": PNG, "subway/Y.md": "other"})
    for number, folder in enumerate([*order, *order, *reversed(order)]):
        text = f"![](../top.png) {number // 2 if number < 4 else number}"
        await import_folder(book, write_files(vault, {"sub/X.md": text}) / folder)
        assert (await book.read("X")).content == text
    assert set(await contents(book)) == {"X", "Y"}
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
    assert await tags_of(book, "Chat") == rooms[:-1]
    assert await tags_of(book, "Log") == ["build"]


def test_a_folder_of_other_files_is_an_error(db, vault):
    done = run_command(db, "import", write_files(vault, {"Diary.docx": "PK"}))
    assert done.returncode == 1 and "holds no .md" in done.stderr


async def test_an_embed_that_is_put_back_has_its_latest_image(book, vault):
    await import_folder(book, write_files(vault, {"N.md": "![[a.png]]", "a.png": b"first"}))
    await import_folder(book, write_files(vault, {"a.png": b"redrawn"}))
    await book.edit("N", Edit(old_text="![[a.png]]", new_text=""))
    await book.edit("N", Edit(append="words"))
    assert await attachments(book, "N") == {}
    await book.edit("N", Edit(append="![](a.png) ![[unknown.png]]"))
    assert await attachments(book, "N") == {"a.png": b"redrawn"}
