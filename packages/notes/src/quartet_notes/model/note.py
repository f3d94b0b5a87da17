"""A note as the rest of the package holds it in memory."""

import posixpath
import time
from datetime import UTC, datetime, timedelta

from msgspec import Struct

from quartet_notes import limits
from quartet_notes.errors import NoteError

NOTE_SUFFIXES = (".md", ".markdown", ".mdown", ".mkd", ".txt")
_YEAR_9999 = 253_370_764_800_000_000


class Attachment(Struct, frozen=True):
    name: str  # as the note's text refers to it
    id: str  # its row in the media table, or with --folder its path
    mime_type: str
    size: int
    path: str  # its place in the folder that it came from


class Note(Struct, frozen=True):
    title: str
    content: str
    tags: list[str] = []
    """Those given beside the text. The text can hold more: see markdown/meaning.py."""
    attachments: list[Attachment] = []
    id: int = 0
    revision: int = 1
    updated: int = 0
    trashed: int = 0
    path: str = ""
    """Its file with --folder. Otherwise the file, or only the folder/, that it came from."""

    @property
    def location(self) -> str:
        """Its folder and name, as a link would spell them in full: Work/Plan."""
        if posixpath.basename(self.path):
            return posixpath.splitext(self.path)[0]
        return self.title if "/" in self.title else self.path + self.title

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.location).strip("/")

    def says_the_same(self, other: "Note") -> bool:
        fields = ("title", "content", "tags", "attachments")
        return all(getattr(self, field) == getattr(other, field) for field in fields)


def is_note_file(name: str) -> bool:
    return name.lower().endswith(NOTE_SUFFIXES)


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


def file_time(nanoseconds: int) -> int:
    """When a file was changed, as a time that can be shown. Some disks report absurd ones."""
    return min(max(1, nanoseconds // 1000), _YEAR_9999)


def iso_time(microseconds: int, precision: str = "seconds") -> str:
    moment = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(microseconds=microseconds)
    return moment.isoformat(timespec=precision).replace("+00:00", "Z")
