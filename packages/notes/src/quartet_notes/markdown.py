"""A note as a Markdown file, in both directions.

From the front matter we take the title, the tags and our own entry. Every other entry stays in
the note's text as it was written, so nothing is lost and an export puts it back.
"""

import re
from typing import Any, NamedTuple

import chardet
import msgspec
import yaml

from quartet_notes import embeds, limits, names
from quartet_notes.errors import NoteError

# Marks an exported file, whose text and tags are exact, and says where its attachments went.
OWN_KEY = "quartet-notes"
# With DOS and old Mac encodings to choose from too, the detector misreads many short files.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874"),
    *("iso8859-2", "koi8-r", "cp932", "euc-jp", "gb18030", "big5", "cp949"),
)
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.S | re.M)
_ENTRY_START = re.compile(r"^(?=[^\s#\]}-][^\n]*:)", re.M)
_WANTED = re.compile(rf"""["']?(title|tags?|{OWN_KEY})["']?[ \t]*:""", re.I)


class Document(NamedTuple):
    title: str | None
    tags: list[str]
    content: str
    locations: dict[str, str]
    """Attachments' paths in the folder, by their names in the text. Only exports have these."""


def decode(data: bytes) -> tuple[str, str]:
    """A file's text, and the encoding that it was in."""
    guesses = chardet.detect_all(
        data.replace(b"\x1b", b" "),  # or the colour codes of a pasted log would look binary
        ignore_threshold=True,
        include_encodings=ENCODINGS,
        max_bytes=len(data) + 1,
        compat_names=False,
        no_match_encoding="utf-8",
    )
    # A few words fit several encodings nearly as well, and Windows-1252 is by far the commonest.
    best = max(guesses, key=lambda g: g["confidence"] * (1.5 if g["encoding"] == "cp1252" else 1))
    encoding = best["encoding"]
    if encoding is None:
        raise NoteError("It is not text in an encoding that we know. Save it as UTF-8 with BOM.")
    return data.decode(encoding), encoding


def parse(text: str) -> Document:
    if not text.startswith(f"---\n{OWN_KEY}:"):  # an export's line endings are the note's own
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    fields: dict[str, Any] = {}
    if front := _FRONT_MATTER.match(text):
        others = "".join(
            entry for entry in _ENTRY_START.split(front[1]) if not _take(entry, fields)
        )
        if fields:
            body = text[front.end() :]
            bare = body if OWN_KEY in fields else body.lstrip("\n")
            text = f"---\n{others}---\n{body}" if others.strip() else bare
    tags = fields.get("tags", []) + fields.get("tag", [])
    if OWN_KEY not in fields:
        tags += embeds.inline_tags(text)
    tags = list(dict.fromkeys(tags))[: limits.TAGS_PER_NOTE]  # a chat log has hundreds of #words
    return Document(fields.get("title"), tags, text, fields.get(OWN_KEY, {}))


def render(document: Document) -> bytes:
    fields = {OWN_KEY: document.locations, "title": document.title, "tags": document.tags}
    ours = "---\n" + yaml.safe_dump(fields, allow_unicode=True, sort_keys=False, width=10_000)
    text = f"{ours}---\n{document.content}"
    # Editors read one block of front matter, so join the note's own if that reads back the same.
    joined = ours + document.content.removeprefix("---\n")
    if document.content.startswith("---\n") and parse(joined) == document:
        text = joined
    # Text with control characters would pass for a binary file without the BOM.
    return text.encode("utf-8-sig" if re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", text) else "utf-8")


def _take(entry: str, fields: dict[str, Any]) -> bool:
    """Add an entry to the fields, if it is one of ours and a note can hold its value."""
    wanted = _WANTED.match(entry)
    if not wanted or (key := wanted[1].lower()) in fields:
        return False
    value = _value(entry, entry[wanted.end() :].rstrip().lstrip(" \t"))
    try:
        if key == "title":
            fields[key] = names.clean_title(msgspec.convert(value, str))
        elif key == OWN_KEY:
            fields[key] = msgspec.convert(value, dict[str, str])
        else:
            fields[key] = names.clean_tags(_tags(value))
    except (msgspec.ValidationError, NoteError):
        return False
    return True


def _tags(value: object) -> list[str]:
    if value in ("null", "~"):  # how YAML libraries write that there are none
        return []
    if isinstance(value, str):
        return re.split(r"[,;]" if re.search(r"[,;]", value) else r"\s", value.strip("[]"))
    return msgspec.convert(value, list[str])


def _value(entry: str, as_typed: str) -> object:
    """What the writer meant, also where YAML would see a comment or a mistake."""
    if re.fullmatch(r"[\w#].*", as_typed) and "#" in as_typed:  # title: Bug #12, tags: #a #b
        return as_typed
    entry = re.sub(r"(?m)^([ \t]*- +)#", r"\1", entry).replace("\n\t", "\n  ")
    try:
        # BaseLoader builds only text, lists and dicts: the title 007 and the tag `no` stay so.
        [value] = yaml.load(entry, yaml.BaseLoader).values()
    except (yaml.YAMLError, RecursionError, ValueError, AttributeError):
        # title: Plan: part 2, tags: [#a, #b]
        return as_typed if re.fullmatch(r"(\w|\[#).*", as_typed) else None
    return value
