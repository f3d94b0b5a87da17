"""Notes from their rows."""

import msgspec

from quartet_notes.model import names
from quartet_notes.model.note import Attachment, Note
from quartet_notes.storage.sql import Sql

ATTACHMENTS = msgspec.json.Decoder(list[Attachment])


async def select(sql: Sql, clauses: str, *values: object) -> list[Note]:
    found = await sql(
        f"""SELECT title, content, tags, attachments, id, revision, updated, trashed, path
        FROM notes WHERE {clauses}""",
        *values,
    )
    return [
        Note(title, content, msgspec.json.decode(tags), ATTACHMENTS.decode(attachments), *rest)
        for title, content, tags, attachments, *rest in found
    ]


async def with_id(sql: Sql, note_id: int) -> Note | None:
    return next(iter(await select(sql, "id = ?", note_id)), None)


async def with_title(sql: Sql, title: str) -> Note | None:
    """The note outside the trash that has this title, in any case."""
    found = await select(sql, "trashed = 0 AND key = ?", names.key(title))
    return min(found, key=lambda note: note.title != title, default=None)
