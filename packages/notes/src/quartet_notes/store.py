"""Notes to rows and back. Every write passes here, which keeps history and indexes in step."""

import msgspec

from quartet_notes import changes, history, names
from quartet_notes.database import Sql
from quartet_notes.note import Attachment, Note, check_content, now

_ATTACHMENTS = msgspec.json.Decoder(list[Attachment])


async def select(sql: Sql, clauses: str, *values: object) -> list[Note]:
    rows = await sql(
        f"""SELECT title, content, tags, attachments, id, revision, updated, trashed, path
        FROM notes WHERE {clauses}""",
        *values,
    )
    return [
        Note(title, content, msgspec.json.decode(tags), _ATTACHMENTS.decode(attachments), *rest)
        for title, content, tags, attachments, *rest in rows
    ]


async def find(sql: Sql, title: str) -> Note | None:
    found = await select(sql, "trashed = 0 AND key = ?", names.key(title))
    return found[0] if found else None


async def find_in_trash(sql: Sql, title: str) -> Note | None:
    """The most recently deleted note of that title."""
    found = await select(
        sql, "trashed > 0 AND key = ? ORDER BY trashed DESC LIMIT 1", names.key(title)
    )
    return found[0] if found else None


async def create(sql: Sql, note: Note) -> Note:
    check_content(note.content)
    note = msgspec.structs.replace(note, updated=note.updated or now())
    [(note_id,)] = await sql(
        """INSERT INTO notes (key, trashed, path, revision, updated, title, tags, attachments,
        content) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id""",
        *_columns(note),
    )
    note = msgspec.structs.replace(note, id=note_id)
    await _index(sql, note)
    await changes.record(sql, note.title, listed=True)
    return note


async def revise(sql: Sql, old: Note, new: Note) -> Note:
    """Make `new` the next revision of `old`. A change that changes nothing makes none."""
    if new.says_the_same(old):
        return old
    check_content(new.content)
    renamed = new.title != old.title
    folder = old.path[: old.path.rfind("/") + 1]  # a renamed note keeps this, not its file name
    new = msgspec.structs.replace(
        new,
        id=old.id,
        revision=old.revision + 1,
        updated=now(),
        trashed=0,
        path=folder if renamed else old.path,
    )
    await history.keep(sql, old, new.content)
    await sql(
        """UPDATE notes SET (key, trashed, path, revision, updated, title, tags, attachments,
        content) = (?, ?, ?, ?, ?, ?, ?, ?, ?) WHERE id = ?""",
        *_columns(new),
        old.id,
    )
    await _unindex(sql, old)
    await _index(sql, new)
    await changes.record(sql, new.title, listed=renamed)
    if renamed:
        await changes.record(sql, old.title, listed=True)
    return new


async def move_to_trash(sql: Sql, note: Note) -> None:
    # Later than every other deletion, even on a coarse clock or one that was set back.
    await sql(
        "UPDATE notes SET trashed = max(?, (SELECT max(trashed) + 1 FROM notes)) WHERE id = ?",
        now(),
        note.id,
    )
    await _unindex(sql, note)
    await changes.record(sql, note.title, listed=True)


async def take_from_trash(sql: Sql, note: Note) -> Note:
    await sql("UPDATE notes SET trashed = 0 WHERE id = ?", note.id)
    await _index(sql, note)
    await changes.record(sql, note.title, listed=True)
    return msgspec.structs.replace(note, trashed=0)


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _columns(note: Note) -> tuple[object, ...]:
    return (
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


async def _index(sql: Sql, note: Note) -> None:
    await sql(
        """INSERT INTO search (rowid, title, tags, content)
        VALUES (?, searchable(?), searchable(?), searchable(?))""",
        note.id,
        note.title,
        " ".join(note.tags),
        note.content,
    )
    if note.tags:
        keys = as_json([names.tag_key(tag) for tag in note.tags])
        await sql("INSERT INTO tags SELECT ?, value FROM json_each(?)", note.id, keys)


async def _unindex(sql: Sql, note: Note) -> None:
    await sql("DELETE FROM search WHERE rowid = ?", note.id)
    if note.tags:
        await sql("DELETE FROM tags WHERE note_id = ?", note.id)
