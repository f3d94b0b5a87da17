"""Setting the tags in the front matter. The user's comments and the list's layout stay."""

import re

from quartet_notes.errors import NoteError
from quartet_notes.markdown import front_matter, lines
from quartet_notes.markdown.front_matter import Entry
from quartet_notes.model import names

_ITEM_MARK = re.compile(r"[ \t]*- +")
_TOML_FRONT_MATTER = re.compile(r"\+\+\+[ \t]*[\r\n]")
_CANNOT_BE_SET = "The tags cannot be set in this front matter. Edit it with old_text."


def with_tags(text: str, tags: list[str]) -> str:
    """The text with one entry of tags, in the place of any that it had."""
    block = front_matter.block_of(text)
    old = block.find(front_matter.TAG_KEYS)
    if _TOML_FRONT_MATTER.match(text) or None in map(front_matter.tags_in, old):
        raise NoteError(_CANNOT_BE_SET)
    entry = _changed_entry(old[0], tags) if old else front_matter.dump({"tags": tags})
    if block is front_matter.NO_BLOCK:
        return lines.ended_like(text, f"---\n{entry}---\n") + text
    for repeat in reversed(old[1:]):
        text = text[: repeat.start] + text[repeat.end :]
    start, end = (old[0].start, old[0].end) if old else (block.end, block.end)
    changed = text[:start] + lines.ended_like(text, entry) + text[end:]
    if front_matter.is_valid(text) and not front_matter.is_valid(changed):
        raise NoteError(_CANNOT_BE_SET)
    return changed


def _changed_entry(old: Entry, tags: list[str]) -> str:
    written = lines.unified(old.text)
    first_line, *other_lines = written.removesuffix("\n").split("\n")
    marks = [mark[0] for line in other_lines if (mark := _ITEM_MARK.match(line))]
    if marks and tags:
        return "\n".join([first_line, *_changed_items(old, other_lines, marks[0], tags), ""])
    comment = front_matter.TAGS_COMMENT.search(first_line)
    entry = front_matter.dump({"tags": tags}, inline_lists=True).removesuffix("\n")
    return f"{entry}{comment[0] if comment else ''}\n"


def _changed_items(old: Entry, old_lines: list[str], mark: str, tags: list[str]) -> list[str]:
    """For a list with a tag on each line: unwanted lines go, and new ones come at the end."""
    wanted = set(map(names.tag_key, tags))
    kept_lines: list[str] = []
    kept_keys: set[str] = set()
    for line in old_lines:
        on_this_line = front_matter.tags_in(old._replace(text=f"tags:\n{line}")) or []
        keys = set(map(names.tag_key, on_this_line))
        if keys <= wanted:
            kept_lines.append(line)
            kept_keys |= keys
    added = [tag for tag in tags if names.tag_key(tag) not in kept_keys]
    added_lines = front_matter.dump({"tags": added}).splitlines()[1:]
    return kept_lines + [mark + line.removeprefix("- ") for line in added_lines]
