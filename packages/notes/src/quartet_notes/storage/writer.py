"""Changing notes' rows. Every write passes here, which keeps history, index and feed in step."""

from msgspec.structs import replace

from quartet_notes.model import names
from quartet_notes.model.note import Note, now
from quartet_notes.storage import feed, index, revisions
from quartet_notes.storage.sql import Sql, as_json

_COLUMNS = "id, key, trashed, path, revision, updated, title, tags, attachments, content"


async def create(sql: Sql, notes: list[Note]) -> list[Note]:
    # An id is never used twice, so that a question about one note cannot destroy another.
    [(last_id,)] = await sql("SELECT coalesce(max(seq), 0) FROM sqlite_sequence")
    notes = [
        replace(note, id=note_id, updated=note.updated or now())
        for note_id, note in enumerate(notes, start=last_id + 1)
    ]
    await sql.many(
        f"INSERT INTO notes ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [_values(note) for note in notes],
    )
    await index.add(sql, notes)
    await feed.record(sql, [note.title for note in notes], listed=True)
    return notes


async def revise(sql: Sql, old: Note, new: Note, when: int = 0) -> Note:
    """Make `new` the next revision of `old`. A change that changes nothing makes none."""
    if new.says_the_same(old):
        return old
    new = replace(new, id=old.id, revision=old.revision + 1, updated=when or now(), trashed=0)
    await revisions.keep(sql, old, new.content)
    await sql(
        f"UPDATE notes SET ({_COLUMNS}) = (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) WHERE id = ?1",
        *_values(new),
    )
    await index.update(sql, old, new)
    await feed.record(sql, list({old.title, new.title}), listed=new.title != old.title)
    return new


async def move_to_trash(sql: Sql, note: Note) -> None:
    # Later than every other deletion, even on a coarse clock or one that was set back.
    await sql(
        "UPDATE notes SET trashed = max(?, (SELECT max(trashed) + 1 FROM notes)) WHERE id = ?",
        now(),
        note.id,
    )
    await index.hide(sql, note)
    await feed.record(sql, [note.title], listed=True)


async def take_from_trash(sql: Sql, note: Note) -> Note:
    note = replace(note, trashed=0)
    await sql("UPDATE notes SET trashed = 0 WHERE id = ?", note.id)
    await index.add(sql, [note])
    await feed.record(sql, [note.title], listed=True)
    return note


def _values(note: Note) -> tuple[object, ...]:
    return (
        note.id,
        names.key(note.title),
        note.trashed,
        note.path,
        note.revision,
        note.updated,
        note.title,
        as_json(note.tags),
        as_json(note.attachments),
        note.content,
    )
