"""What is worked out from each note so that it can be found: names, tags, links and words.

A long note is given to the search tables in parts, and an edit replaces only the parts that it
changed. A part's rowid is its note's id times PARTS, plus its number.
"""

import asyncio
import itertools
from collections import defaultdict
from typing import NamedTuple

from quartet_notes.language import words
from quartet_notes.markdown.meaning import Meaning, meaning_of
from quartet_notes.model import names
from quartet_notes.model.note import Note
from quartet_notes.storage.sql import Sql, as_json

PARTS = 64
_PART_CHARACTERS = 50_000  # the longest note then has 40 parts
_INSERTS = {
    "catalog": "INSERT OR REPLACE INTO catalog VALUES (?, ?, ?, ?)",
    "names": "INSERT OR IGNORE INTO names VALUES (?, ?, ?, ?)",
    "tags": "INSERT INTO tags VALUES (?, ?)",
    "links": "INSERT INTO links VALUES (?, ?, ?)",
    "search": "INSERT OR REPLACE INTO search (rowid, title, tags, content) VALUES (?, ?, ?, ?)",
    "stems": "INSERT OR REPLACE INTO stems (rowid, title, content) VALUES (?, ?, ?)",
}
Rows = dict[str, list[tuple[object, ...]]]


class _Entry(NamedTuple):
    note: Note
    indexed_parts: list[str]
    """The text that the search tables hold for it now."""


async def add(sql: Sql, notes: list[Note]) -> None:
    await _insert(sql, [_Entry(note, []) for note in notes])


async def update(sql: Sql, old: Note, new: Note) -> None:
    await _forget(sql, old, ("names", "tags", "links"), first_part=len(_parts(new.content)))
    await _insert(sql, [_Entry(new, _parts(old.content))])


async def hide(sql: Sql, note: Note) -> None:
    """A note in the trash keeps only its names, so that it can be asked for."""
    await _forget(sql, note, ("tags", "links"), first_part=0)


async def _forget(sql: Sql, note: Note, tables: tuple[str, ...], first_part: int) -> None:
    for table in tables:
        await sql(f"DELETE FROM {table} WHERE note_id = ?", note.id)
    numbers = range(first_part, len(_parts(note.content)))
    rowids = [(note.id * PARTS + number,) for number in numbers]
    for table in ("search", "stems"):
        await sql.many(f"DELETE FROM {table} WHERE rowid = ?", rowids)


async def _insert(sql: Sql, entries: list[_Entry]) -> None:
    for table, table_rows in (await asyncio.to_thread(_rows_for, entries)).items():
        await sql.many(_INSERTS[table], table_rows)


def _rows_for(entries: list[_Entry]) -> Rows:
    rows: Rows = defaultdict(list)
    for note, indexed_parts in entries:
        meaning = meaning_of(note.content)
        tags = meaning.all_tags(note.tags)
        rows["catalog"].append((note.id, note.location, names.key(note.folder), as_json(tags)))
        rows["names"] += _name_rows(note, meaning)
        if note.trashed:
            continue
        rows["tags"] += [(note.id, names.tag_key(tag)) for tag in tags]
        references = {names.address(link.reference) for link in meaning.links}
        rows["links"] += [(note.id, each, names.last_part(each)) for each in references]
        _add_word_rows(rows, note, tags, indexed_parts)
    return rows


def _name_rows(note: Note, meaning: Meaning) -> list[tuple[object, ...]]:
    addresses = [(names.address(name), False) for name in (note.title, note.location)]
    addresses += [(names.address(name), True) for name in meaning.other_names]
    return [(note.id, each, is_alias, names.last_part(each)) for each, is_alias in addresses]


def _add_word_rows(rows: Rows, note: Note, tags: list[str], indexed_parts: list[str]) -> None:
    for number, part in enumerate(_parts(note.content)):
        is_first = number == 0  # it holds the title and the tags too
        if not is_first and [part] == indexed_parts[number : number + 1]:
            continue
        title, tag_words = (note.title, " ".join(tags)) if is_first else ("", "")
        rowid = note.id * PARTS + number
        rows["search"].append((rowid, *map(words.searchable, (title, tag_words, part))))
        rows["stems"].append((rowid, *words.searchable_stems(title, part)))


def _parts(content: str) -> list[str]:
    """Each cut is at a space, if there is one near, so that it splits no word."""
    marks = range(_PART_CHARACTERS, len(content), _PART_CHARACTERS)
    cuts = [_space_before(content, mark) for mark in marks]
    return [content[start:end] for start, end in itertools.pairwise([0, *cuts, len(content)])]


def _space_before(content: str, position: int) -> int:
    found = max(content.rfind(space, position - 1000, position) for space in " \n")
    return found if found > 0 else position
