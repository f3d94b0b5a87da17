"""The arguments of list_notes and edit_note, each as one value."""

from typing import Literal

import msgspec

from quartet_notes.errors import NoteError


class Listing(msgspec.Struct, frozen=True):
    """Which notes to list, and in what order."""

    tag: str | None = None
    folder: str | None = None
    since: str | None = None
    until: str | None = None
    links_to: str | None = None
    contains: str | None = None
    order: Literal["recent", "title"] = "recent"
    trash: bool = False


class Edit(msgspec.Struct, frozen=True):
    append: str | None = None
    old_text: str | None = None
    new_text: str | None = None
    section: str | None = None
    new_title: str | None = None
    tags: list[str] | None = None
    expected_revision: int | None = None

    def __post_init__(self) -> None:
        if self.new_text and not self.old_text:
            raise NoteError("new_text needs old_text, the passage that it replaces.")
        if self.old_text and self.new_text is None:
            raise NoteError("old_text needs new_text. To remove the passage, give an empty one.")
        changes_text = self.append or self.old_text
        if not (changes_text or self.new_title) and self.tags is None:
            raise NoteError("Nothing to change. Give append, old_text, new_title or tags.")
        if self.section and not changes_text:
            raise NoteError("section needs append or old_text.")
