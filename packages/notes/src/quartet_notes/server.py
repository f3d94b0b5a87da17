"""The notes server's tools, resources and prompt. The rules behind them are in service.py."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Annotated, Any, Literal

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
from quartet_notes import __version__, commands, limits
from quartet_notes.errors import NoteError
from quartet_notes.guidance import INSTRUCTIONS
from quartet_notes.model.names import ATTACHMENT_URI, NOTE_URI, attachment_uri
from quartet_notes.replies import lists, receipts
from quartet_notes.requests import Edit, Listing
from quartet_notes.results import Overview, Page, Receipt
from quartet_notes.settings import Settings

if TYPE_CHECKING:
    from quartet_notes.service import Notebook

NAME = "quartet-notes"
START_UP_SECONDS = 0.2  # background work waits this long, so that the first tools/list does not

GetNotebook = Callable[[], "Notebook"]
GetReadyNotebook = Callable[[Context], Awaitable["Notebook"]]


def create_server(settings: Settings) -> Server:
    server = Server(
        NAME,
        version=__version__,
        instructions=INSTRUCTIONS,
        expected_errors=(NoteError,),
        announces_changes=("resources",),
        personal=True,
    )

    @server.service
    def notebook() -> "Notebook":
        from quartet_notes.places import store_for
        from quartet_notes.service import Notebook

        return Notebook(store_for(settings))

    async def ready(ctx: Context) -> "Notebook":
        """A large folder takes a while to read at first, and the caller sees the progress."""
        await notebook().store.catch_up(ctx.progress)
        return notebook()

    add_reading_tools(server, ready)
    add_writing_tools(server, ready)
    add_the_tool_that_asks(server, ready, settings)
    add_resources_and_prompt(server, notebook)
    add_background_work(server, notebook, settings)
    return server


def add_reading_tools(server: Server, ready: GetReadyNotebook) -> None:
    @server.tool(title="Read a note", read_only=True, open_world=False)
    async def read_note(
        ctx: Context,
        title: str,
        section: str | None = None,
        start_index: Annotated[int, Meta(ge=0)] = 0,
        max_length: Annotated[int, Meta(ge=1, le=50_000)] = 16_000,
        revision: int | None = None,
        history: bool = False,
    ) -> Result[Any]:  # no output schema: a result with images has no structured form
        """Read a note, with its links, images and audio. A long note comes in parts.

        Args:
            title: Its title, file name or alias.
            section: Only the text under this heading.
            start_index: To read on, the last part's next_start_index.
            max_length: Characters in this part.
            revision: An earlier revision to read.
            history: Also list earlier revisions.
        """
        from quartet_notes.replies import reading

        book = await ready(ctx)
        found = await book.read_with_links(title, revision, history)
        return await reading.part(book, found, section, start_index, max_length)

    @server.tool(title="List notes", read_only=True, open_world=False)
    async def list_notes(
        ctx: Context,
        tag: str | None = None,
        folder: str | None = None,
        since: str | None = None,
        until: str | None = None,
        links_to: str | None = None,
        contains: str | None = None,
        order: Literal["recent", "title"] = "recent",
        trash: bool = False,
        limit: Annotated[int, Meta(ge=1, le=100)] = 20,
        cursor: str | None = None,
    ) -> Result[Page]:
        """List notes, a page at a time.

        Args:
            tag: Only notes with this tag.
            folder: Only notes in this folder.
            since: Last changed on or after this day, YYYY-MM-DD.
            until: Last changed on or before this day.
            links_to: Only notes that link to this note.
            contains: Literal text. "- [ ]" finds open tasks.
            order: Last changed first, or A to Z.
            trash: List deleted notes instead.
            limit: Notes on a page.
            cursor: The last page's next_cursor.
        """
        book = await ready(ctx)
        which = Listing(tag, folder, since, until, links_to, contains, order, trash)
        return lists.listing(await book.page(which, limit, cursor))

    @server.tool(title="Search notes", read_only=True, open_world=False)
    async def search_notes(
        ctx: Context,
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
        book = await ready(ctx)
        return lists.listing(await book.search(query, limit, tag, cursor))

    @server.tool(title="Overview of the notes", read_only=True, open_world=False)
    async def notes_overview(ctx: Context) -> Result[Overview]:
        """The tags and folders in use, with counts."""
        book = await ready(ctx)
        return lists.overview(await book.overview())


def add_writing_tools(server: Server, ready: GetReadyNotebook) -> None:
    @server.tool(title="Save a note", idempotent=True, destructive=False, open_world=False)
    async def save_note(
        ctx: Context,
        title: str,
        content: str,
        tags: list[str] | None = None,
        overwrite: bool = False,
    ) -> Result[Receipt]:
        """Save a new note. To change one, use edit_note.

        Args:
            title: Unique. Work/Log saves in a folder.
            content: The text, in Markdown.
            tags: Such as work, or work/acme.
            overwrite: Replace the whole text of a note with this title.
        """
        book = await ready(ctx)
        return receipts.receipt(await book.save(title, content, tags, overwrite))

    @server.tool(title="Edit a note", destructive=False, open_world=False)
    async def edit_note(
        ctx: Context,
        title: str,
        append: str | None = None,
        old_text: str | None = None,
        new_text: str | None = None,
        section: str | None = None,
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
            section: Append or replace under this heading.
            new_title: Links to the note follow.
            tags: Replaces all tags.
            expected_revision: Refuse unless the note is still at this revision.
        """
        book = await ready(ctx)
        edit = Edit(append, old_text, new_text, section, new_title, tags, expected_revision)
        return receipts.receipt(await book.edit(title, edit))

    @server.tool(title="Delete a note", destructive=True, idempotent=True, open_world=False)
    async def delete_note(ctx: Context, title: str) -> Result[Receipt]:
        """Move a note to the trash. restore_note brings it back.

        Args:
            title: The note's title.
        """
        book = await ready(ctx)
        return receipts.receipt(await book.delete(title))

    @server.tool(title="Restore a note", destructive=False, open_world=False)
    async def restore_note(
        ctx: Context, title: str, revision: int | None = None
    ) -> Result[Receipt]:
        """Bring a note back from the trash, or undo its last change.

        Args:
            title: The note's title.
            revision: Go back to this revision instead.
        """
        book = await ready(ctx)
        return receipts.receipt(await book.restore(title, revision))


def add_the_tool_that_asks(server: Server, ready: GetReadyNotebook, settings: Settings) -> None:
    @server.tool(title="Empty the trash", destructive=True, open_world=False)
    async def empty_trash(ctx: Context, title: str | None = None) -> str:
        """Destroy deleted notes and their history for good. Asks the user first.

        Args:
            title: Only this deleted note.
        """
        # This runs twice: up to the question, then from the top with the answer. If the trash
        # changed in between, so did the question, and the user is asked again.
        book = await ready(ctx)
        trashed = await book.trash.contents(title)
        if not trashed:
            return "That note is not in the trash." if title else "The trash is empty."
        if not ctx.can_ask:
            raise ToolError(
                "Nothing was destroyed: this client cannot ask the user to confirm. The user can "
                f"run `{commands.empty_trash_line(settings)}` in a terminal."
            )
        named = trashed[: limits.TITLES_PER_QUESTION]
        if not ctx.confirm(receipts.trash_question(named), about=named):
            return "The user did not agree. Nothing was destroyed."
        destroyed = await book.trash.destroy(named)
        return receipts.trash_emptied(destroyed, left=len(trashed) - len(named))


def add_resources_and_prompt(server: Server, notebook: GetNotebook) -> None:
    async def titles(typed: str) -> list[str]:
        return await notebook().complete_title(typed)

    async def tags(typed: str) -> list[str]:
        return await notebook().complete_tag(typed)

    async def every_note(cursor: str | None) -> tuple[list[ResourceLink], str | None]:
        page = await notebook().page(Listing(order="title"), 200, cursor)
        return lists.links(page), page.next_cursor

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
        return EmbeddedResource.of(attachment_uri(id), *await notebook().store.media(id))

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
        from quartet_notes.replies import summary

        return await summary.summary_request(notebook(), title, topic, tag)


def add_background_work(server: Server, notebook: GetNotebook, settings: Settings) -> None:
    @server.background
    async def follow_the_folder() -> None:
        if settings.folder:
            await asyncio.sleep(START_UP_SECONDS)
            with contextlib.suppress(NoteError):  # the first tool call will report it
                await notebook().store.follow()

    @server.background
    async def announce_changes() -> None:
        await server.wait_for_subscriber()
        since = time.time_ns() // 1000
        await asyncio.sleep(START_UP_SECONDS)
        with contextlib.suppress(NoteError):
            async with contextlib.aclosing(
                notebook().store.news(since, server.watched_uris)
            ) as news:
                async for changed_uris, list_changed in news:
                    for uri in changed_uris:
                        server.resource_changed(uri)
                    if list_changed:
                        server.list_changed("resources")


def main() -> None:
    cli.main(
        NAME,
        __version__,
        Settings,
        create_server,
        commands=commands.BY_NAME,
        expected_errors=(NoteError,),
    )
