"""Earlier revisions of a note. Each text is kept as its difference from the next one."""

import msgspec

from quartet_notes.errors import NoteNotFound
from quartet_notes.model.note import Attachment, Note, iso_time
from quartet_notes.results import PastRevision
from quartet_notes.storage import deltas
from quartet_notes.storage.rows import ATTACHMENTS
from quartet_notes.storage.sql import Sql, as_json

LISTED_REVISIONS = 50


async def keep(sql: Sql, old: Note, new_content: str) -> None:
    """Record the stored note `old`, which is about to be replaced."""
    head, tail, middle, copies = deltas.between(old.content, new_content)
    await sql(
        """INSERT INTO history SELECT id, revision, updated, title, tags, attachments, ?, ?, ?, ?
        FROM notes WHERE id = ?""",
        *(head, tail, middle, as_json(copies)),
        old.id,
    )


async def recall(sql: Sql, note: Note, revision: int) -> Note:
    """The note as it was at a revision."""
    if revision == note.revision:
        return note
    if not 1 <= revision < note.revision:
        raise NoteNotFound(
            f'"{note.title}" has no revision {revision}; the latest is {note.revision}.'
        )
    content = note.content
    for head, tail, middle, copies in await sql(
        """SELECT head, tail, middle, copies FROM history
        WHERE note_id = ? AND revision >= ? AND revision < ? ORDER BY revision DESC""",
        note.id,
        revision,
        note.revision,
    ):
        delta = deltas.Delta(head, tail, middle, msgspec.json.decode(copies))
        content = deltas.apply(delta, content)
    [(updated, title, tags, attachments)] = await sql(
        "SELECT updated, title, tags, attachments FROM history WHERE note_id = ? AND revision = ?",
        note.id,
        revision,
    )
    return msgspec.structs.replace(
        note,
        revision=revision,
        updated=updated,
        title=title,
        content=content,
        tags=msgspec.json.decode(tags),
        attachments=ATTACHMENTS.decode(attachments),
    )


async def before(sql: Sql, note: Note) -> list[PastRevision]:
    """The revisions that led up to this one, newest first."""
    rows = await sql(
        """SELECT revision, title, updated FROM history
        WHERE note_id = ? AND revision < ? ORDER BY revision DESC LIMIT ?""",
        note.id,
        note.revision,
        LISTED_REVISIONS,
    )
    return [PastRevision(revision, title, iso_time(updated)) for revision, title, updated in rows]


async def ever_had_attachments(sql: Sql, note: Note) -> bool:
    earlier = "SELECT 1 FROM history WHERE note_id = ? AND attachments != '[]' LIMIT 1"
    return bool(note.attachments or await sql(earlier, note.id))


async def attachments_named(sql: Sql, note: Note, names: list[str]) -> list[Attachment]:
    """What each name last stood for in this note, so that an embed can go and come back."""
    known = {each.name: each for each in note.attachments}
    if not known.keys() >= set(names):
        for (attachments,) in await sql(
            """SELECT attachments FROM history WHERE note_id = ?
            GROUP BY attachments ORDER BY max(revision) DESC""",
            note.id,
        ):
            for each in ATTACHMENTS.decode(attachments):
                known.setdefault(each.name, each)
    return [known[name] for name in names if name in known]


async def current_title(sql: Sql, former: str) -> str | None:
    """The title now of the note that last had this one."""
    rows = await sql(
        """SELECT notes.title FROM history CROSS JOIN notes ON id = note_id
        WHERE history.title = ? COLLATE NOCASE AND trashed = 0
        ORDER BY history.updated DESC LIMIT 1""",
        former,
    )
    return rows[0][0] if rows else None
