"""Importing a folder: which note each file is, and what to do when both have changed."""

import itertools
import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from quartet_notes import limits
from quartet_notes.errors import NoteError
from quartet_notes.folders import copies
from quartet_notes.folders.copies import CopiedFile
from quartet_notes.folders.progress import Report
from quartet_notes.folders.source import Folder
from quartet_notes.markdown.meaning import meaning_of
from quartet_notes.model import names
from quartet_notes.model.note import Note
from quartet_notes.storage import rows, writer
from quartet_notes.storage.database import Database
from quartet_notes.storage.sql import Sql

_BATCH_BYTES = 5_000_000
_UNTOUCHED = "id = ? AND revision = ? AND trashed = 0"  # a note, still as its file left it


class Importer:
    def __init__(self, database: Database, directory: Path, report: Report) -> None:
        self._database = database
        self._report = report
        self._folder = Folder(directory, report)
        self._key = copies.folder_key(self._folder.root)
        self._known: dict[str, CopiedFile] = {}
        self._claimed: set[int] = set()  # notes that a file in this folder stands for
        self._gone: dict[str, CopiedFile] = {}  # files that are no longer here, by their text
        self._file_names = Counter(names.key(Path(path).stem) for path in self._folder.notes)
        # Many files can share one title. Each goes on from where the last one stopped, and can
        # still be one of the notes that were passed on the way, which are kept by their text.
        self._untried_titles: dict[tuple[str, str], Iterator[str]] = {}
        self._passed: dict[tuple[str, int], list[int]] = defaultdict(list)

    async def run(self) -> None:
        async with self._database.reading() as sql:
            self._known = await copies.inside(sql, self._folder.root)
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
                for note in await rows.select(sql, _UNTOUCHED, file.note_id, file.revision):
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
                if last and (last.folder, last.digest) == (self._key, copies.digest(file)):
                    self._report.count("unchanged")
                else:
                    batch.append(file)
                    size += len(file.content) + sum(each.size for each in file.attachments)
            if len(batch) == copies.BATCH or size > _BATCH_BYTES:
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
        digest = copies.digest(file)
        last = self._known.get(file.path) or self._gone.pop(file.content, None)
        if last and last.digest == digest:
            note_id, revision, outcome = last.note_id, last.revision, "unchanged"
        else:
            note, outcome = await self._update(sql, file, last) or await self._add(sql, file)
            note_id, revision = note.id, note.revision
        await copies.remember(sql, CopiedFile(self._key, file.path, note_id, revision, digest))
        self._claimed.add(note_id)
        return outcome

    async def _update(
        self, sql: Sql, file: Note, last: CopiedFile | None
    ) -> tuple[Note, str] | None:
        """Give the file's note its new text, unless the note has changed too."""
        if last is None:
            return None
        for old in await rows.select(sql, _UNTOUCHED, last.note_id, last.revision):
            is_free = self._may_have_bare_title(file) and not await rows.with_title(sql, file.title)
            title = file.title if is_free else old.title
            # An image may lie outside this folder, and have come with an import of its parent.
            held = {each.name: each for each in old.attachments + file.attachments}
            embedded = meaning_of(file.content).embedded_names()
            kept = [held[name] for name in embedded if name in held]
            new = await writer.revise(sql, old, replace(file, title=title, attachments=kept))
            return new, "unchanged" if new is old else "updated"
        for note in await rows.select(sql, "id = ? AND trashed = 0", last.note_id):
            if copies.digest(note) == copies.digest(file):  # both have changed, in the same way
                return note, "unchanged"
        self._report.remark(file.path, "both it and its note have changed; both texts are kept.")
        return None

    async def _add(self, sql: Sql, file: Note) -> tuple[Note, str]:
        titles = self._titles_for(file)
        while holder := await rows.with_title(sql, title := next(titles)):
            if holder.id in self._claimed:
                continue
            if _holds(holder, file):
                return holder, "unchanged"
            self._passed[file.title, hash(holder.content)].append(holder.id)
        for note_id in set(self._passed.get((file.title, hash(file.content)), [])) - self._claimed:
            if (holder := await rows.with_id(sql, note_id)) and _holds(holder, file):
                return holder, "unchanged"
        if title != file.title:
            self._report.remark(file.path, f'its title is shared, so it is "{title}".')
        [created] = await writer.create(sql, [replace(file, title=title)])
        return created, "new"

    def _titles_for(self, file: Note) -> Iterator[str]:
        key = posixpath.dirname(file.path), file.title
        untried = self._untried_titles.setdefault(key, _titles_with_folder(*key))
        return itertools.chain([file.title] if self._may_have_bare_title(file) else [], untried)

    def _may_have_bare_title(self, file: Note) -> bool:
        """Of Work/Plan.md and Home/Plan.md, neither is the Plan."""
        return "/" not in file.path or self._file_names[names.key(file.title)] < 2


def _holds(note: Note, file: Note) -> bool:
    return (
        note.content == file.content
        and set(file.tags) <= set(note.tags)
        and {each.id for each in file.attachments} <= {each.id for each in note.attachments}
    )


def _titles_with_folder(folder: str, title: str) -> Iterator[str]:
    """Work/Plan, then Work/Plan (2) and so on."""
    placed = " ".join(f"{folder}/{title}".lstrip("/").split())
    placed = placed[-(limits.TITLE_CHARACTERS - 10) :].lstrip()
    yield placed
    for number in itertools.count(2):
        yield f"{placed} ({number})"
