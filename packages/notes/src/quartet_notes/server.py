"""The notes server's tools, resources and prompt. The rules behind them are in notebook.py."""

import asyncio
import contextlib
import functools
import time
from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta

from quartet_mcp import (
    Content,
    Context,
    EmbeddedResource,
    ResourceLink,
    Result,
    Server,
    ToolError,
    cli,
)
from quartet_notes import __version__, commands, deferred, limits, replies
from quartet_notes.errors import NoteError, StorageError
from quartet_notes.guidance import INSTRUCTIONS
from quartet_notes.names import ATTACHMENT_URI, NOTE_URI
from quartet_notes.results import NoteText, Page, Receipt
from quartet_notes.settings import Settings

if TYPE_CHECKING:
    from quartet_notes.notebook import Notebook

NAME = "quartet-notes"
POLL_SECONDS = 0.2


def create_server(settings: Settings) -> Server:
    server = Server(
        NAME,
        version=__version__,
        instructions=INSTRUCTIONS,
        expected_errors=(NoteError,),
        announces_changes=True,
        personal=True,
    )

    @functools.cache
    def notebook() -> "Notebook":
        book = deferred.notebook(settings.db)
        server.on_close(book.aclose)
        return book

    @server.tool(title="Save a note", idempotent=True, destructive=False, open_world=False)
    async def save_note(
        title: str, content: str, tags: list[str] | None = None, overwrite: bool = False
    ) -> Result[Receipt]:
        """Save a new note. To change one, use edit_note.

        Args:
            title: Unique; case does not matter.
            content: The text, in Markdown.
            tags: Such as work, or work/acme.
            overwrite: Replace the whole text of a note with this title.
        """
        return replies.receipt(await notebook().save(title, content, tags, overwrite))

    @server.tool(title="Read a note", read_only=True, open_world=False)
    async def read_note(
        title: str,
        start_index: Annotated[int, Meta(ge=0)] = 0,
        max_length: Annotated[int, Meta(ge=1, le=50_000)] = 16_000,
        revision: int | None = None,
        history: bool = False,
    ) -> Result[NoteText]:
        """Read a note, with its images and audio. A long note comes in parts.

        Args:
            title: The note's title.
            start_index: To read on, the last part's next_start_index.
            max_length: Characters in this part.
            revision: An earlier revision to read.
            history: Also list earlier revisions.
        """
        return await replies.part(notebook(), title, revision, start_index, max_length, history)

    @server.tool(title="List notes", read_only=True, open_world=False)
    async def list_notes(
        tag: str | None = None,
        order: Literal["recent", "title"] = "recent",
        trash: bool = False,
        limit: Annotated[int, Meta(ge=1, le=100)] = 20,
        cursor: str | None = None,
    ) -> Result[Page]:
        """List notes, a page at a time.

        Args:
            tag: Only notes with this tag.
            order: Last changed first, or A to Z.
            trash: List deleted notes instead.
            limit: Notes on a page.
            cursor: The last page's next_cursor.
        """
        page = await notebook().finder.page(
            limit=limit, tag=tag, order=order, trash=trash, cursor=cursor
        )
        return replies.listing(page, linked=not trash)

    @server.tool(title="Search notes", read_only=True, open_world=False)
    async def search_notes(
        query: str,
        limit: Annotated[int, Meta(ge=1, le=100)] = 10,
        tag: str | None = None,
        cursor: str | None = None,
    ) -> Result[Page]:
        """Find notes by their words, best first, with snippets.

        Args:
            query: A question or keywords. Any word may match, so add synonyms.
            limit: Notes on a page.
            tag: Only notes with this tag.
            cursor: The last page's next_cursor.
        """
        page = await notebook().finder.search(query, limit=limit, tag=tag, cursor=cursor)
        return replies.listing(page, linked=True)

    @server.tool(title="Edit a note", destructive=False, open_world=False)
    async def edit_note(
        title: str,
        append: str | None = None,
        old_text: str | None = None,
        new_text: str | None = None,
        new_title: str | None = None,
        tags: list[str] | None = None,
        expected_revision: int | None = None,
    ) -> Result[Receipt]:
        """Append to a note, replace a passage, rename or retag. restore_note undoes it.

        Args:
            title: The note's title.
            append: Text to add at the end, on a new line.
            old_text: An exact passage that occurs once.
            new_text: What replaces old_text; empty removes it.
            new_title: A new title.
            tags: Replaces all tags.
            expected_revision: Refuse unless the note is still at this revision.
        """
        done = await notebook().edit(
            title,
            append=append,
            old_text=old_text,
            new_text=new_text,
            new_title=new_title,
            tags=tags,
            expected_revision=expected_revision,
        )
        return replies.receipt(done)

    @server.tool(title="Delete a note", destructive=True, idempotent=True, open_world=False)
    async def delete_note(title: str) -> Result[Receipt]:
        """Move a note to the trash. restore_note brings it back.

        Args:
            title: The note's title.
        """
        return replies.receipt(await notebook().delete(title))

    @server.tool(title="Restore a note", destructive=False, open_world=False)
    async def restore_note(title: str, revision: int | None = None) -> Result[Receipt]:
        """Bring a note back from the trash, or undo its last change.

        Args:
            title: The note's title.
            revision: Go back to this revision instead.
        """
        return replies.receipt(await notebook().restore(title, revision))

    @server.tool(title="Empty the trash", destructive=True, open_world=False)
    async def empty_trash(ctx: Context, title: str | None = None) -> str:
        """Destroy deleted notes and their history for good. Asks the user first.

        Args:
            title: Only this deleted note.
        """
        # This runs twice: up to the question, then from the top with the answer. If the trash
        # changed in between, so did the question, and the user is asked again.
        trashed = await notebook().trash.contents(title)
        if not trashed:
            return "That note is not in the trash." if title else "The trash is empty."
        if not ctx.can_ask:
            raise ToolError(
                "Nothing was destroyed: this client cannot ask the user to confirm. The user can "
                f"run `{commands.empty_trash_line(settings)}` in a terminal."
            )
        named = trashed[: limits.TITLES_PER_QUESTION]
        if not ctx.confirm(replies.trash_question(named), about=named):
            return "The user did not agree. Nothing was destroyed."
        destroyed = await notebook().trash.destroy(named)
        return replies.trash_emptied(destroyed, left=len(trashed) - len(named))

    async def titles(typed: str) -> list[str]:
        return await notebook().finder.complete_title(typed)

    async def tags(typed: str) -> list[str]:
        return await notebook().finder.complete_tag(typed)

    async def every_note(cursor: str | None) -> tuple[list[ResourceLink], str | None]:
        page = await notebook().finder.page(limit=200, order="title", cursor=cursor)
        return replies.links(page), page.next_cursor

    @server.resource(
        NOTE_URI + "{title}",
        title="Note",
        mime_type="text/markdown",
        complete={"title": titles},
        listing=every_note,
    )
    async def note(title: str) -> str:
        """The whole text of a note."""
        return (await notebook().read(title)).content

    @server.resource(
        ATTACHMENT_URI + "{id}", title="Attachment", mime_type="application/octet-stream"
    )
    async def attachment(id: str) -> EmbeddedResource:
        """An image or a recording that a note embeds. read_note gives the URI."""
        return EmbeddedResource.of(ATTACHMENT_URI + id, *await notebook().media(id))

    @server.prompt(title="Summarize notes", complete={"title": titles, "tag": tags})
    async def summarize_notes(
        title: str | None = None, topic: str | None = None, tag: str | None = None
    ) -> list[Content]:
        """Summarize one note, the notes on a topic or with a tag, or else the latest notes.

        Args:
            title: One note.
            topic: What the notes should be about.
            tag: Only notes with this tag.
        """
        return await replies.summary_request(notebook(), title, topic, tag)

    @server.background
    async def announce_changes() -> None:
        """Poll the file while someone listens: it is all that two processes share."""
        await server.wait_for_subscriber()
        since = time.time_ns() // 1000
        await asyncio.sleep(POLL_SECONDS)  # and so leave SQLite unloaded during start-up
        feed = notebook().changes_since(since)
        while True:
            with contextlib.suppress(StorageError):  # the next tool call will report it
                uris, list_changed = await feed.news(server.watched_uris())
                for uri in uris:
                    server.resource_changed(uri)
                if list_changed:
                    server.list_changed("resources")
            await asyncio.sleep(POLL_SECONDS)
            await server.wait_for_subscriber()

    return server


def main() -> None:
    cli.main(
        NAME,
        __version__,
        Settings,
        create_server,
        commands=commands.BY_NAME,
        expected_errors=(NoteError,),
    )
