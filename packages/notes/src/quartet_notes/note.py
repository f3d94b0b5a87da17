"""A note as the rest of the package holds it in memory."""

import time
from datetime import UTC, datetime, timedelta

from msgspec import Struct

from quartet_notes import limits
from quartet_notes.errors import NoteError


class Attachment(Struct, frozen=True):
    name: str  # as the note's text refers to it
    id: str  # its row in the media table
    mime_type: str
    size: int
    path: str  # its place in the folder that it came from


class Note(Struct, frozen=True):
    title: str
    content: str
    tags: list[str] = []
    attachments: list[Attachment] = []
    id: int = 0
    revision: int = 1
    updated: int = 0
    trashed: int = 0
    path: str = ""

    def says_the_same(self, other: "Note") -> bool:
        fields = ("title", "content", "tags", "attachments")
        return all(getattr(self, field) == getattr(other, field) for field in fields)


def check_content(content: str) -> None:
    if len(content) > limits.NOTE_CHARACTERS:
        raise NoteError(
            f"The note would have {len(content):,} characters; the limit is "
            f"{limits.NOTE_CHARACTERS:,}. Split it into several notes."
        )
    if "\0" in content:
        raise NoteError("The text holds a NUL character (U+0000), which a note cannot.")


def now() -> int:
    return time.time_ns() // 1000


def iso_time(microseconds: int) -> str:
    moment = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(microseconds=microseconds)
    return moment.isoformat(timespec="seconds").replace("+00:00", "Z")
