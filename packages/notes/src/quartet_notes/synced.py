"""What the notebook remembers of the files that it imported or exported.

This is how a second import tells an edited file from an edited note, and how a second export
tells its own files from everyone else's.
"""

import hashlib
from pathlib import Path
from typing import NamedTuple

import msgspec

from quartet_notes.database import Sql
from quartet_notes.note import Note

BATCH = 100  # notes in a transaction: few enough that a running server hardly waits for it


class SyncedFile(NamedTuple):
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
    said = msgspec.json.encode((note.title, note.content, note.tags, attachments))
    return hashlib.sha256(said).hexdigest()


def folder_key(root: Path) -> str:
    return root.as_uri()  # unlike a path, a URI is always valid text


async def select(sql: Sql, clauses: str, *values: object) -> list[SyncedFile]:
    rows = await sql(f"SELECT {', '.join(SyncedFile._fields)} FROM files WHERE {clauses}", *values)
    return [SyncedFile(*row) for row in rows]


async def remember(sql: Sql, file: SyncedFile) -> None:
    await sql(
        """INSERT OR REPLACE INTO files SELECT ?1, ?2, ?3, ?4, ?5, ?6
        WHERE EXISTS (SELECT 1 FROM notes WHERE id = ?3)""",
        *file,
    )


async def forget(sql: Sql, file: SyncedFile) -> None:
    await sql("DELETE FROM files WHERE folder = ? AND path = ?", file.folder, file.path)
