"""What a host sees: parts, attachments, resources, the prompt, and news of changes."""

import asyncio
import base64
import subprocess
import sys

import msgspec
import pytest

from quartet_mcp import ProtocolError
from quartet_mcp.client import Client
from quartet_mcp.kit.limits import MAX_RESULT_BYTES
from quartet_notes import limits
from quartet_notes.model.note import Note, now
from quartet_notes.replies import summary
from quartet_notes.storage import writer
from quartet_notes.storage.feed import Feed
from tests.notes.support import (
    PNG,
    call,
    connect,
    import_folder,
    launch,
    news,
    refusal,
    text_of,
    write_files,
)

TEMPLATE = {"type": "ref/resource", "uri": "notes://note/{title}"}
PROMPT = {"type": "ref/prompt", "name": "summarize_notes"}


async def test_the_tool_list_is_small(client):
    tools = await client.list_tools()
    assert len(tools) == 9
    assert len(msgspec.json.encode({"tools": tools})) < 9000


def test_starting_loads_nothing_heavy():
    check = "import sys, quartet_notes.server; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", check], encoding="utf-8").split()
    assert not {"sqlite3", "yaml", "chardet", "platformdirs"} & set(loaded)


async def test_a_long_note_is_read_in_parts(client):
    text = "".join(f"line {n} 🙂\n" for n in range(4000))
    await call(client, "save_note", title="Long", content=text)
    first = await client.call_tool("read_note", {"title": "Long"})
    assert text_of(first).endswith("[Read on with start_index=16000]")
    parts = [first["structuredContent"]]
    while start := parts[-1].get("next_start_index"):
        parts.append(await call(client, "read_note", title="Long", start_index=start))
    assert "".join(part["content"] for part in parts) == text
    assert "past the end" in await refusal(client, "read_note", title="Long", start_index=10**6)


async def test_attachments_come_inline_while_they_fit_and_as_links_after(book, client, tmp_path):
    mp3, jpeg = b"ID3".ljust(500_000), b"\xff\xd8\xff".ljust(500_000)
    media = {"a.png": PNG, "b.mp3": mp3, "c.jpg": jpeg, "d.svg": b"<svg/>"}
    files = {"Trip.md": " ".join(f"![[{name}]]" for name in media), **media}
    await import_folder(book, write_files(tmp_path / "vault", files))
    result = await client.call_tool("read_note", {"title": "Trip"})
    assert "structuredContent" not in result  # or some hosts would not show the image
    _, image, audio, too_large, drawing = result["content"]
    assert (image["type"], base64.b64decode(image["data"])) == ("image", PNG)
    assert (audio["type"], audio["mimeType"]) == ("audio", "audio/mpeg")
    assert too_large["type"] == drawing["type"] == "resource_link"
    assert len(msgspec.json.encode(result)) < MAX_RESULT_BYTES
    [body] = (await client.read_resource(too_large["uri"]))["contents"]
    assert (body["mimeType"], base64.b64decode(body["blob"])) == ("image/jpeg", media["c.jpg"])

    await call(client, "save_note", title="Trip", content="![[a.png]]", overwrite=True)
    assert (await call(client, "read_note", title="Trip")).count("Attachment:") == 1
    await call(client, "restore_note", title="Trip")
    assert (await call(client, "read_note", title="Trip")).count("Attachment:") == 4


async def test_attachment_resource_limit(book, client, tmp_path):
    most = limits.ATTACHMENT_RESOURCE_BYTES
    files = {"N.md": "![[a.wav]] ![[b.wav]]", "a.wav": bytes(most), "b.wav": bytes(most + 1)}
    await import_folder(book, write_files(tmp_path / "vault", files))
    under, over = (await call(client, "read_note", title="N"))["attachments"]
    [body] = (await client.read_resource(under["uri"]))["contents"]
    assert len(base64.b64decode(body["blob"])) == most
    with pytest.raises(ProtocolError, match="too large"):
        await client.read_resource(over["uri"])


@pytest.mark.parametrize("title", ["a/b?c#d 100%25", "日本語", "..", "{title}"])
async def test_a_listed_link_leads_to_its_note(client, title):
    await call(client, "save_note", title=title, content="text")
    [link] = await client.list_resources()
    assert (await client.read_resource(link["uri"]))["contents"][0]["text"] == "text"


@pytest.mark.parametrize("uri", ["notes://note/nothing", "notes://attachment/..%2Fnotes.db"])
async def test_a_missing_resource(client, uri):
    with pytest.raises(ProtocolError, match=r"No note|no such"):
        await client.read_resource(uri)


async def test_resources_are_listed_over_several_pages(book, client):
    async with book.database.writing() as sql:
        await writer.create(sql, [Note(f"n{number:03}", "") for number in range(205)])
    assert [r["name"] for r in await client.list_resources()] == [f"n{n:03}" for n in range(205)]


async def test_titles_and_tags_complete(book, client):
    for title in ("A plan", "Planets", "Other", "Plan gone"):
        await book.save(title, "", ["Work"])
    await book.delete("Plan gone")
    for reference in (TEMPLATE, PROMPT):
        assert await client.complete(reference, "title", "PLA") == ["Planets", "A plan"]
    assert await client.complete(TEMPLATE, "title", "") == ["A plan", "Other", "Planets"]
    assert await client.complete(TEMPLATE, "title", "%") == []
    assert await client.complete(PROMPT, "tag", "w") == ["work"]


async def test_the_prompt_embeds_the_chosen_notes(book, client):
    async def embedded(**arguments):
        *notes, task = (await client.get_prompt("summarize_notes", arguments))["messages"]
        return [note["content"]["resource"]["text"] for note in notes], task["content"]["text"]

    with pytest.raises(ProtocolError, match="No notes"):
        await embedded()
    await book.save("Pets", "otter", ["home"])
    await book.save("Novel", "word " * 50_000)
    for choice in ({"title": "pets"}, {"topic": "otters"}, {"tag": "home"}):
        assert (await embedded(**choice))[0] == ["# Pets\n\notter"]
    notes, task = await embedded()
    assert len(notes) == 2 and len("".join(notes)) < summary.SUMMARY_CHARACTERS + 100
    assert '"Novel" is cut' in task


@pytest.mark.parametrize("choice", [{}, {"topic": "otters"}, {"tag": "pets"}])
@pytest.mark.parametrize("count", [20, 21])
async def test_the_prompt_takes_20_notes_and_says_if_there_are_more(book, client, choice, count):
    for number in range(count):
        await book.save(f"n{number}", "otter", ["pets"])
    *notes, task = (await client.get_prompt("summarize_notes", choice))["messages"]
    assert len(notes) == 20
    assert ("Only the first 20 notes" in task["content"]["text"]) == (count > 20)


@pytest.mark.parametrize("version", [None, "2025-06-18"])
async def test_subscribers_hear_of_changes_from_another_process(db, version):
    heard = asyncio.Queue()

    def on_notification(method, params):
        if method.startswith("notifications/resources/"):
            heard.put_nowait((params or {}).get("uri", "list"))

    async def hear(*expected):
        async with asyncio.timeout(30):
            assert {await heard.get() for _ in expected} == set(expected)

    uri = "notes://note/my%20plan"
    async with (
        Client(launch(db)) as other,
        connect(db, version=version, on_notification=on_notification) as listener,
    ):
        await listener.subscribe(uris=[uri, "notes://note/Quiet"], lists=["resources"])
        await call(other, "save_note", title="My Plan", content="one")
        await hear(uri, "list")
        await call(listener, "edit_note", title="My Plan", append="two")
        await hear(uri)
        await call(other, "edit_note", title="My Plan", new_title="Renamed")
        await hear(uri, "list")
    assert heard.empty()


async def test_a_reader_who_fell_behind_the_feed_is_told_of_everything(book):
    watched = {"notes://note/Early"}
    feed = Feed(now())
    assert await news(book, feed, watched) == ([], False)
    await book.save("Early", "")
    async with book.database.writing() as sql:
        await writer.create(sql, [Note(f"n{number}", "") for number in range(1100)])
    assert await news(book, feed, watched) == (["notes://note/Early"], True)
    assert await news(book, feed, watched) == ([], False)
