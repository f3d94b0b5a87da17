"""One part of a note, as read_note gives it."""

from typing import Any

import msgspec

from quartet_mcp import Audio, Content, Image, ResourceLink, Result
from quartet_mcp.kit.limits import MAX_RESULT_BYTES
from quartet_notes import limits
from quartet_notes.errors import NoteError
from quartet_notes.markdown import sections
from quartet_notes.markdown.meaning import meaning_of
from quartet_notes.model import media
from quartet_notes.model.names import attachment_uri
from quartet_notes.model.note import Attachment, iso_time
from quartet_notes.results import AttachmentLink, NoteText, OutlineEntry, remark_from
from quartet_notes.service import Notebook, Surroundings

MOST_IMAGES_AND_AUDIO = 10
MOST_ATTACHMENT_LINKS = 100
BYTES_FOR_LINKS_AND_FIELDS = 20_000


async def part(
    book: Notebook, found: Surroundings, section: str | None, start: int, length: int
) -> Result[Any]:
    """Positions count from the start of the note, also within a section."""
    note = found.note
    first, last, heading = 0, len(note.content), None
    if section:
        chosen = sections.find(note.content, section)
        first, last, heading = chosen.start, chosen.end, chosen.heading
    if start and start >= last:
        raise NoteError(f"start_index is past the end, which is at {last}.")
    start = max(start, first)
    end = min(start + length, last)
    shown = NoteText(
        note.title,
        note.content[start:end],
        note.revision,
        meaning_of(note.content).all_tags(note.tags),
        iso_time(note.updated, "minutes"),
        length=len(note.content),
        section=heading,
        next_start_index=end if end < last else None,
        history=found.history,
        remark=found.remark,
    )
    attachments: list[Attachment] = []
    if start == first:
        attachments = book.store.attachments(note)
        if section:
            embedded = meaning_of(note.content[first:last]).embedded_names()
            attachments = [each for each in attachments if each.name in embedded]
        _add_attachments(shown, attachments)
    if start == 0 and not section:
        _add_links_and_outline(shown, found)
    text = _as_text(shown, start)
    items = await _media(book, attachments[:MOST_ATTACHMENT_LINKS], text)
    # A host that is given the structure drops the content, and the images with it.
    has_images = any(isinstance(item, Image | Audio) for item in items)
    return Result(None if has_images else shown, [text, *items])


def _add_attachments(shown: NoteText, attachments: list[Attachment]) -> None:
    links = [AttachmentLink(each.name, attachment_uri(each.id)) for each in attachments]
    shown.attachments = _first(shown, links, MOST_ATTACHMENT_LINKS, "attachments")


def _add_links_and_outline(shown: NoteText, found: Surroundings) -> None:
    most = limits.LINKS_SHOWN
    attached = {each.name for each in shown.attachments or ()}
    unresolved = [link for link in found.unresolved_links if link not in attached]
    shown.links = _first(shown, found.links, most, "links")
    shown.unresolved_links = _first(shown, unresolved, most, "links to no note")
    shown.backlinks = _first(shown, found.backlinks, most, "backlinks; list_notes has links_to")
    if shown.next_start_index:
        headings = sections.of(found.note.content)
        outermost = sorted(headings, key=lambda each: each.level)
        kept = _first(shown, outermost, limits.HEADINGS_SHOWN, "headings") or []
        shown.outline = [
            OutlineEntry(f"{'#' * each.level} {each.heading}", each.start)
            for each in sorted(kept, key=lambda each: each.start)
        ] or None


def _first(shown: NoteText, items: list[Any], most: int, what: str) -> list[Any] | None:
    """As many as are shown, with a remark if that is not all."""
    if len(items) > most:
        shown.remark = remark_from(shown.remark, f"These are {most} of {len(items):,} {what}.")
    return items[:most] or None


def _as_text(shown: NoteText, start: int) -> str:
    is_partial = len(shown.content) < shown.length
    span = f"characters {start} to {start + len(shown.content)} of {shown.length}"
    fields = {
        "Title": shown.title,
        "Revision": shown.revision,
        "Updated": shown.updated,
        "Tags": ", ".join(shown.tags),
        "Section": shown.section,
        "Part": span if is_partial else None,
        "Outline": "; ".join(f"{each.heading} @{each.start_index}" for each in shown.outline or ()),
        "Links": _quoted(shown.links),
        "Links to no note": _quoted(shown.unresolved_links),
        "Backlinks": _quoted(shown.backlinks),
        "Note": shown.remark,
    }
    lines = [f"{label}: {value}" for label, value in fields.items() if value]
    lines += [f"Attachment: {each.name} {each.uri}" for each in shown.attachments or ()]
    lines += [f'Earlier: {r.revision}, {r.updated}, "{r.title}"' for r in shown.history or ()]
    lines += ["", shown.content]
    if shown.next_start_index:
        lines += ["", f"[Read on with start_index={shown.next_start_index}]"]
    return "\n".join(lines)


def _quoted(titles: list[str] | None) -> str:
    return ", ".join(f'"{title}"' for title in titles or ())


async def _media(book: Notebook, attachments: list[Attachment], text: str) -> list[Content]:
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
            data, kind = await book.store.media(each.id)
            if not media.is_oversized_png(data):
                room, embedded = room - base64_size, embedded + 1
                items.append((Audio if kind.startswith("audio/") else Image)(data, kind))
                continue
        items.append(ResourceLink(attachment_uri(each.id), each.name, mime_type=each.mime_type))
    return items
