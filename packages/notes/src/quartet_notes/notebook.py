"""The notebook's rules: what saving, reading, editing, deleting and restoring each mean."""

from pathlib import Path

import platformdirs
from msgspec.structs import replace

from quartet_notes import embeds, history, limits, names, snippets, store, words
from quartet_notes.changes import Feed
from quartet_notes.database import Database, Sql
from quartet_notes.errors import NoteError, NoteNotFound
from quartet_notes.finding import Finder, close_titles
from quartet_notes.note import Note
from quartet_notes.results import Outcome, PastRevision, Receipt
from quartet_notes.trash import Trash


class Notebook:
    def __init__(self, path: Path | None = None) -> None:
        self.database = Database(
            path or platformdirs.user_data_path("quartet", appauthor=False) / "notes.db",
            functions={"searchable": words.searchable, "excerpt": snippets.excerpt},
        )
        self.finder = Finder(self.database)
        self.trash = Trash(self.database)

    async def save(
        self, title: str, content: str, tags: list[str] | None = None, overwrite: bool = False
    ) -> Receipt:
        title, given = names.clean_title(title), names.clean_tags(tags or [])
        async with self.database.writing() as sql:
            old = await store.find(sql, title)
            if old is None:
                return _receipt(await store.create(sql, Note(title, content, given)), "created")
            if content != old.content and not overwrite:
                raise NoteError(
                    f'A note titled "{old.title}" already exists, with different text. Add to it '
                    "with edit_note, choose another title, or set overwrite to replace it."
                )
            if tags is None or not overwrite:  # only overwriting can take a tag away
                given = names.clean_tags(old.tags + given)
            return await _revise(sql, old, replace(old, content=content, tags=given))

    async def read(self, title: str, revision: int | None = None) -> Note:
        async with self.database.reading() as sql:
            note = await _require(sql, title)
            return note if revision is None else await history.recall(sql, note, revision)

    async def read_all(self, titles: list[str]) -> list[Note]:
        """Those of the notes that still exist."""
        keys = store.as_json([names.key(title) for title in titles])
        async with self.database.reading() as sql:
            return await store.select(
                sql, "trashed = 0 AND key IN (SELECT value FROM json_each(?))", keys
            )

    async def revisions_before(self, note: Note) -> list[PastRevision]:
        async with self.database.reading() as sql:
            return await history.before(sql, note)

    async def edit(
        self,
        title: str,
        *,
        append: str | None = None,
        old_text: str | None = None,
        new_text: str | None = None,
        new_title: str | None = None,
        tags: list[str] | None = None,
        expected_revision: int | None = None,
    ) -> Receipt:
        """Make all of the changes, as one revision, or none."""
        if new_text and not old_text:
            raise NoteError("new_text needs old_text, the passage that it replaces.")
        if old_text and new_text is None:
            raise NoteError("old_text needs new_text. To remove the passage, give an empty one.")
        if not (append or old_text or new_title) and tags is None:
            raise NoteError("Nothing to change. Give append, old_text, new_title or tags.")
        async with self.database.writing() as sql:
            new = old = await _require(sql, title)
            if expected_revision not in (None, old.revision):
                raise NoteError(
                    f'"{old.title}" is at revision {old.revision}, not {expected_revision}. '
                    "Read it again before you edit it."
                )
            if old_text:
                new = replace(new, content=_replace_once(new.content, old_text, new_text or ""))
            if append:
                on_new_line = new.content[-1:] in ("", "\n") or append.startswith("\n")
                new = replace(new, content=new.content + ("" if on_new_line else "\n") + append)
            if tags is not None:
                new = replace(new, tags=names.clean_tags(tags))
            if new_title:
                new = replace(new, title=names.clean_title(new_title))
                if await _title_is_taken(sql, new):
                    raise NoteError(f'Another note is already titled "{new.title}".')
            return await _revise(sql, old, new)

    async def delete(self, title: str) -> Receipt:
        async with self.database.writing() as sql:
            if note := await store.find(sql, title):
                await store.move_to_trash(sql, note)
            elif not (note := await store.find_in_trash(sql, title)):
                raise await _not_found(sql, title)
            return _receipt(note, "trashed")

    async def restore(self, title: str, revision: int | None = None) -> Receipt:
        """Bring a note back from the trash, or to a revision: by default the one before."""
        async with self.database.writing() as sql:
            note, trashed = await store.find(sql, title), await store.find_in_trash(sql, title)
            if note is None:
                if trashed is None:
                    raise await _not_found(sql, title)
                note = await store.take_from_trash(sql, trashed)
            elif revision is None:
                revision = _revision_to_undo(note, trashed)
            if revision is not None:
                earlier = await history.recall(sql, note, revision)
                if await _title_is_taken(sql, earlier):
                    earlier = replace(earlier, title=note.title)
                note = await store.revise(sql, note, earlier)
            return _receipt(note, "restored")

    async def media(self, media_id: str) -> tuple[bytes, str]:
        """An attachment's bytes and MIME type."""
        most = limits.ATTACHMENT_RESOURCE_BYTES
        async with self.database.reading() as sql:
            rows = await sql(
                "SELECT iif(length(data) <= ?, data, NULL), mime_type FROM media WHERE id = ?",
                most,
                media_id,
            )
        if not rows:
            raise NoteNotFound("There is no such attachment.")
        data, mime_type = rows[0]
        if data is None:
            raise NoteError(
                f"The attachment is over {most:,} bytes, too large to send. "
                "`quartet-notes export DIR` writes it to a file."
            )
        return data, mime_type

    def changes_since(self, microseconds: int) -> Feed:
        return Feed(self.database, microseconds)

    async def aclose(self) -> None:
        await self.database.close()


def _receipt(note: Note, outcome: Outcome) -> Receipt:
    return Receipt(note.title, note.revision, outcome)


async def _revise(sql: Sql, old: Note, new: Note) -> Receipt:
    if new.content != old.content:
        embedded = embeds.embedded_names(new.content)
        new = replace(new, attachments=await history.attachments_named(sql, old, embedded))
    note = await store.revise(sql, old, new)
    return _receipt(note, "unchanged" if note is old else "updated")


async def _title_is_taken(sql: Sql, note: Note) -> bool:
    holder = await store.find(sql, note.title)
    return holder is not None and holder.id != note.id


async def _require(sql: Sql, title: str) -> Note:
    if note := await store.find(sql, title):
        return note
    raise await _not_found(sql, title)


async def _not_found(sql: Sql, title: str) -> NoteNotFound:
    if trashed := await store.find_in_trash(sql, title):
        return NoteNotFound(f'"{trashed.title}" is in the trash. restore_note brings it back.')
    if renamed := await history.current_title(sql, title):
        return NoteNotFound(f'"{title}" was renamed to "{renamed}".')
    close = ", ".join(f'"{each}"' for each in await close_titles(sql, title))
    advice = f"Close matches: {close}." if close else "Try search_notes or list_notes."
    return NoteNotFound(f'No note is titled "{title[: limits.TITLE_CHARACTERS]}". {advice}')


def _revision_to_undo(note: Note, trashed: Note | None) -> int:
    if trashed:
        raise NoteError(
            f'"{note.title}" is both in the notebook and in the trash. To get the deleted one '
            "back, first rename the other with edit_note. To undo a change, give a revision."
        )
    if note.revision == 1:
        raise NoteError(f'"{note.title}" is not in the trash and has no earlier revision.')
    return note.revision - 1


def _replace_once(content: str, old_text: str, new_text: str) -> str:
    start = content.find(old_text)
    if start < 0:
        raise NoteError("old_text is not in the note. Read the note and copy the passage exactly.")
    if content.find(old_text, start + 1) >= 0:
        raise NoteError("old_text is in the note more than once. Include more of the passage.")
    return content[:start] + new_text + content[start + len(old_text) :]
