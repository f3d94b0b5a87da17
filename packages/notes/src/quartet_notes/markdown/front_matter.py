"""The block of YAML at the top of a note: reading its title, tags and aliases.

The block is never loaded whole. It is cut into entries, and each wanted entry is read alone. So a
mistake in one entry does not hide the others, and one can be changed while every other byte stays.
"""

import functools
import re
from typing import NamedTuple

import msgspec

from quartet_notes.errors import NoteError
from quartet_notes.markdown import lines
from quartet_notes.model import names

TITLE_KEYS = ("title",)
TAG_KEYS = ("tags", "tag")
ALIAS_KEYS = ("aliases", "alias")
TAGS_COMMENT = re.compile(r"(?:[ \t]+#[ \t]|(?<=\])[ \t]+#).*")  # but not the #b in tags: #a #b
_BLOCK = re.compile(r"\s*---[ \t]*\r?\n(.*?)^(?:---|\.\.\.)[ \t]*(?:\r?\n|\Z)", re.S | re.M)
_KEY = re.compile(r"^([^\s#\]}-][^\n:]*):", re.M)
_SHORT_ENTRY = 1000
_MOST_BRACKETS = 200  # the time that PyYAML takes grows with the square of the nesting


class Entry(NamedTuple):
    key: str
    start: int
    end: int
    text: str


class Block(NamedTuple):
    entries: list[Entry]
    start: int
    """Just after the opening line."""
    end: int
    """At the closing line."""
    body_start: int

    def find(self, keys: tuple[str, ...]) -> list[Entry]:
        return [entry for entry in self.entries if entry.key in keys]


NO_BLOCK = Block([], 0, 0, 0)


def block_of(text: str) -> Block:
    text = lines.for_patterns(text)
    found = _BLOCK.match(text)
    if not found:
        return NO_BLOCK
    start, end = found.span(1)
    keys = list(_KEY.finditer(text, start, end))
    if not keys:  # an empty block, or prose between two rules
        return NO_BLOCK if found[1].strip() else Block([], start, end, found.end())
    limits = [key.start() for key in keys[1:]] + [end]
    entries = [_entry(text, key, limit) for key, limit in zip(keys, limits, strict=True)]
    return Block(entries, start, end, found.end())


def title_in(entry: Entry) -> str | None:
    """None if the value cannot be a title."""
    try:
        return names.clean_title(msgspec.convert(value_of(entry), str))
    except (msgspec.ValidationError, NoteError):
        return None


def tags_in(entry: Entry) -> list[str] | None:
    """None if the value cannot be a note's tags."""
    value = value_of(entry)
    if isinstance(value, str):
        value = TAGS_COMMENT.sub("", value)
        value = value if re.search(r"[,;]", value) else ",".join(value.split())
    tags = _as_list(value)
    try:
        return None if tags is None else names.clean_tags(tags)
    except NoteError:
        return None


def aliases_in(entry: Entry) -> list[str]:
    return _as_list(value_of(entry)) or []


def value_of(entry: Entry) -> object:
    """What the writer meant, also where YAML would see a comment or a mistake."""
    as_typed = entry.text.partition(":")[2].rstrip().lstrip(" \t")
    if re.fullmatch(r"[\w#].*", as_typed) and "#" in as_typed:  # title: Bug #12, tags: #a #b
        return as_typed
    load = _load_again if len(entry.text) < _SHORT_ENTRY else _load
    value = load(re.sub(r"(?m)^([ \t]*- +)#", r"\1", entry.text).replace("\n\t", "\n  "))
    if value is None and re.fullmatch(r"(\w|\[#).*", as_typed):  # title: Plan: part 2
        return as_typed
    return value


def is_valid(text: str) -> bool:
    """Whether other programs can read the block as YAML."""
    import yaml

    block = block_of(text)
    try:
        fields = yaml.load(text[block.start : block.end], yaml.BaseLoader) or {}
    except (yaml.YAMLError, RecursionError):
        return False
    return len(fields) == len(block.entries)  # PyYAML accepts a repeated key; others do not


def dump(fields: dict[str, object], *, inline_lists: bool = False) -> str:
    import yaml  # slow to import, and most calls meet no front matter

    style = None if inline_lists else False
    return yaml.safe_dump(
        fields, allow_unicode=True, sort_keys=False, width=100_000, default_flow_style=style
    )


def _entry(text: str, key: re.Match[str], limit: int) -> Entry:
    """Comments and blank lines after a value are not part of it."""
    kept = text[key.start() : limit].splitlines(keepends=True)
    while not kept[-1].strip() or kept[-1].lstrip().startswith("#"):
        kept.pop()
    own = "".join(kept)
    return Entry(key[1].strip("\"' \t").lower(), key.start(), key.start() + len(own), own)


def _as_list(value: object) -> list[str] | None:
    if value in ("null", "~"):  # how YAML libraries write that there are none
        return []
    if isinstance(value, str):
        return re.split(r"[,;]", value.strip("[]"))
    try:
        return msgspec.convert(value, list[str])
    except msgspec.ValidationError:
        return None


def _load(entry: str) -> object:
    """The base loaders build only text, lists and dicts: the title 007 and the tag `no` stay so."""
    import yaml

    if entry.count("[") + entry.count("{") > _MOST_BRACKETS:
        return None
    # The C loader is ten times as fast, but deep nesting in a long entry would overflow its stack.
    can_use_c = yaml.__with_libyaml__ and len(entry) < _SHORT_ENTRY
    try:
        [value] = yaml.load(entry, yaml.CBaseLoader if can_use_c else yaml.BaseLoader).values()
    except (yaml.YAMLError, RecursionError, ValueError, AttributeError):
        return None
    return value


_load_again = functools.lru_cache(maxsize=1000)(_load)  # many notes have the same tags line
