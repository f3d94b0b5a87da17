"""What the tools return as `structuredContent`. Times are ISO 8601, in UTC."""

from typing import Literal

from msgspec import Struct

Outcome = Literal["created", "updated", "unchanged", "trashed", "restored"]


class Receipt(Struct):
    title: str
    revision: int
    outcome: Outcome


class AttachmentLink(Struct):
    name: str
    uri: str


class PastRevision(Struct):
    revision: int
    title: str
    updated: str


class NoteText(Struct, omit_defaults=True):
    title: str
    content: str
    revision: int
    tags: list[str]
    updated: str
    length: int
    next_start_index: int | None = None
    attachments: list[AttachmentLink] | None = None
    history: list[PastRevision] | None = None


class Entry(Struct, omit_defaults=True):
    title: str
    uri: str
    tags: list[str]
    updated: str
    snippet: str | None = None


class Page(Struct, omit_defaults=True):
    notes: list[Entry]
    total: int | None = None
    next_cursor: str | None = None
