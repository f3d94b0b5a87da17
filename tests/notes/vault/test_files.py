"""What the tools do to the user's files, and what they leave alone."""

import asyncio
import os
import sys

import pytest

from quartet_notes import limits
from quartet_notes.errors import FileChanged
from quartet_notes.vault import files
from tests.notes.support import PNG, call, connect, read_files, refusal, titles, write_files

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs modes and links")
windows_only = pytest.mark.skipif(sys.platform != "win32", reason="only Windows locks open files")


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
async def test_bytes_outside_an_edit_stay(client, vault, encoding, line_end):
    def on_disk(tags, body):
        text = f"---\n# mine\ndue:   soon\ntags: {tags}\n---\nA naïve résumé.  \n{body}"
        return text.replace("\n", line_end).encode(encoding)

    file = write_files(vault, {"N.md": on_disk("[a]", "one\ntwo\n")}) / "N.md"
    edit = {"old_text": "one\ntwo", "new_text": "1\n2", "append": "3\n", "tags": ["a", "b"]}
    await call(client, "edit_note", title="N", **edit)
    assert file.read_bytes() == on_disk("[a, b]", "1\n2\n3\n")
    await call(client, "delete_note", title="N")
    assert not file.exists()
    await call(client, "restore_note", title="N", revision=1)
    assert file.read_bytes() == on_disk("[a]", "one\ntwo\n")


@pytest.mark.parametrize("encoding", ["utf-16-be", "utf-32-be"])
async def test_a_big_endian_file_stays_so(client, vault, encoding):
    file = write_files(vault, {"N.md": "\ufeffHéllo".encode(encoding)}) / "N.md"
    await call(client, "edit_note", title="N", append="é")
    file.unlink()
    await call(client, "restore_note", title="N")
    assert file.read_bytes() == "\ufeffHéllo\né".encode(encoding)


@pytest.mark.parametrize(
    ("before", "edit", "after"),
    [
        ("a\nb\r\nc\r\nd\r\n", {"old_text": "b\nc", "new_text": "x"}, "a\nx\r\nd\r\n"),
        ("# A\nx\r\n\r\n# B", {"append": "y", "section": "A"}, "# A\nx\r\ny\n\r\n# B"),
        ("# A\r\nx\n\n# B", {"append": "y", "section": "A"}, "# A\r\nx\ny\r\n\n# B"),
        ("# A\nx\n\n# B", {"old_text": "x\n\n", "new_text": "", "section": "A"}, "# A\n# B"),
    ],
)
async def test_edits_among_mixed_line_ends_and_blank_lines(client, vault, before, edit, after):
    write_files(vault, {"N.md": before})
    await call(client, "edit_note", title="N", **edit)
    assert read_files(vault)["N.md"] == after.encode()


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("tags: [a] #mine", "tags: [a, 'no'] #mine"),
        ("tags: a # mine", "tags: [a, 'no'] # mine"),
        ('Tags:\n  - "a" # why\n  # - b\n  - c', "Tags:\n  - \"a\" # why\n  # - b\n  - 'no'"),
    ],
)
async def test_new_tags_keep_the_comments_and_the_layout(client, vault, before, after, line_end):
    def on_disk(entry):
        return f"---\n{entry}\nz: 1\n---\nText".replace("\n", line_end).encode()

    write_files(vault, {"N.md": on_disk(before)})
    assert "mine" not in (await call(client, "read_note", title="N"))["tags"]
    await call(client, "edit_note", title="N", tags=["a", "no"])
    assert read_files(vault)["N.md"] == on_disk(after)


@pytest.mark.parametrize("text", ["+++\ntags = []\n+++\n", "---\ntags:\n- a\n- {{date}}\n---\n"])
async def test_tags_are_not_written_over_what_we_cannot_read(client, vault, text):
    write_files(vault, {"N.md": text})
    assert "old_text" in await refusal(client, "edit_note", title="N", tags=["b"])
    assert read_files(vault)["N.md"] == text.encode()


async def test_a_renamed_link_keeps_its_suffix(client, vault):
    write_files(vault, {"A.markdown": "Text", "Index.md": "[a](A.markdown)"})
    await call(client, "edit_note", title="A", new_title="B")
    assert read_files(vault)["Index.md"] == b"[a](B.markdown)"
    await call(client, "edit_note", title="B", new_title="C.md")
    assert read_files(vault)["Index.md"] == b"[a](C.md)"


async def test_a_rename_names_the_canvases_that_it_leaves(client, vault):
    write_files(vault, {"Map.canvas": '{"nodes": [{"file": "People/Ann.md"}]}', "New.canvas": "{}"})
    done = await call(client, "edit_note", title="Ann", new_title="Anna")
    assert done["remark"] == "Map.canvas still has the old link."


async def test_an_edit_that_the_encoding_cannot_hold_is_refused(client, vault):
    write_files(vault, {"Old.md": "A naïve résumé costs £5.".encode("cp1252"), "New.md": "BM is"})
    assert "not Unicode" in (await call(client, "read_note", title="Old"))["remark"]
    assert "as UTF-8" in await refusal(client, "edit_note", title="Old", append="東京")
    await call(client, "edit_note", title="New", append="é東京")
    assert (vault / "New.md").read_bytes() == "BM is\né東京".encode()


async def test_a_wrong_guess_of_the_encoding_is_named_and_changes_no_byte(client, vault):
    data = "Don’t pay £5 – mañana.".encode("cp1252")  # too short to tell from Polish
    write_files(vault, {"N.md": data})
    assert "It was read as cp125" in (await call(client, "read_note", title="N"))["remark"]
    await call(client, "edit_note", title="N", old_text="pay", new_text="send")
    assert read_files(vault)["N.md"] == data.replace(b"pay", b"send")


async def test_reading_writes_nothing(client, vault):
    before = {path: path.stat().st_mtime_ns for path in [vault, *vault.rglob("*")]}
    assert titles(await call(client, "search_notes", query="chess")) == ["People/Bob"]
    await call(client, "read_note", title="Ann")
    assert {path: path.stat().st_mtime_ns for path in [vault, *vault.rglob("*")]} == before


@posix_only
async def test_permissions_stay(client, vault):
    file = vault / "People/Ann.md"
    file.chmod(0o640)
    for tool, more in (("edit_note", {"append": "x"}), ("delete_note", {}), ("restore_note", {})):
        await call(client, tool, title="Ann", **more)
    assert file.stat().st_mode & 0o777 == 0o640


async def test_a_read_only_file_is_not_changed(client, vault):
    (vault / "People/Ann.md").chmod(0o444)
    assert "read-only" in await refusal(client, "edit_note", title="Ann", append="x")
    done = await call(client, "edit_note", title="Bob", new_title="Robert")
    assert done["title"] == "People/Robert" and "still has the old link" in done["remark"]
    assert read_files(vault)["People/Ann.md"] == b"Knows [[Bob]].\n"


async def test_titles_become_names_that_every_system_accepts(client, vault):
    wanted = {"CON": "_CON", "nul/a:b?": "_nul/a-b-", "people/Log.md": "People/Log", "x.": "x"}
    for title, saved_as in wanted.items():
        assert (await call(client, "save_note", title=title, content=title))["title"] == saved_as
        assert (await call(client, "read_note", title=title))["content"] == title
        assert read_files(vault)[f"{saved_as}.md"] == title.encode()


async def test_only_the_case_of_a_name_changes(client, vault):
    await call(client, "edit_note", title="Ann", new_title="ANN")
    assert set(read_files(vault)) == {"People/ANN.md", "People/Bob.md"}
    (vault / "People/ANN.md").rename(vault / "People/other").rename(vault / "People/ann.md")
    await call(client, "restore_note", title="Bob", revision=1)  # looks at every file
    assert sorted(titles(await call(client, "list_notes"))) == ["People/Bob", "People/ann"]


async def test_no_title_leads_outside_or_into_a_hidden_folder(client, vault, tmp_path):
    write_files(tmp_path, {"Secret.md": "secret", "vault/.obsidian/x.md": "secret"})
    before = read_files(vault)
    for title in (
        "../Secret",
        "..\\Secret",
        ".obsidian/x",
        "a/../../Secret",
        "/tmp/Secret",
        "a//b",
    ):
        await refusal(client, "read_note", title=title)
        await refusal(client, "save_note", title=title, content="x", overwrite=True)
        await refusal(client, "edit_note", title="Ann", new_title=title)
    assert read_files(vault) == before and (tmp_path / "Secret.md").read_bytes() == b"secret"


@posix_only
async def test_links_are_not_followed(client, vault, tmp_path):
    outside = write_files(tmp_path / "outside", {"s.md": "secret", "s.png": PNG})
    write_files(vault, {"N.md": "![[s.png]] ![](../outside/s.png) ![[d/s.png]]"})
    for name, target in {
        "d": outside,
        "s.md": outside / "s.md",
        "s.png": outside / "s.png",
    }.items():
        (vault / name).symlink_to(target)
    assert "attachments" not in await call(client, "read_note", title="N")
    assert "not followed" in await refusal(client, "read_note", title="s")
    for title in ("d/new", "s"):
        assert "not followed" in await refusal(client, "save_note", title=title, content="x")
    assert read_files(outside) == {"s.md": b"secret", "s.png": PNG}


async def test_images_are_read_from_the_folder_and_survive_a_move(client, vault):
    write_files(vault, {"a/N.md": "![](img/p.png) ![[p.png]]", "a/img/p.png": PNG})
    assert (await client.call_tool("read_note", {"title": "N"}))["content"][1]["type"] == "image"
    await call(client, "edit_note", title="N", new_title="b/N")
    assert read_files(vault)["b/N.md"] == b"![](../a/img/p.png) ![[p.png]]"
    [body] = (await client.read_resource("notes://attachment/a%2Fimg%2Fp.png"))["contents"]
    assert body["mimeType"] == "image/png"


async def test_a_file_that_is_not_text_is_named_and_never_overwritten(client, vault):
    write_files(vault, {"Blob.md": bytes(range(256))})
    assert "not text" in await refusal(
        client, "save_note", title="Blob", content="", overwrite=True
    )
    assert "Blob.md" in (await call(client, "notes_overview"))["remark"]
    assert "not read: 1" in (await call(client, "list_notes"))["remark"]
    assert read_files(vault)["Blob.md"] == bytes(range(256))


@windows_only
async def test_a_file_that_another_program_has_open(client, vault, monkeypatch):
    with (vault / "People/Ann.md").open("rb") as held:
        with monkeypatch.context() as patch:
            patch.setattr(limits, "FILE_WAIT_SECONDS", 0.1)
            for tool, more in (("edit_note", {"append": "x"}), ("delete_note", {})):
                assert "has it open" in await refusal(client, tool, title="Ann", **more)
        asyncio.get_running_loop().call_later(0.3, held.close)
        await call(client, "edit_note", title="Ann", append="waited")
    assert read_files(vault) == {
        "People/Ann.md": b"Knows [[Bob]].\nwaited",
        "People/Bob.md": b"Plays chess.\n",
    }


@posix_only
@pytest.mark.parametrize("change", ["replace", "delete"])
def test_a_write_that_arrives_after_the_comparison_is_put_back(vault, monkeypatch, change):
    late = [os.open(write_files(vault, {"N.md": "old"}) / "N.md", os.O_WRONLY | os.O_APPEND)]

    def write_late(folder):
        while late:
            os.write(late[0], b" late")
            os.close(late.pop())

    monkeypatch.setattr(files, "_sync_folder", write_late)
    with pytest.raises(FileChanged):
        getattr(files.Files(vault), change)("N.md", b"old", *[b"new"] * (change == "replace"))
    assert read_files(vault) == {"N.md": b"old late"}


async def test_an_index_serves_one_folder_from_outside_it(client, db, vault, tmp_path):
    await call(client, "list_notes")
    async with connect(tmp_path / "own.db") as notebook:
        await call(notebook, "save_note", title="Mine", content="")
    for file, folder, cause in [
        (db, None, "is the index of a folder"),
        (db, write_files(tmp_path / "other", {"X.md": ""}), "Give another --db"),
        (tmp_path / "own.db", vault, "notes of its own"),
        (vault / "index.db", vault, "inside the folder"),
    ]:
        async with connect(file, folder) as other:
            assert cause in await refusal(other, "list_notes")


async def test_a_file_whose_name_we_would_not_give_is_still_the_one_overwritten(client, vault):
    name = "я" * 80
    write_files(vault, {f"{name}.md": "old"})
    await call(client, "read_note", title=name)
    await call(client, "save_note", title=name, content="new", overwrite=True)
    assert read_files(vault)[f"{name}.md"] == b"new" and len(read_files(vault)) == 3


async def test_a_long_first_read_reports_progress(db, vault):
    reports = []
    write_files(vault, {f"{number}.md": "" for number in range(600)})
    async with connect(db, vault) as client:
        await client.call_tool("notes_overview", {}, on_progress=reports.append)
    assert reports and reports[0]["total"] == 600
