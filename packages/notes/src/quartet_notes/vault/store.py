"""Keeping notes as the user's own files.

Every call goes the same way:
1. The index catches up with the files, and that is committed. So whatever a write is about to
   replace is already in the history.
2. The call runs. Each note that it uses is first compared with its file.
3. A write changes the file, and then the rows, while it holds the index's lock.
4. If a file turns out to be newer than the index, or locked, and no file has been written yet,
   the call starts again from 1.

A crash between the file and the rows loses nothing: the next pass finds a changed file.
"""

import asyncio
import contextlib
import posixpath
import stat
import time
from pathlib import Path

from msgspec.structs import replace

from quartet_notes import limits
from quartet_notes.errors import FileChanged, NoteError, NoteNotFound, StorageError, reason
from quartet_notes.markdown import document
from quartet_notes.markdown.meaning import meaning_of
from quartet_notes.model import media, names
from quartet_notes.model.note import Attachment, Note, is_note_file
from quartet_notes.storage import writer
from quartet_notes.storage.database import Database
from quartet_notes.storage.sql import Sql, as_json
from quartet_notes.storage.store import Answer, Job, Progress, Store, wait_for
from quartet_notes.vault import paths, records, scanning
from quartet_notes.vault.files import Files
from quartet_notes.vault.freshness import Freshness
from quartet_notes.vault.indexer import Indexer
from quartet_notes.vault.records import Record

_SETTLE_SECONDS = 0.15  # lets the several steps of one save become one change
_OLD_DRAFT_SECONDS = 600


class VaultStore(Store):
    keeps_files = True

    def __init__(self, database: Database, root: Path) -> None:
        super().__init__(database)
        self._root = root
        self._files = Files(root)
        self._indexer = Indexer(root, database, self._report_progress)
        self._freshness = Freshness(root, database, self._indexer)
        self._turn = asyncio.Lock()
        self._waiting: list[Progress] = []
        self._written: list[str] = []  # the files that the running call has changed

    async def catch_up(self, progress: Progress | None = None) -> None:
        self._waiting += [progress] if progress else []
        try:
            async with self._turn:
                await self._freshness.catch_up()
        finally:
            if progress:
                self._waiting.remove(progress)

    async def read(self, job: Job[Answer]) -> Answer:
        return await self._run(job, to_write=False)

    async def write(self, job: Job[Answer]) -> Answer:
        return await self._run(job, to_write=True)

    def distrust_reports(self) -> None:
        self._freshness.suspect_everything()

    async def follow(self) -> None:
        """Record other programs' changes as they happen, and not only when a call comes."""
        freshness = self._freshness
        while True:
            await freshness.keep_watching()
            freshness.heard_of_a_change.clear()
            try:
                await self.catch_up()
            except NoteError:  # the next tool call will report it
                freshness.heard_of_a_change.clear()
            await wait_for(freshness.heard_of_a_change, freshness.watcher)
            await asyncio.sleep(_SETTLE_SECONDS)

    async def close(self) -> None:
        await self._freshness.watcher.stop()
        await super().close()

    def unread_files(self) -> dict[str, str]:
        unread = self._indexer.scan.skipped | self._indexer.unreadable
        return {names.printable(path): why for path, why in unread.items()}

    def title_for(self, typed: str) -> str:
        return paths.new_title(self._root, typed)

    def other_spelling(self, typed: str) -> str:
        return typed if scanning.is_hidden(typed) else paths.portable(typed)

    def new_title_for(self, note: Note, typed: str) -> str:
        """With a bare name, the note stays in its folder and keeps its suffix."""
        folder, suffix = posixpath.dirname(note.path), posixpath.splitext(note.path)[1]
        path = paths.path_of(self.title_for(typed))
        if not is_note_file(typed.strip()):
            path = posixpath.splitext(path)[0] + suffix
        return paths.title_of(path if "/" in typed else posixpath.join(folder, path))

    def with_title(self, note: Note, title: str) -> Note:
        return replace(note, title=title, path=paths.path_of(title))

    async def confirm(self, sql: Sql, note: Note) -> None:
        if problem := self._indexer.unreadable.get(note.path):
            if note.path in self._indexer.to_try_again:
                raise FileChanged(note.path, f"It cannot be read. {problem}")
            raise NoteError(f"{note.path} cannot be read. {problem}")
        record = await records.of_note(sql, note.id)
        try:
            data, _ = scanning.bytes_of(self._files.locate(note.path), limits.NOTE_FILE_BYTES)
        except (OSError, NoteError) as error:
            raise FileChanged(note.path, reason(error)) from error
        if scanning.digest_of(data) != record.digest:
            raise FileChanged(note.path)

    async def doubt_about(self, sql: Sql, note: Note) -> str | None:
        if note.content.isascii():
            return None
        encoding = (await records.of_note(sql, note.id)).encoding
        if encoding.startswith("utf"):
            return None
        return f"The file is not Unicode. It was read as {encoding}, so letters may be wrong."

    async def create(self, sql: Sql, note: Note) -> Note:
        if problem := self._indexer.unreadable.get(note.path):
            raise NoteError(f"{note.path} is already there, but cannot be read. {problem}")
        data = _encoded(note, "utf-8")
        self._files.create(note.path, data)
        self._written.append(note.path)
        created = await super().create(sql, note)
        await self._record(sql, created, data, "utf-8")
        return created

    async def revise(self, sql: Sql, old: Note, new: Note) -> Note:
        if new.says_the_same(old):
            return old
        record = await records.of_note(sql, old.id)
        old_data, new_data = _as_on_disk(old, record), _encoded(new, record.encoding)
        with contextlib.ExitStack() as on_failure:
            if new.path != old.path:
                self._files.move(old.path, new.path)
                on_failure.callback(self._files.move, new.path, old.path)
            if new_data != old_data:
                self._files.replace(new.path, old_data, new_data)
            on_failure.pop_all()
        self._written.append(new.path)
        revised = await writer.revise(sql, old, new)
        await self._record(sql, revised, new_data, record.encoding)
        return revised

    async def move_to_trash(self, sql: Sql, note: Note) -> None:
        record = await records.of_note(sql, note.id)
        self._files.delete(note.path, _as_on_disk(note, record))
        self._written.append(note.path)
        await super().move_to_trash(sql, note)
        await records.save(sql, [record._replace(path=None, stamp=None)])

    async def take_from_trash(self, sql: Sql, note: Note) -> Note:
        record = await records.of_note(sql, note.id)
        data = _encoded(note, record.encoding)
        self._files.create(note.path, data, record.mode)
        self._written.append(note.path)
        await self._record(sql, note, data, record.encoding)
        return await super().take_from_trash(sql, note)

    def attachments(self, note: Note) -> list[Attachment]:
        found = []
        for name in meaning_of(note.content).embedded_names():
            path = self._indexer.attachments.find(name, note.path)
            with contextlib.suppress(OSError, NoteError):
                found += [self._described(name, path)] if path else []
        return [each for each in found if media.is_media(each.path, each.mime_type)]

    def embedded_files(self, note: Note) -> dict[str, str]:
        targets = {link.target for link in meaning_of(note.content).links}
        found = {name: self._indexer.attachments.find(name, note.path) for name in targets}
        return {name: path for name, path in found.items() if path}

    def canvases_showing(self, note: Note) -> list[str]:
        quoted_path, found = as_json(note.path).encode(), []
        for path in self._indexer.scan.other_files:
            if path.endswith(".canvas"):
                with contextlib.suppress(OSError, NoteError):
                    data, _ = scanning.bytes_of(self._files.locate(path), limits.NOTE_FILE_BYTES)
                    found += [path] if quoted_path in data else []
        return sorted(found)

    async def media(self, attachment_id: str) -> tuple[bytes, str]:
        await self.catch_up()
        if attachment_id in self._indexer.attachments:
            try:
                file = self._files.locate(attachment_id)
                data, _ = scanning.bytes_of(file, limits.ATTACHMENT_RESOURCE_BYTES)
            except (OSError, NoteError) as error:
                raise NoteError(f"{attachment_id} cannot be sent. {reason(error)}") from error
            if media.is_media(attachment_id, kind := media.mime_type(data)):
                return data, kind
        raise NoteNotFound("There is no such attachment.")

    async def _run(self, job: Job[Answer], *, to_write: bool) -> Answer:
        async with self._turn:
            deadline = time.monotonic() + limits.FILE_WAIT_SECONDS
            has_looked_again = False
            while True:
                await self._freshness.catch_up()
                self._written = []
                try:
                    return await (self._write(job) if to_write else super().read(job))
                except FileChanged as error:
                    if self._written or (has_looked_again and time.monotonic() > deadline):
                        raise
                    self._freshness.suspect(error.path)
                    await asyncio.sleep(0.02 if has_looked_again else 0)
                except NoteNotFound:
                    if self._written or has_looked_again:
                        raise
                    self._freshness.suspect_everything()  # the report of a new file may be late
                has_looked_again = True

    async def _write(self, job: Job[Answer]) -> Answer:
        self._remove_old_drafts()
        try:
            return await super().write(job)
        except BaseException as error:
            if self._written:
                self._freshness.suspect_everything()
                if isinstance(error, StorageError):
                    raise NoteError(
                        f"{self._written[0]} was changed, so do not repeat the call. But the "
                        f"index {self.database.path} {error.problem.split('. ')[0]}."
                    ) from error
            raise

    async def _record(self, sql: Sql, note: Note, data: bytes, encoding: str) -> None:
        """The stamp matches no file, so the next pass reads this one. Another program may have
        written to it already, and a stamp taken now would hide that."""
        mode = 0o600
        with contextlib.suppress(OSError):
            mode = stat.S_IMODE((self._root / note.path).stat().st_mode)
        digest = scanning.digest_of(data)
        await records.save(sql, [Record(note.id, note.path, "unread", digest, encoding, mode)])

    def _described(self, name: str, path: str) -> Attachment:
        file = self._files.locate(path)
        if not file.is_file():
            raise NoteError("It is not an ordinary file.")
        with file.open("rb") as stream:
            kind = media.mime_type(stream.read(media.SIGNATURE_BYTES))
        return Attachment(name, path, kind, file.stat().st_size, path)

    def _remove_old_drafts(self) -> None:
        while self._indexer.scan.drafts:
            draft = self._root / self._indexer.scan.drafts.pop()
            with contextlib.suppress(OSError):
                if time.time() - draft.lstat().st_mtime > _OLD_DRAFT_SECONDS:
                    draft.unlink()

    def _report_progress(self, done: float, total: float, message: str) -> None:
        for progress in self._waiting:
            progress(done, total, message)


def _encoded(note: Note, encoding: str) -> bytes:
    try:
        return document.encode(note.content, encoding)
    except UnicodeEncodeError as error:
        raise NoteError(
            f"{note.path} is in the encoding {encoding}, which has no "
            f"U+{ord(note.content[error.start]):04X}. Save the file as UTF-8 first."
        ) from None


def _as_on_disk(note: Note, record: Record) -> bytes:
    """A few legacy encodings have two spellings of one character. Such a file is only read."""
    data = _encoded(note, record.encoding)
    if scanning.digest_of(data) != record.digest:
        raise NoteError(
            f"{note.path} is in the encoding {record.encoding}, and could not be written back "
            "byte for byte. Save the file as UTF-8 first."
        )
    return data
