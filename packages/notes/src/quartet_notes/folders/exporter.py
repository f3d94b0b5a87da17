"""Exporting the notebook to a folder, without harm to any file that someone else wrote."""

import hashlib
import os
import posixpath
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from quartet_notes.errors import NoteError, StorageError
from quartet_notes.folders import copies, filenames
from quartet_notes.folders.copies import CopiedFile
from quartet_notes.folders.progress import Report
from quartet_notes.markdown import document
from quartet_notes.model import names
from quartet_notes.model.note import Attachment, Note
from quartet_notes.storage import rows
from quartet_notes.storage.database import Database


class Exporter:
    def __init__(self, database: Database, directory: Path, report: Report) -> None:
        try:
            directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise NoteError(f"{directory} cannot be made a folder: {error.strerror}.") from None
        self._database = database
        self._report = report
        self._root = directory.resolve()
        self._key = copies.folder_key(self._root)
        self._known: dict[int, list[CopiedFile]] = defaultdict(list)
        # Whose each path is, by names.key: macOS and Windows take Plan.md for plan.md.
        self._owners: dict[str, int | str] = {}
        self._spellings: dict[str, str] = {}
        self._to_remember: list[CopiedFile] = []
        self._to_forget: list[CopiedFile] = []
        self._can_remember = True

    async def run(self) -> None:
        async with self._database.reading() as sql:
            live = await sql("SELECT id FROM notes WHERE trashed = 0 ORDER BY id")
            deleted = await sql("SELECT id FROM notes WHERE trashed > 0")
            for file in await copies.select(sql, "folder = ?", self._key):
                self._known[file.note_id].append(file)
                self._spellings[names.key(file.path)] = file.path
        for (note_id,) in deleted:
            self._remove_stale(note_id)
        for start in range(0, len(live), copies.BATCH):
            batch = live[start : start + copies.BATCH]
            async with self._database.reading() as sql:
                notes = await rows.select(
                    sql, "+trashed = 0 AND id BETWEEN ? AND ?", *batch[0], *batch[-1]
                )
            for note in notes:
                try:
                    self._report.count(await self._export(note))
                except OSError as error:
                    self._report.fail(note.title, error)
            await self._record()
            self._report.progress(start + len(batch), len(live))
        await self._record()

    async def _export(self, note: Note) -> str:
        if self._is_where_it_came_from(note):
            return "unchanged"
        locations = {each.name: await self._export_media(each) for each in note.attachments}
        data = document.render(document.Document(note.title, note.tags, note.content, locations))
        digest = hashlib.sha256(data).hexdigest()
        ours = {file.path: file.written for file in self._known[note.id] if file.written}
        folder, name = posixpath.split(note.location)
        paths = self._free_paths(note.id, folder, name, ".md")
        path, found = next((p, f) for p, f in paths if f in (None, digest, ours.get(p)))
        self._owners[names.key(path)] = note.id
        if found != digest:
            self._write(path, data)
            os.utime(self._root / path, ns=(note.updated * 1000,) * 2)
        self._remove_stale(note.id, keep=path)
        self._to_remember.append(
            CopiedFile(self._key, path, note.id, note.revision, copies.digest(note), digest)
        )
        return "unchanged" if found == digest else "written"

    def _is_where_it_came_from(self, note: Note) -> bool:
        """Whether it was imported from a file here, and the two still have the same text."""
        for file in self._known[note.id]:
            if not file.written and file.revision == note.revision:
                try:
                    text, _ = document.decode((self._root / file.path).read_bytes())
                except (OSError, NoteError):
                    continue
                if document.parse(text).content == note.content:
                    return all((self._root / each.path).exists() for each in note.attachments)
        return False

    async def _export_media(self, attachment: Attachment) -> str:
        """Put it where it was, so that the note's links still work, or else beside that."""
        folder, name = posixpath.split(attachment.path)
        paths = self._free_paths(attachment.id, folder, *posixpath.splitext(name))
        path, found = next((p, f) for p, f in paths if f in (None, attachment.id))
        if found is None:
            async with self._database.reading() as sql:
                [(data,)] = await sql("SELECT data FROM media WHERE id = ?", attachment.id)
            self._write(path, data)
        self._owners[names.key(path)] = attachment.id
        return path

    def _free_paths(
        self, owner: int | str, folder: str, stem: str, suffix: str
    ) -> Iterator[tuple[str, str | None]]:
        """Paths that this export has given to nothing else, each with what is there now."""
        for choice in filenames.choices(folder, stem, suffix):
            path = self._spellings.get(names.key(choice), choice)
            if not (self._root / path).parent.resolve().is_relative_to(self._root):
                raise OSError(f"{folder} is a link to somewhere outside this folder.")
            if self._owners.get(names.key(path), owner) == owner:
                yield path, self._digest_of(path)

    def _digest_of(self, path: str) -> str | None:
        """None if nothing is there."""
        file = self._root / path
        if not os.path.lexists(file):
            return None
        if file.is_symlink() or not file.is_file():
            return "not a file"
        with file.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()

    def _write(self, path: str, data: bytes) -> None:
        """Write beside the file and then rename, so that a full disk leaves the old one whole."""
        file = self._root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        descriptor, draft = tempfile.mkstemp(prefix=".quartet-", dir=file.parent)
        try:
            with open(descriptor, "wb") as stream:
                stream.write(data)
            os.replace(draft, file)
        except BaseException:
            os.unlink(draft)
            raise

    def _remove_stale(self, note_id: int, keep: str | None = None) -> None:
        """Remove our own untouched files for a note since renamed or moved to the trash."""
        for file in self._known[note_id]:
            if file.path == keep or not file.written or names.key(file.path) in self._owners:
                continue
            try:
                if self._digest_of(file.path) == file.written:
                    (self._root / file.path).unlink()
                    self._to_forget.append(file)
            except OSError as error:
                self._report.remark(file.path, f"out of date, but not removed. {error.strerror}")

    async def _record(self) -> None:
        try:
            if self._can_remember and (self._to_remember or self._to_forget):
                async with self._database.writing() as sql:
                    for file in self._to_forget:
                        await copies.forget(sql, file)
                    for file in self._to_remember:
                        await copies.remember(sql, file)
        except StorageError as error:  # a failing notebook is when an export matters most
            self._can_remember = False
            self._report.remark(str(self._root), f"a later export will not update this. {error}")
        self._to_remember, self._to_forget = [], []
