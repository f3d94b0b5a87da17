"""Where notes are kept. Here that is the SQLite file; with --folder, vault/store.py takes over."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator, Awaitable, Callable
from typing import TypeVar

from msgspec.structs import replace

from quartet_notes import limits
from quartet_notes.errors import NoteError, NoteNotFound, StorageError
from quartet_notes.markdown.meaning import meaning_of
from quartet_notes.model import names
from quartet_notes.model.note import Attachment, Note
from quartet_notes.storage import revisions, writer
from quartet_notes.storage.database import Database
from quartet_notes.storage.feed import Feed, News
from quartet_notes.storage.sql import Sql
from quartet_notes.watching import Change, Watcher

Answer = TypeVar("Answer")
Job = Callable[[Sql], Awaitable[Answer]]
Progress = Callable[[float, float, str], None]

POLL_SECONDS = 0.5  # only where the system cannot report changes
_PAUSE_SECONDS = 0.05  # lets a burst of writes become one announcement


class Store:
    keeps_files = False

    def __init__(self, database: Database) -> None:
        self.database = database

    async def catch_up(self, progress: Progress | None = None) -> None:
        """Wait until the index has what other programs changed. SQLite's always has."""

    async def read(self, job: Job[Answer]) -> Answer:
        async with self.database.reading() as sql:
            return await job(sql)

    async def write(self, job: Job[Answer]) -> Answer:
        async with self.database.writing() as sql:
            return await job(sql)

    def distrust_reports(self) -> None:
        """Have the next call look at every file, and not only at those reported as changed."""

    async def confirm(self, sql: Sql, note: Note) -> None:
        """Raise if the note has changed where it is kept. Here, its row is the note."""

    async def doubt_about(self, sql: Sql, note: Note) -> str | None:
        """Why its text may not be what the user wrote."""
        return None

    def unread_files(self) -> dict[str, str]:
        """Files that should be notes and are not, each with the reason."""
        return {}

    def title_for(self, typed: str) -> str:
        """The title that a new note gets."""
        return names.clean_title(typed)

    def other_spelling(self, typed: str) -> str:
        """How the title of a note that was saved under this name is spelled."""
        return typed

    def new_title_for(self, note: Note, typed: str) -> str:
        return self.title_for(typed)

    def with_title(self, note: Note, title: str) -> Note:
        """A renamed note keeps the folder that it was imported from, but not its file name."""
        return replace(note, title=title, path=note.path[: note.path.rfind("/") + 1])

    async def create(self, sql: Sql, note: Note) -> Note:
        [created] = await writer.create(sql, [note])
        return created

    async def revise(self, sql: Sql, old: Note, new: Note) -> Note:
        is_edit = new.content != old.content and new.revision == old.revision  # and not an undo
        if is_edit and await revisions.ever_had_attachments(sql, old):
            embedded = meaning_of(new.content).embedded_names()
            new = replace(new, attachments=await revisions.attachments_named(sql, old, embedded))
        return await writer.revise(sql, old, new)

    async def move_to_trash(self, sql: Sql, note: Note) -> None:
        await writer.move_to_trash(sql, note)

    async def take_from_trash(self, sql: Sql, note: Note) -> Note:
        return await writer.take_from_trash(sql, note)

    def attachments(self, note: Note) -> list[Attachment]:
        return note.attachments

    def embedded_files(self, note: Note) -> dict[str, str]:
        """The files that depend on where the note is, by their names in its text."""
        return {}

    def canvases_showing(self, note: Note) -> list[str]:
        """Obsidian's .canvas files name a note by its path. They are never changed."""
        return []

    async def media(self, attachment_id: str) -> tuple[bytes, str]:
        """An attachment's bytes and MIME type."""
        most = limits.ATTACHMENT_RESOURCE_BYTES
        async with self.database.reading() as sql:
            found = await sql(
                "SELECT iif(length(data) <= ?, data, NULL), mime_type FROM media WHERE id = ?",
                most,
                attachment_id,
            )
        if not found:
            raise NoteNotFound("There is no such attachment.")
        data, mime_type = found[0]
        if data is None:
            raise NoteError(
                f"The attachment is over {most:,} bytes, too large to send. "
                "`quartet-notes export DIR` writes it to a file."
            )
        return data, mime_type

    async def follow(self) -> None:
        """Keep up with other programs until cancelled. SQLite needs nothing for that."""

    async def news(self, since: int, watched: Callable[[], set[str]]) -> AsyncGenerator[News, None]:
        """What any process changes from that moment on. The file is all that they share."""
        feed, was_written = Feed(since), asyncio.Event()

        def on_change(change: Change) -> None:
            if change.is_folder or change.path.startswith(self.database.path.resolve().name):
                was_written.set()

        watcher = Watcher(on_change)
        try:
            while True:
                if not watcher.is_running:
                    await watcher.start(self.database.path.resolve().parent, recursive=False)
                was_written.clear()
                try:
                    yield await self._news_from(feed, watched())
                except StorageError:  # the next tool call will report it
                    await asyncio.sleep(POLL_SECONDS)
                await wait_for(was_written, watcher)
                await asyncio.sleep(_PAUSE_SECONDS)
        finally:
            await watcher.stop()

    async def close(self) -> None:
        await self.database.close()

    async def _news_from(self, feed: Feed, watched: set[str]) -> News:
        async with self.database.reading() as sql:
            return await feed.news(sql, watched)


async def wait_for(change: asyncio.Event, watcher: Watcher) -> None:
    with contextlib.suppress(TimeoutError):
        await asyncio.wait_for(change.wait(), None if watcher.is_running else POLL_SECONDS)
