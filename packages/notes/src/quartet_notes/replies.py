"""How notes are shown to a model. Some hosts pass on only the text, and some only the
structure, so each says everything."""

from typing import TYPE_CHECKING

import msgspec

from quartet_mcp import Audio, Content, EmbeddedResource, Image, ResourceLink, Result, Text
from quartet_mcp.kit.limits import MAX_RESULT_BYTES
from quartet_notes import media
from quartet_notes.errors import NoteError
from quartet_notes.guidance import SUMMARY_BRIEF
from quartet_notes.names import ATTACHMENT_URI, note_uri
from quartet_notes.note import Attachment, Note, iso_time
from quartet_notes.results import AttachmentLink, Entry, NoteText, Page, Receipt

if TYPE_CHECKING:
    from quartet_notes.notebook import Notebook
    from quartet_notes.trash import Trashed

MARKDOWN = "text/markdown"
MOST_IMAGES_AND_AUDIO = 10
MOST_ATTACHMENT_LINKS = 100
BYTES_FOR_LINKS_AND_FIELDS = 20_000
SUMMARY_NOTES = 20
SUMMARY_CHARACTERS = 60_000
_OUTCOMES = {
    "created": "Saved {} as revision {}.",
    "updated": "Changed {}; it is now at revision {}.",
    "unchanged": "{} already says that; it stays at revision {}.",
    "trashed": "{} (revision {}) is in the trash. restore_note brings it back.",
    "restored": "Restored {}; it is now at revision {}.",
}


def receipt(done: Receipt) -> Result[Receipt]:
    return Result(done, [_OUTCOMES[done.outcome].format(f'"{done.title}"', done.revision)])


async def part(
    book: "Notebook", title: str, revision: int | None, start: int, length: int, history: bool
) -> Result[NoteText]:
    """One part of a note. Its attachments come with the first."""
    note = await book.read(title, revision)
    total, end = len(note.content), start + length
    if start and start >= total:
        raise NoteError(f"start_index is past the end: the note has {total} characters.")
    attachments = [] if start else note.attachments[:MOST_ATTACHMENT_LINKS]
    shown = NoteText(
        note.title,
        note.content[start:end],
        note.revision,
        note.tags,
        iso_time(note.updated),
        length=total,
        next_start_index=end if end < total else None,
        attachments=[AttachmentLink(a.name, ATTACHMENT_URI + a.id) for a in attachments] or None,
        history=await book.revisions_before(note) if history else None,
    )
    text = _as_text(shown, start)
    return Result(shown, [text, *await _media(book, attachments, text)])


def _as_text(shown: NoteText, start: int) -> str:
    lines = [f"Title: {shown.title}", f"Revision: {shown.revision}", f"Updated: {shown.updated}"]
    if shown.tags:
        lines.append(f"Tags: {', '.join(shown.tags)}")
    if start or shown.next_start_index:
        lines.append(f"Part: characters {start} to {start + len(shown.content)} of {shown.length}")
    lines += [f"Attachment: {each.name} {each.uri}" for each in shown.attachments or ()]
    lines += [f'Earlier: {r.revision}, {r.updated}, "{r.title}"' for r in shown.history or ()]
    lines += ["", shown.content]
    if shown.next_start_index:
        lines += ["", f"[Read on with start_index={shown.next_start_index}]"]
    return "\n".join(lines)


async def _media(book: "Notebook", attachments: list[Attachment], text: str) -> list[Content]:
    """The attachments that fit in the result beside its text, and links to the others."""
    items: list[Content] = []
    if not attachments:
        return items
    # The text goes twice and the attachments' names a third time, all escaped as JSON.
    room = MAX_RESULT_BYTES - 3 * len(msgspec.json.encode(text)) - BYTES_FOR_LINKS_AND_FIELDS
    embedded = 0
    for each in attachments:
        base64_size = each.size * 4 // 3 + 4
        fits = base64_size <= room and embedded < MOST_IMAGES_AND_AUDIO
        if fits and media.suits_a_model(each.mime_type):
            data, kind = await book.media(each.id)
            if not media.is_oversized_png(data):
                room, embedded = room - base64_size, embedded + 1
                items.append((Audio if kind.startswith("audio/") else Image)(data, kind))
                continue
        items.append(ResourceLink(ATTACHMENT_URI + each.id, each.name, mime_type=each.mime_type))
    return items


def listing(page: Page, *, linked: bool) -> Result[Page]:
    lines = [_line(entry) for entry in page.notes] or ["No notes found."]
    if page.total:
        lines.insert(0, f"{len(page.notes)} of {count(page.total)}:")
    if page.next_cursor:
        lines.append(f'[More with cursor="{page.next_cursor}"]')
    return Result(page, ["\n".join(lines), *(links(page) if linked else [])])


def _line(entry: Entry) -> str:
    tags = f"; tags: {', '.join(entry.tags)}" if entry.tags else ""
    snippet = f"\n  {entry.snippet}" if entry.snippet else ""
    return f'- "{entry.title}" ({entry.updated}{tags}){snippet}'


def links(page: Page) -> list[ResourceLink]:
    return [ResourceLink(entry.uri, entry.title, mime_type=MARKDOWN) for entry in page.notes]


def trash_question(named: "list[Trashed]") -> str:
    titles = "".join(f"\n- {each.title}" for each in named)
    return f"Destroy {count(len(named))} in the trash, with all history, for good?{titles}"


def trash_emptied(destroyed: int, left: int = 0) -> str:
    rest = f" The trash still holds {count(left)}; call again to ask about those." if left else ""
    return f"Destroyed {count(destroyed)}.{rest}"


def count(notes: int) -> str:
    return "1 note" if notes == 1 else f"{notes:,} notes"


async def summary_request(
    book: "Notebook", title: str | None, topic: str | None, tag: str | None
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
    book: "Notebook", title: str | None, topic: str | None, tag: str | None
) -> tuple[list[Note], bool]:
    if title:
        return [await book.read(title)], False
    if topic:
        page = await book.finder.search(topic, limit=SUMMARY_NOTES, tag=tag)
    else:
        page = await book.finder.page(limit=SUMMARY_NOTES, tag=tag)
    notes = await book.read_all([entry.title for entry in page.notes])
    if not notes:
        raise NoteError("No notes were found to summarize.")
    return notes, page.next_cursor is not None
