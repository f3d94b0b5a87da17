"""What the tools return as `structuredContent`. Times are ISO 8601, in UTC.

A `remark` says what was left out, or what was done besides what was asked.
"""

from typing import Literal

from msgspec import Struct

Outcome = Literal["created", "updated", "unchanged", "trashed", "restored"]


class Receipt(Struct, omit_defaults=True):
    title: str
    revision: int
    outcome: Outcome
    remark: str | None = None


class AttachmentLink(Struct):
    name: str
    uri: str


class PastRevision(Struct):
    revision: int
    title: str
    updated: str


class OutlineEntry(Struct):
    heading: str
    start_index: int


class NoteText(Struct, omit_defaults=True):
    title: str
    content: str
    revision: int
    tags: list[str]
    updated: str
    length: int
    section: str | None = None
    next_start_index: int | None = None
    outline: list[OutlineEntry] | None = None
    links: list[str] | None = None
    unresolved_links: list[str] | None = None
    backlinks: list[str] | None = None
    attachments: list[AttachmentLink] | None = None
    history: list[PastRevision] | None = None
    remark: str | None = None


class Entry(Struct, omit_defaults=True):
    title: str
    tags: list[str]
    updated: str
    snippet: str | None = None


class Page(Struct, omit_defaults=True):
    notes: list[Entry]
    total: int | None = None
    next_cursor: str | None = None
    remark: str | None = None


class Overview(Struct, omit_defaults=True):
    notes: int
    trash: int
    tags: dict[str, int]
    folders: dict[str, int]
    remark: str | None = None


def remark_from(*sentences: str | None) -> str | None:
    return " ".join(filter(None, sentences)) or None


def count(notes: int) -> str:
    return "1 note" if notes == 1 else f"{notes:,} notes"
