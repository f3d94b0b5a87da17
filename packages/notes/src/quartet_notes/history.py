"""Earlier revisions of a note.

A revision's text is stored as what differs from the next one: keep `head` characters of that,
put `middle`, then keep its last `tail` characters. So a diary of a thousand appends takes the
room of one diary, not of a thousand.
"""

import bisect
from collections.abc import Callable

import msgspec

from quartet_notes.database import Sql
from quartet_notes.errors import NoteNotFound
from quartet_notes.note import Attachment, Note, iso_time
from quartet_notes.results import PastRevision

LISTED_REVISIONS = 50


async def keep(sql: Sql, old: Note, new_content: str) -> None:
    """Record the stored note `old`, which is about to be replaced."""
    await sql(
        """INSERT INTO history SELECT id, revision, updated, title, tags, attachments, ?, ?, ?
        FROM notes WHERE id = ?""",
        *_difference(old.content, new_content),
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
    for head, tail, middle in await sql(
        """SELECT head, tail, middle FROM history
        WHERE note_id = ? AND revision >= ? AND revision < ? ORDER BY revision DESC""",
        note.id,
        revision,
        note.revision,
    ):
        content = content[:head] + middle + content[len(content) - tail :]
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
        attachments=msgspec.json.decode(attachments, type=list[Attachment]),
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


async def attachments_named(sql: Sql, note: Note, names: list[str]) -> list[Attachment]:
    """What each name last stood for in this note, so that an embed can go and come back."""
    known = {each.name: each for each in note.attachments}
    if not known.keys() >= set(names):
        for (attachments,) in await sql(
            """SELECT attachments FROM history WHERE note_id = ?
            GROUP BY attachments ORDER BY max(revision) DESC""",
            note.id,
        ):
            for each in msgspec.json.decode(attachments, type=list[Attachment]):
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


def _difference(old: str, new: str) -> tuple[int, int, str]:
    shorter = min(len(old), len(new))
    head = _longest(shorter, lambda n: new.startswith(old[:n]))
    tail = _longest(shorter - head, lambda n: new.endswith(old[len(old) - n :]))
    return head, tail, old[head : len(old) - tail]


def _longest(most: int, is_shared: Callable[[int], bool]) -> int:
    # Twenty comparisons of slices beat a Python loop over a million characters.
    return bisect.bisect_left(range(1, most + 1), True, key=lambda n: not is_shared(n))
