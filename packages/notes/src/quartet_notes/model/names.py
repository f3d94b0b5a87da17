"""Titles and tags: how they are tidied, when two are the same, and the URIs made from them."""

import re
import unicodedata
from collections.abc import Iterable
from urllib.parse import quote, unquote

from quartet_mcp.kit.text import CONTROL_CHARACTERS
from quartet_notes import limits
from quartet_notes.errors import NoteError

NOTE_URI = "notes://note/"
ATTACHMENT_URI = "notes://attachment/"
# Names are printed in terminals and questions, where these could rewrite what the user sees.
UNPRINTABLE = re.compile(f"[{CONTROL_CHARACTERS}\t\n\ud800-\udfff]")
# Phones curl quotes and lengthen dashes, and pasted text brings marks that take no room.
_AS_TYPED = str.maketrans("‘’“”‐–—", "''\"\"---", "\u00ad\u200b\u200e\u200f\ufe0f\ufeff")


def key(name: str) -> str:
    """What two spellings of one name share. Symbols and accents stay, so C++ is not C#."""
    if name.isascii():
        return " ".join(name.lower().split())
    folded = unicodedata.normalize("NFKC", name).casefold().translate(_AS_TYPED)
    return " ".join(unicodedata.normalize("NFKC", folded).split())


def address(name: str) -> str:
    """The key of a title or of a link's target, either of which may end in .md."""
    return key(name).removesuffix(".md")


def last_part(name: str) -> str:
    return name.rpartition("/")[2]


def tag_key(tag: str) -> str:
    return key(_bare(tag))


def clean_title(title: str) -> str:
    return _clean("title", title, limits.TITLE_CHARACTERS)


def clean_tags(tags: Iterable[str]) -> list[str]:
    """Split at commas, and drop blanks, repeats and the leading #. The first spelling wins."""
    distinct: dict[str, str] = {}
    for tag in filter(tag_key, map(_bare, ",".join(tags).split(","))):
        distinct.setdefault(tag_key(tag), _clean("tag", tag, limits.TAG_CHARACTERS))
        if len(distinct) > limits.TAGS_PER_NOTE:
            raise NoteError(f"A note can have at most {limits.TAGS_PER_NOTE} tags.")
    return list(distinct.values())


def note_uri(title: str) -> str:
    return NOTE_URI + quote(title, safe="")


def attachment_uri(attachment_id: str) -> str:
    return ATTACHMENT_URI + quote(attachment_id, safe="")


def key_of_uri(uri: str) -> str:
    return key(unquote(uri.removeprefix(NOTE_URI)))


def printable(text: str) -> str:
    """A file name must not be able to send commands to a terminal."""
    return UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def _bare(tag: str) -> str:
    return " ".join(tag.split()).lstrip("# ")


def _clean(kind: str, name: str, longest: int) -> str:
    name = " ".join(name.split())
    if not key(name):
        raise NoteError(f"The {kind} is empty.")
    if len(name) > longest:
        raise NoteError(f"The {kind} has {len(name):,} characters; the limit is {longest}.")
    if found := UNPRINTABLE.search(name):
        raise NoteError(f"The {kind} holds the unprintable character U+{ord(found[0]):04X}.")
    return name
