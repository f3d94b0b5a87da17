"""Exporting to a folder, and the way back."""

import sys

import pytest

from quartet_notes.errors import NoteError
from quartet_notes.requests import Edit
from tests.notes.support import (
    PNG,
    everything,
    export_folder,
    import_folder,
    opened,
    read_files,
    run_command,
    write_files,
)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
async def other(tmp_path):
    async with opened(tmp_path / "other.db") as other:
        yield other


async def what_it_says(book):
    return {
        title: (note.content, note.tags, [(a.name, a.id) for a in note.attachments])
        for title, note in (await everything(book)).items()
    }


async def test_export_then_import_gives_the_same_notes(book, other, db, out, tmp_path):
    for name in ("one", "two"):
        files = {f"a/{name}.md": "![](../i/p.png)", "i/p.png": PNG + name.encode()}
        await import_folder(book, write_files(tmp_path / name, files))
    titles = ["../up", "a/b", "a\\b", "a:b", "CON", "nul.txt", ".hidden", "..", "é" * 300, "no"]
    texts = ["", "\n\n#tag\r\n", "---\ntitle: Inner\n---\nx", "---\na: b\n---\n", "\x1b[31m\x07"]
    for number, title in enumerate(titles):
        await book.save(title, texts[number % 5], ["Ann's #1", "a,b"][: number % 3])

    assert run_command(db, "export", out).stdout == "Exported notes: 12 written.\n"
    assert set(read_files(out)) == {
        *(
            "a/one.md",
            "a/two.md",
            "i/p.png",
            "i/p (2).png",
            "untitled/up.md",
            "untitled.md",
            "no.md",
        ),
        *("a/b.md", "a-b.md", "a-b (2).md", "_CON.md", "_nul.txt.md", "hidden.md"),
        "é" * 75 + ".md",
    }
    expected = await what_it_says(book)
    for notebook in (other, book):
        await import_folder(notebook, out)
        assert await what_it_says(notebook) == expected
    assert (await other.read("no")).updated == (await book.read("no")).updated
    assert run_command(db, "export", out).stdout == "Exported notes: 12 unchanged.\n"


async def test_only_its_own_untouched_files_are_replaced(book, out):
    write_files(out, {"Theirs.md": "theirs"})
    for title in ("Theirs", "Touched", "Ours"):
        await book.save(title, "one")
    await export_folder(book, out)
    write_files(out, {"Touched.md": "touched"})
    for title in ("Theirs", "Touched", "Ours"):
        await book.save(title, "two", overwrite=True)
    await export_folder(book, out)
    assert {path: data.split(b"\n")[-1] for path, data in read_files(out).items()} == {
        "Theirs.md": b"theirs",
        "Touched.md": b"touched",
        **dict.fromkeys(["Theirs (2).md", "Touched (2).md", "Ours.md"], b"two"),
    }


async def test_another_notebook_leaves_an_export_alone(book, other, out):
    await book.save("Plan", "first")
    await export_folder(book, out)
    before = read_files(out)
    await other.save("Plan", "second")
    await export_folder(other, out)
    assert read_files(out).items() > before.items()


async def test_an_export_follows_renames_and_deletions(book, out):
    for title in ("Old name", "Deleted", "case"):
        await book.save(title, "text")
    await export_folder(book, out)
    await book.edit("Old name", Edit(new_title="New name"))
    await book.edit("case", Edit(new_title="CASE"))
    await book.delete("Deleted")
    await export_folder(book, out)
    assert set(read_files(out)) == {"New name.md", "case.md"}


async def test_an_exported_file_can_be_edited_and_imported(book, out):
    await book.save("Plan", "one")
    await export_folder(book, out)
    write_files(out, {"Plan.md": read_files(out)["Plan.md"] + b" two"})
    await import_folder(book, out)
    assert await what_it_says(book) == {"Plan": ("one two", [], [])}


async def test_exporting_into_the_imported_vault_adds_only_what_is_new(book, out):
    files = {"a/N.md": b"![[p.png]]", "p.png": PNG}
    await import_folder(book, write_files(out, files))
    await book.save("New", "text")
    await export_folder(book, out)
    after = read_files(out)
    assert after.pop("New.md") and after == files


@pytest.mark.skipif(sys.platform == "win32", reason="needs links")
async def test_nothing_is_written_through_a_link(book, out, tmp_path):
    await import_folder(book, write_files(tmp_path / "vault", {"a/N.md": "x", "L.md": "x"}))
    outside = tmp_path / "outside"
    outside.mkdir()
    out.mkdir()
    (out / "a").symlink_to(outside)
    (out / "L.md").symlink_to(outside / "L.md")
    with pytest.raises(NoteError, match="1 skipped"):
        await export_folder(book, out)
    assert read_files(outside) == {} and (out / "L (2).md").is_file()


def test_a_mistyped_notebook_is_an_error_and_not_an_empty_export(db, out):
    done = run_command(db, "export", out)
    assert done.returncode == 1 and "There is no notebook" in done.stderr
    assert not db.exists()
