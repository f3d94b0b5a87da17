"""A notebook of made-up 1 KB notes, and a use of each thing that the notes server offers."""

import asyncio
import contextlib
import hashlib
import itertools
import random
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bench.driver import installed
from bench.workloads import Operation, Workload, prompt, resource, tool
from quartet_notes.language.words import STOP_WORDS
from quartet_notes.model.names import attachment_uri, note_uri
from quartet_notes.model.note import Attachment, Note
from quartet_notes.storage import schema, writer
from quartet_notes.storage.database import Database

# Words follow Zipf's law, as in real prose: the stop words lead, then 30,000 made-up ones.
_SYLLABLES = [first + second for first in "bdfgklmnprtvz" for second in "aiou"]
WORDS = random.Random(0).sample(list(map("".join, itertools.product(_SYLLABLES, repeat=3))), 30_000)
_VOCABULARY = sorted(STOP_WORDS) + WORDS
_WEIGHTS = list(itertools.accumulate(1 / rank for rank in range(1, len(_VOCABULARY) + 1)))
PICTURE = b"\x89PNG\r\n\x1a\n" + random.Random(0).randbytes(100_000)


def title(number: int) -> str:
    return f"{WORDS[number * 7 % len(WORDS)].title()} {number}"


def text(number: int) -> str:
    words = random.Random(number).choices(_VOCABULARY, cum_weights=_WEIGHTS, k=216)
    sentences = (" ".join(words[start : start + 12]) for start in range(0, len(words), 12))
    return " ".join(f"{sentence.capitalize()}." for sentence in sentences)[:1024]


def keywords(number: int, count: int) -> list[str]:
    """Words drawn from a note as often as it uses them, so common words come up most."""
    words = text(number).lower().replace(".", "").split()[:-1]
    return random.Random(number).sample([w for w in words if w not in STOP_WORDS], count)


def question(number: int) -> str:
    return "what did I write about {} and the {} {}?".format(*keywords(number, 3))


async def fill(db: Path, count: int) -> None:
    """Make the notebook, with one picture in its first note."""
    digest = hashlib.sha256(PICTURE).hexdigest()
    picture = Attachment("photo.png", digest, "image/png", len(PICTURE), "photo.png")
    notes = [Note(title(number), text(number), [f"tag{number % 20}"]) for number in range(count)]
    database = Database(db, schema.NOTEBOOK_ID)
    async with database.writing() as sql:
        await sql("INSERT INTO media VALUES (?, ?, ?)", digest, picture.mime_type, PICTURE)
        await writer.create(sql, [Note("Photo", "![[photo.png]]", attachments=[picture]), *notes])
    await database.close()


def write_folder(folder: Path, count: int) -> None:
    """The same notes as files, in twenty subfolders."""
    for number in range(count):
        file = folder / f"Topic {number % 20}" / f"{title(number)}.md"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(f"---\ntags: [tag{number % 20}]\n---\n{text(number)}".encode())
    (folder / "Photo.md").write_bytes(b"![[photo.png]]")
    (folder / "photo.png").write_bytes(PICTURE)


def prepare(scratch: Path, count: int, in_folder: bool) -> tuple[list[str], str]:
    """The command that serves the notes, and the picture's URI."""
    command = [installed("quartet-notes"), "--db", str(scratch / "notes.db")]
    if in_folder:
        write_folder(scratch / "vault", count)
        return [*command, "--folder", str(scratch / "vault")], attachment_uri("photo.png")
    with ThreadPoolExecutor() as thread:  # the caller may be running an event loop already
        thread.submit(asyncio.run, fill(scratch / "notes.db", count)).result()
    return command, attachment_uri(hashlib.sha256(PICTURE).hexdigest())


@contextlib.contextmanager
def workload(scale: int, in_folder: bool = False) -> Iterator[Workload]:
    count = 1000 * scale
    texts = [text(-number) for number in range(1, 102)]
    questions = [question(number) for number in range(200)]

    # Deleting and restoring have the first hundred notes, so that no other call misses its own.
    def kept(n: int) -> str:
        return title(100 + n * 37 % (count - 100))

    def save(n: int) -> dict[str, object]:
        return {"title": f"New {n % 500}", "content": texts[n % 101], "overwrite": True}

    def rename(n: int) -> dict[str, object]:
        old, new = ("New 1", "Renamed") if n % 2 else ("Renamed", "New 1")
        return {"title": old, "new_title": new}

    def complete(n: int) -> dict[str, object]:
        return {
            "ref": {"type": "ref/resource", "uri": "notes://note/{title}"},
            "argument": {"name": "title", "value": kept(n)[:3]},
        }

    with tempfile.TemporaryDirectory() as folder:
        command, photo = prepare(Path(folder), count, in_folder)
        yield Workload(
            command=command,
            size=f"{count:,} notes of 1 KB",
            operations=[
                tool("read_note", lambda n: {"title": kept(n)}),
                tool("read_note", lambda n: {"title": "Photo"}, "read_note, with an image"),
                tool("save_note", save),
                tool("search_notes", lambda n: {"query": questions[n % 200]}),
                tool("list_notes", lambda n: {}),
                tool("list_notes", lambda n: {"tag": f"tag{n % 20}"}, "list_notes, by tag"),
                tool("list_notes", lambda n: {"links_to": kept(n)}, "list_notes, by link"),
                tool("list_notes", lambda n: {"contains": f"Line {n}"}, "list_notes, by text"),
                tool("notes_overview", lambda n: {}),
                tool(
                    "edit_note",
                    lambda n: {"title": kept(n), "append": f"Line {n}: [[{kept(n + 1)}]]"},
                ),
                # In turn with restore_note, or else it finds the note already in the trash.
                tool("delete_note", lambda n: {"title": title(n % 100)}),
                tool("restore_note", lambda n: {"title": title(n % 100), "revision": 1}),
                tool("empty_trash", lambda n: {"title": "Photo"}, "empty_trash, nothing to do"),
                resource("note resource", lambda n: note_uri(kept(n))),
                resource("attachment resource", lambda n: photo),
                Operation("resources/list", "resources/list", lambda n: {}),
                Operation("title completion", "completion/complete", complete),
                prompt("summarize_notes", lambda n: {"topic": questions[n % 200]}),
            ],
            troubles=[
                tool("read_note", lambda n: {"title": kept(n) + "x"}, "a mistyped title"),
                tool("save_note", lambda n: {"title": kept(n), "content": "x"}, "a taken title"),
                tool("search_notes", lambda n: {"query": f"x{WORDS[n % 999]}"}, "a typo"),
                tool("edit_note", rename, "a rename, there and back"),
                tool("empty_trash", lambda n: {}, "a question"),
            ],
        )
