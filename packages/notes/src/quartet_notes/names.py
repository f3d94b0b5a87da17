"""Titles and tags: how they are tidied, when two are the same, and the URIs made from them."""

import re
import unicodedata
from collections.abc import Iterable
from urllib.parse import quote, unquote

from quartet_notes import limits
from quartet_notes.errors import NoteError

NOTE_URI = "notes://note/"
ATTACHMENT_URI = "notes://attachment/"
# Names are printed in terminals and questions, where these could rewrite what the user sees.
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202d\u202e\ud800-\udfff]")


def key(name: str) -> str:
    """What two spellings of one name share. Punctuation stays, so C++ is not C#."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return " ".join(unicodedata.normalize("NFKC", folded).split())


def tag_key(tag: str) -> str:
    return key(_bare(tag))


def clean_title(title: str) -> str:
    return _clean("title", title, limits.TITLE_CHARACTERS)


def clean_tags(tags: Iterable[str]) -> list[str]:
    """Drop blanks, repeats and the leading #. The first spelling of each tag wins."""
    distinct: dict[str, str] = {}
    for tag in filter(None, map(_bare, tags)):
        distinct.setdefault(tag_key(tag), _clean("tag", tag, limits.TAG_CHARACTERS))
        if len(distinct) > limits.TAGS_PER_NOTE:
            raise NoteError(f"A note can have at most {limits.TAGS_PER_NOTE} tags.")
    return list(distinct.values())


def note_uri(title: str) -> str:
    return NOTE_URI + quote(title, safe="")


def key_of_uri(uri: str) -> str:
    return key(unquote(uri.removeprefix(NOTE_URI)))


def _bare(tag: str) -> str:
    return " ".join(tag.split()).lstrip("# ")


def _clean(kind: str, name: str, longest: int) -> str:
    name = " ".join(name.split())
    if not name:
        raise NoteError(f"The {kind} is empty.")
    if len(name) > longest:
        raise NoteError(f"The {kind} has {len(name):,} characters; the limit is {longest}.")
    if found := UNPRINTABLE.search(name):
        raise NoteError(f"The {kind} holds the unprintable character U+{ord(found[0]):04X}.")
    return name
