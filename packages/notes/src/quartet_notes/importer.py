"""Importing a folder: which note each file is, and what to do when both have changed."""

import itertools
import posixpath
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from quartet_notes import earlier, embeds, limits, store, synced
from quartet_notes.database import Database, Sql
from quartet_notes.errors import NoteError
from quartet_notes.folder import Folder
from quartet_notes.note import Note
from quartet_notes.report import Report
from quartet_notes.synced import SyncedFile

_BATCH_BYTES = 5_000_000
_UNTOUCHED = "id = ? AND revision = ? AND trashed = 0"  # a note, still as its file left it


class Importer:
    def __init__(self, database: Database, directory: Path, report: Report) -> None:
        self._database = database
        self._report = report
        self._folder = Folder(directory, report)
        self._key = synced.folder_key(self._folder.root)
        self._known: dict[str, SyncedFile] = {}
        self._claimed: set[int] = set()  # notes that a file in this folder stands for
        self._gone: dict[str, SyncedFile] = {}  # files that are no longer here, by their text

    async def run(self) -> None:
        self._known = await earlier.known_files(self._database, self._folder)
        paths = self._folder.notes
        self._claimed = {self._known[path].note_id for path in paths if path in self._known}
        await self._find_gone(self._known.keys() - paths)
        for batch in self._changed_files():
            async with self._database.writing() as sql:
                for file in batch:
                    try:
                        await self._store_media(sql, file)
                    except (OSError, NoteError) as error:
                        self._report.fail(file.path, error)
                    else:
                        self._report.count(await self._store(sql, file))

    async def _find_gone(self, paths: set[str]) -> None:
        """A new file with the text of one of these is that file, renamed."""
        async with self._database.reading() as sql:
            for file in (self._known[path] for path in sorted(paths)):
                for note in await store.select(sql, _UNTOUCHED, file.note_id, file.revision):
                    if note.content.strip():
                        self._gone[note.content] = file

    def _changed_files(self) -> Iterator[list[Note]]:
        """Files are read between transactions, which gives other processes their turn."""
        batch: list[Note] = []
        size = 0
        for done, path in enumerate(self._folder.notes, start=1):
            try:
                file = self._folder.read_note(path)
            except (OSError, UnicodeError, NoteError) as error:
                self._report.fail(path, error)
            else:
                last = self._known.get(path)
                if last and (last.folder, last.digest) == (self._key, synced.digest(file)):
                    self._report.count("unchanged")
                else:
                    batch.append(file)
                    size += len(file.content) + sum(each.size for each in file.attachments)
            if len(batch) == synced.BATCH or size > _BATCH_BYTES:
                yield batch
                batch, size = [], 0
            self._report.progress(done, len(self._folder.notes))
        if batch:
            yield batch

    async def _store_media(self, sql: Sql, file: Note) -> None:
        for each in file.attachments:
            if not await sql("SELECT 1 FROM media WHERE id = ?", each.id):
                data = self._folder.read_media(each)
                await sql("INSERT INTO media VALUES (?, ?, ?)", each.id, each.mime_type, data)

    async def _store(self, sql: Sql, file: Note) -> str:
        digest = synced.digest(file)
        last = self._known.get(file.path) or await self._moved_from(sql, file)
        if last and last.digest == digest:
            note_id, revision, outcome = last.note_id, last.revision, "unchanged"
        else:
            note, outcome = await self._update(sql, file, last) or await self._add(sql, file)
            note_id, revision = note.id, note.revision
        await synced.remember(sql, SyncedFile(self._key, file.path, note_id, revision, digest))
        self._claimed.add(note_id)
        return outcome

    async def _moved_from(self, sql: Sql, file: Note) -> SyncedFile | None:
        """What we knew of this file before it, or its whole folder, was moved or renamed."""
        twins = await synced.select(sql, "digest = ?", synced.digest(file))
        if file.content in self._gone:
            twins.append(self._gone[file.content])
        return next((twin for twin in twins if twin.note_id not in self._claimed), None)

    async def _update(
        self, sql: Sql, file: Note, last: SyncedFile | None
    ) -> tuple[Note, str] | None:
        """Give the file's note its new text, unless the note has changed too."""
        if last is None:
            return None
        for old in await store.select(sql, _UNTOUCHED, last.note_id, last.revision):
            title = old.title if await store.find(sql, file.title) else file.title
            # An image may lie outside this folder, and have come with an import of its parent.
            held = {each.name: each for each in old.attachments + file.attachments}
            kept = [held[name] for name in embeds.embedded_names(file.content) if name in held]
            new = await store.revise(sql, old, replace(file, title=title, attachments=kept))
            return new, "unchanged" if new is old else "updated"
        for note in await store.select(sql, "id = ? AND trashed = 0", last.note_id):
            if synced.digest(note) == synced.digest(file):  # both have changed, in the same way
                return note, "unchanged"
        self._report.remark(file.path, "both it and its note have changed; both texts are kept.")
        return None

    async def _add(self, sql: Sql, file: Note) -> tuple[Note, str]:
        titles = _titles_for(file)
        while holder := await store.find(sql, title := next(titles)):
            if holder.id not in self._claimed and _holds(holder, file):
                return holder, "unchanged"
        if title != file.title:
            self._report.remark(file.path, f'its title is taken, so it is "{title}".')
        return await store.create(sql, replace(file, title=title)), "new"


def _holds(note: Note, file: Note) -> bool:
    return (
        note.content == file.content
        and set(file.tags) <= set(note.tags)
        and {each.id for each in file.attachments} <= {each.id for each in note.attachments}
    )


def _titles_for(file: Note) -> Iterator[str]:
    """Plan, then Work/Plan, then Work/Plan (2) and so on."""
    yield file.title
    placed = " ".join(f"{posixpath.dirname(file.path)}/{file.title}".lstrip("/").split())
    placed = placed[-(limits.TITLE_CHARACTERS - 10) :].lstrip()
    yield placed
    for number in itertools.count(2):
        yield f"{placed} ({number})"
