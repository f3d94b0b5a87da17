"""No acknowledged write is lost, whatever happens to the process or the disk."""

import asyncio
import contextlib
import itertools
import random
import sys

import pytest

from quartet_mcp.client import Client
from quartet_mcp.links import Subprocess
from quartet_notes.errors import StorageError
from quartet_notes.requests import Edit, Listing
from tests.notes.support import (
    COMMAND,
    assert_sound,
    call,
    contents,
    launch,
    text_of,
)


async def test_200_pipelined_saves(db, book):
    notes = {f"Note {n}": f"text {n}" for n in range(200)}
    async with Client(launch(db)) as client:
        await asyncio.gather(*(call(client, "save_note", title=t, content=notes[t]) for t in notes))
    assert await contents(book) == notes


async def test_four_processes_create_and_share_one_file(db, book):
    async def write(client, name):
        await call(client, "save_note", title=name, content=name)
        await call(client, "edit_note", title="Log", append=name)

    async with contextlib.AsyncExitStack() as stack:
        clients = [await stack.enter_async_context(Client(launch(db))) for _ in range(4)]
        await asyncio.gather(*(call(c, "save_note", title="Log", content="") for c in clients))
        names = [f"n{n}" for n in range(200)]
        await asyncio.gather(*map(write, itertools.cycle(clients), names))
    stored = await contents(book)
    assert sorted(stored.pop("Log").split("\n")) == sorted(names)
    assert stored == {name: name for name in names}
    assert_sound(db)


async def test_repeated_kills_in_the_middle_of_writing(db, book):
    rng = random.Random(4)
    acknowledged = set()

    async def save(client, link, title, fatal):
        with contextlib.suppress(ConnectionError):
            await call(client, "save_note", title=title, content=f"{title} " * 2000)
            acknowledged.add(title)
            if fatal:
                await asyncio.sleep(rng.random() / 500)
                link.process.kill()

    for life in range(6):
        link, last = launch(db), rng.randrange(20)
        async with Client(link) as client:
            await asyncio.gather(
                *(save(client, link, f"{life}x{n}", n == last) for n in range(200))
            )
    stored = await contents(book)
    assert 6 <= len(acknowledged) < 6 * 200
    assert acknowledged <= stored.keys()
    assert all(content == f"{title} " * 2000 for title, content in stored.items())
    assert_sound(db)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
async def test_writes_that_the_system_refuses(db, book):
    limited = Subprocess(
        ["/bin/sh", "-c", 'ulimit -f 2000; exec "$@"', "-", COMMAND, "--db", str(db)]
    )
    saved, errors = {}, []
    async with Client(limited) as client:
        for title in (f"n{n}" for n in range(40)):
            note = {"title": title, "content": f"{title} " * 10_000}
            result = await client.call_tool("save_note", note)
            if result.get("isError"):
                errors.append(text_of(result))
            else:
                saved[title] = note["content"]
        assert (await call(client, "read_note", title="n0"))["revision"] == 1
    assert errors and all("disk may be full" in error for error in errors)
    assert await contents(book) == saved
    assert_sound(db)


async def test_a_full_disk_is_named_and_writing_resumes_once_there_is_room(book):
    await book.save("Plan", "safe")
    async with book.database.reading() as sql:
        await sql("PRAGMA max_page_count = 1")  # SQLite now fails as it does with no space left
    with pytest.raises(StorageError, match="the disk is full"):
        await book.edit("Plan", Edit(append="word " * 50_000))
    assert await contents(book) == {"Plan": "safe"}
    async with book.database.reading() as sql:
        await sql("PRAGMA max_page_count = 100000")
    assert (await book.edit("Plan", Edit(append="word " * 50_000))).revision == 2


async def test_a_cancelled_write_is_whole_or_absent(book, db):
    rng = random.Random(5)
    for number in range(150):
        task = asyncio.create_task(book.save(f"n{number}", "text", ["tag"]))
        for _ in range(rng.randrange(1, 3)):
            await asyncio.sleep(rng.choice([0, 0.0001, 0.001]))
            task.cancel()
        await asyncio.gather(task, return_exceptions=True)
    await book.save("Last", "text", ["tag"])
    assert (await book.page(Listing(tag="tag"), 1)).total == len(await contents(book))
    assert_sound(db)
