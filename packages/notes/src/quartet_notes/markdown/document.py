"""A note as a file that import reads and export writes.

Import moves the title and the tags out of the front matter. Every other entry stays in the note's
text as it was written, so nothing is lost and an export puts it back.

An exported file starts with our own three entries: where the attachments went, the title and the
tags. If the note's text has a title or tags entry too, ours gets a prefix, since YAML forbids a
repeated key.
"""

import codecs
from typing import NamedTuple

import msgspec

from quartet_notes.errors import NoteError
from quartet_notes.markdown import front_matter, lines

OWN_KEY = "quartet-notes"
_OWN_ENTRIES = 3
# With DOS and old Mac encodings to choose from too, the detector misreads many short files.
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874"),
    *("iso8859-2", "koi8-r", "cp932", "euc-jp", "gb18030", "big5", "cp949"),
)
_BIG_ENDIAN = "-be-sig"  # Python reads either byte order after a BOM, but writes only one


class Document(NamedTuple):
    title: str | None
    tags: list[str]
    content: str
    locations: dict[str, str]
    """Attachments' paths in the folder, by their names in the text. Only exports have these."""


def decode(data: bytes) -> tuple[str, str]:
    """A file's text, and the encoding that it was in."""
    import chardet  # slow to import, and a folder that has not changed needs none

    guess = chardet.detect(
        data,
        include_encodings=ENCODINGS,
        max_bytes=len(data) + 1,
        compat_names=False,
        prefer_superset=False,
        no_match_encoding="utf-8",
    )
    encoding = guess["encoding"] or "utf-8"
    is_big_endian = data.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE))
    try:
        return data.decode(encoding), encoding + _BIG_ENDIAN if is_big_endian else encoding
    except UnicodeError:
        raise NoteError("It is not text in an encoding that we know. Save it as UTF-8.") from None


def encode(text: str, encoding: str) -> bytes:
    """The reverse of `decode`."""
    if encoding.endswith(_BIG_ENDIAN):
        return f"\ufeff{text}".encode(encoding.removesuffix("-sig"))
    return text.encode(encoding)


def parse(text: str) -> Document:
    is_export = text.startswith(f"---\n{OWN_KEY}:")
    if not is_export:  # an export's line ends are the note's own
        text = lines.unified(text)
    block = front_matter.block_of(text)
    document = Document(None, [], text, {})
    taken: dict[str, front_matter.Entry] = {}
    for entry in block.entries[:_OWN_ENTRIES] if is_export else block.entries:
        key = entry.key.removeprefix(f"{OWN_KEY}-")
        if key not in taken and (filled := _with_entry(document, key, entry)):
            document, taken[key] = filled, entry
    if not taken:
        return document
    return document._replace(content=_without(text, block, list(taken.values()), is_export))


def render(document: Document) -> bytes:
    # Editors read one block of front matter, so join the note's own if that reads back the same.
    own_keys = {entry.key for entry in front_matter.block_of(document.content).entries}
    text = _opening(document, own_keys) + document.content.removeprefix("---\n")
    if not (own_keys and parse(text) == document and front_matter.is_valid(text)):
        text = f"{_opening(document, set())}---\n{document.content}"
    return text.encode()


def _with_entry(document: Document, key: str, entry: front_matter.Entry) -> Document | None:
    """None unless the entry is one that we take, with a value that a note can hold."""
    if key in front_matter.TITLE_KEYS and (title := front_matter.title_in(entry)):
        return document._replace(title=title)
    if key in front_matter.TAG_KEYS and (tags := front_matter.tags_in(entry)) is not None:
        return document._replace(tags=document.tags + tags)
    if key == OWN_KEY:
        try:
            locations = msgspec.convert(front_matter.value_of(entry), dict[str, str])
        except msgspec.ValidationError:
            return None
        return document._replace(locations=locations)
    return None


def _without(
    text: str, block: front_matter.Block, taken: list[front_matter.Entry], is_export: bool
) -> str:
    others, done = "", block.start
    for entry in taken:
        others, done = others + text[done : entry.start], entry.end
    others += text[done : block.end]
    if others.strip():
        return f"---\n{others}{text[block.end :]}"
    body = text[block.body_start :]
    return body if is_export else body.lstrip("\n")


def _opening(document: Document, keys_in_use: set[str]) -> str:
    fields: dict[str, object] = {OWN_KEY: document.locations}
    for key, value in (("title", document.title), ("tags", document.tags)):
        fields[f"{OWN_KEY}-{key}" if key in keys_in_use else key] = value
    return "---\n" + front_matter.dump(fields)
