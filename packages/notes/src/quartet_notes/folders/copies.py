"""What the notebook remembers of the files that it imported or exported.

This is how a second import tells an edited file from an edited note, and how a second export
tells its own files from everyone else's.
"""

import hashlib
from pathlib import Path
from typing import NamedTuple
from urllib.request import url2pathname

import msgspec

from quartet_notes.markdown.meaning import meaning_of
from quartet_notes.model.note import Note
from quartet_notes.storage.sql import Sql

BATCH = 100  # notes in a transaction: few enough that a running server hardly waits for it


class CopiedFile(NamedTuple):
    folder: str
    path: str
    note_id: int
    revision: int
    """The note's revision when it and the file last agreed."""
    digest: str
    """Of what the file then said."""
    written: str | None = None
    """The SHA-256 of the file's bytes, if an export wrote them."""


def digest(note: Note) -> str:
    attachments = [(each.name, each.id) for each in note.attachments]
    tags = meaning_of(note.content).all_tags(note.tags)
    said = msgspec.json.encode((note.title, note.content, tags, attachments))
    return hashlib.sha256(said).hexdigest()


def folder_key(root: Path) -> str:
    return root.as_uri()  # unlike a path, a URI is always valid text


async def select(sql: Sql, clauses: str, *values: object) -> list[CopiedFile]:
    rows = await sql(f"SELECT {', '.join(CopiedFile._fields)} FROM files WHERE {clauses}", *values)
    return [CopiedFile(*row) for row in rows]


async def inside(sql: Sql, root: Path) -> dict[str, CopiedFile]:
    """The latest record of each file, made from this folder or from one above or below it."""
    found = {}
    for file in await select(sql, "true ORDER BY rowid"):
        path = Path(url2pathname(file.folder.removeprefix("file:")), file.path)
        if path.is_relative_to(root):
            found[path.relative_to(root).as_posix()] = file
    return found


async def remember(sql: Sql, file: CopiedFile) -> None:
    await sql(
        """INSERT OR REPLACE INTO files SELECT ?1, ?2, ?3, ?4, ?5, ?6
        WHERE EXISTS (SELECT 1 FROM notes WHERE id = ?3)""",
        *file,
    )


async def forget(sql: Sql, file: CopiedFile) -> None:
    await sql("DELETE FROM files WHERE folder = ? AND path = ?", file.folder, file.path)
