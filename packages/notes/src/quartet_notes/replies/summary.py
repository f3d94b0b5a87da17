"""The prompt summarize_notes."""

from quartet_mcp import Content, EmbeddedResource, Text
from quartet_notes.errors import NoteError
from quartet_notes.guidance import SUMMARY_BRIEF
from quartet_notes.model.names import note_uri
from quartet_notes.model.note import Note
from quartet_notes.replies.lists import MARKDOWN
from quartet_notes.requests import Listing
from quartet_notes.service import Notebook

SUMMARY_NOTES = 20
SUMMARY_CHARACTERS = 60_000


async def summary_request(
    book: Notebook, title: str | None, topic: str | None, tag: str | None
) -> list[Content]:
    """The notes as embedded resources, then what to do with them."""
    notes, more = await _notes_to_summarize(book, title, topic, tag)
    items: list[Content] = []
    remarks = [f"Only the first {SUMMARY_NOTES} notes are here; say so."] if more else []
    room = SUMMARY_CHARACTERS
    # Shortest first, so that long notes share what the short ones leave.
    for done, note in enumerate(sorted(notes, key=lambda note: len(note.content))):
        text = note.content[: room // (len(notes) - done)]
        room -= len(text)
        if len(text) < len(note.content):
            remarks.append(f'"{note.title}" is cut; read_note goes on at start_index={len(text)}.')
        body = f"# {note.title}\n\n{text}"
        items.append(EmbeddedResource.of(note_uri(note.title), body, MARKDOWN))
    focus = f", as far as they concern: {topic}" if topic else ""
    return [*items, Text(" ".join([SUMMARY_BRIEF.format(focus=focus), *remarks]))]


async def _notes_to_summarize(
    book: Notebook, title: str | None, topic: str | None, tag: str | None
) -> tuple[list[Note], bool]:
    if title:
        return [await book.read(title)], False
    if topic:
        page = await book.search(topic, limit=SUMMARY_NOTES, tag=tag)
    else:
        page = await book.page(Listing(tag=tag), SUMMARY_NOTES)
    notes = await book.read_all([entry.title for entry in page.notes])
    if not notes:
        raise NoteError("No notes were found to summarize.")
    return notes, page.next_cursor is not None
