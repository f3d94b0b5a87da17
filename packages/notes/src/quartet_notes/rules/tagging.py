"""Giving a note tags. A file keeps them in its front matter; a row keeps them beside the text."""

from msgspec.structs import replace

from quartet_notes.markdown import tags_entry
from quartet_notes.markdown.meaning import meaning_of
from quartet_notes.model import names
from quartet_notes.model.note import Note


def given_tags(note: Note, *, in_file: bool) -> list[str]:
    return meaning_of(note.content).front_matter_tags if in_file else note.tags


def with_more_tags(note: Note, tags: list[str], *, in_file: bool) -> Note:
    if not tags:
        return note
    together = names.clean_tags(given_tags(note, in_file=in_file) + tags)
    return _with_front_matter_tags(note, together) if in_file else replace(note, tags=together)


def with_only_tags(note: Note, tags: list[str], *, in_file: bool) -> Note:
    """The #tags in its sentences stay: they are part of what the user wrote."""
    if in_file:
        return _with_front_matter_tags(note, tags)
    wanted = _keys(tags)
    kept = [tag for tag in given_tags(note, in_file=True) if names.tag_key(tag) in wanted]
    return replace(_with_front_matter_tags(note, kept), tags=tags)


def remark_on_hashtags(note: Note, tags: list[str]) -> str | None:
    wanted = _keys(tags)
    left = [tag for tag in meaning_of(note.content).hashtags if names.tag_key(tag) not in wanted]
    if not left:
        return None
    return f"Its text still has #{', #'.join(left[:10])}. Use old_text to remove a #tag."


def _with_front_matter_tags(note: Note, tags: list[str]) -> Note:
    meaning = meaning_of(note.content)
    only_in_sentences = _keys(meaning.hashtags) - _keys(meaning.front_matter_tags)
    tags = [tag for tag in tags if names.tag_key(tag) not in only_in_sentences]
    if _keys(tags) == _keys(meaning.front_matter_tags):
        return note
    return replace(note, content=tags_entry.with_tags(note.content, tags))


def _keys(tags: list[str]) -> set[str]:
    return set(map(names.tag_key, tags))
