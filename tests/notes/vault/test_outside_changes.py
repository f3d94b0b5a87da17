"""Other programs, and other hosts, change the folder while a server runs."""

import asyncio
import contextlib
import random
import sys

import pytest

from quartet_mcp.client import Client
from tests.notes.support import (
    assert_sound,
    call,
    connect,
    launch,
    read_files,
    refusal,
    titles,
    write_files,
)
from tests.support import fuzz_count


async def until_listed(client, expected, **filters):
    async with asyncio.timeout(20):
        while sorted(titles(await call(client, "list_notes", limit=100, **filters))) != expected:
            await asyncio.sleep(0.02)


async def test_an_outside_edit_is_kept_and_can_be_undone(client, vault):
    await call(client, "read_note", title="Bob")
    write_files(vault, {"People/Bob.md": "Plays poker.\n"})
    edit = {"title": "Bob", "append": "Tall."}
    assert "revision 2" in await refusal(client, "edit_note", expected_revision=1, **edit)
    await call(client, "edit_note", **edit)
    assert read_files(vault)["People/Bob.md"] == b"Plays poker.\nTall."
    await call(client, "restore_note", title="Bob", revision=1)
    assert read_files(vault)["People/Bob.md"] == b"Plays chess.\n"


async def test_a_moved_note_keeps_its_history_and_a_removed_one_can_be_restored(client, vault):
    await call(client, "edit_note", title="Bob", append="Tall.")
    (vault / "People/Ann.md").unlink()
    (vault / "People").rename(vault / "Friends")
    await until_listed(client, ["Friends/Bob"])
    assert (await call(client, "read_note", title="Bob", revision=1))["content"] == "Plays chess.\n"
    await call(client, "restore_note", title="Ann")
    assert read_files(vault)["People/Ann.md"] == b"Knows [[Bob]].\n"


@pytest.mark.parametrize("leaves_a_mount_point", [False, True])
async def test_a_folder_that_is_gone_is_an_error(client, vault, tmp_path, leaves_a_mount_point):
    await call(client, "list_notes")
    vault.rename(tmp_path / "away")
    if leaves_a_mount_point:
        vault.mkdir()
    assert "drive connected" in await refusal(client, "save_note", title="a/New", content="")
    if leaves_a_mount_point:
        vault.rmdir()
    (tmp_path / "away").rename(vault)
    overview = await call(client, "notes_overview")
    assert (overview["notes"], overview["trash"]) == (2, 0)


async def test_subscribers_hear_of_an_outside_edit(db, vault):
    heard, uri = asyncio.Event(), "notes://note/Plan"

    def on_notification(method, params):
        if method == "notifications/resources/updated" and params["uri"] == uri:
            heard.set()

    write_files(vault, {"Work/Plan.md": "one"})
    async with connect(db, vault, on_notification=on_notification) as client:
        await call(client, "list_notes")
        await client.subscribe(uris=[uri], lists=[])
        await asyncio.sleep(0.5)
        assert not heard.is_set()
        write_files(vault, {"Work/Plan.md": "two"})
        await asyncio.wait_for(heard.wait(), 20)


@pytest.mark.parametrize("second_index", ["notes.db", "other.db"])
async def test_two_hosts_lose_no_write(db, vault, second_index):
    if second_index != db.name and sys.platform == "win32":
        pytest.skip("on Windows, only a shared index makes hosts take turns")
    write_files(vault, {"Log.md": ""})
    async with (
        Client(launch(db, vault)) as one,
        Client(launch(db.with_name(second_index), vault)) as two,
    ):
        lines = [str(number) for number in range(30)]
        await asyncio.gather(
            *(call((one, two)[int(n) % 2], "edit_note", title="Log", append=n) for n in lines)
        )
    assert sorted(read_files(vault)["Log.md"].decode().split(), key=int) == lines


async def test_a_kill_loses_no_acknowledged_write(db, vault):
    rng, acknowledged, body = random.Random(8), set(), "word " * 5000 + "\n"
    write_files(vault, {"Log.md": body})

    async def append(client, link, line, fatal):
        with contextlib.suppress(ConnectionError):
            await call(client, "edit_note", title="Log", append=line)
            acknowledged.add(line)
            if fatal:
                await asyncio.sleep(rng.random() / 100)
                link.process.kill()

    for life in range(3):
        link, last = launch(db, vault), rng.randrange(5)
        async with Client(link) as client:
            await asyncio.gather(
                *(append(client, link, f"{life}x{n}", n == last) for n in range(40))
            )
    text = read_files(vault)["Log.md"].decode()
    assert text.startswith(body) and acknowledged and acknowledged <= set(text.split())
    async with connect(db, vault) as client:
        assert (await call(client, "read_note", title="Log", max_length=50_000))["content"] == text


async def test_fuzz_interleaved_outside_and_tool_edits_lose_nothing(client, db, vault):
    """`expected` is what the folder must hold, whoever made each change."""
    rng = random.Random(9)
    write_files(vault, {"People/Ann.md": "No link, which a rename would change.\n"})
    expected = {path.removesuffix(".md"): data for path, data in read_files(vault).items()}

    async def append_by_tool(title, line):
        await call(client, "edit_note", title=title, append=line.decode())
        expected[title] += line

    async def append_outside(title, line):
        expected[title] += line
        write_files(vault, {f"{title}.md": expected[title]})

    async def create_outside(title, line):
        expected[f"n{step}"] = line
        write_files(vault, {f"n{step}.md": line})

    async def move_outside(title, line):
        (vault / f"{title}.md").rename(vault / f"People/m{step}.md")
        expected[f"People/m{step}"] = expected.pop(title)

    async def rename_by_tool(title, line):
        await call(client, "edit_note", title=title, new_title=f"Moved/r{step}")
        expected[f"Moved/r{step}"] = expected.pop(title)

    async def delete_and_restore(title, line):
        await call(client, "delete_note", title=title)
        await call(client, "restore_note", title=title)

    async def spoil_outside_and_undo(title, line):
        await call(client, "read_note", title=title)
        write_files(vault, {f"{title}.md": line})
        await call(client, "restore_note", title=title)

    moves = [append_by_tool, append_outside, create_outside, move_outside, rename_by_tool]
    moves += [delete_and_restore, spoil_outside_and_undo]
    for step in range(fuzz_count(100)):
        await rng.choice(moves)(rng.choice(sorted(expected)), f"line {step}\n".encode())
        assert read_files(vault) == {f"{title}.md": data for title, data in expected.items()}
    for title, data in expected.items():
        assert (await call(client, "read_note", title=title))["content"] == data.decode()
    assert_sound(db)


async def test_an_edit_waits_for_an_editor_that_has_emptied_the_file_to_fill_it(client, vault):
    await call(client, "read_note", title="Bob")
    with (vault / "People/Bob.md").open("wb") as being_saved:
        edit = asyncio.create_task(call(client, "edit_note", title="Bob", append="Ours."))
        await asyncio.sleep(0.1)
        being_saved.write(b"Theirs.\n")
    await edit
    assert (vault / "People/Bob.md").read_bytes() == b"Theirs.\nOurs."
    before = await call(client, "read_note", title="Bob", revision=2)
    assert before["content"] == "Theirs.\n"
