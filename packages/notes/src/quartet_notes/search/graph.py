"""The links between notes. A link is stored as written and resolved when asked for, so it
follows notes that come, go or move."""

import functools
import re

from quartet_notes.markdown.meaning import meaning_of
from quartet_notes.model import names
from quartet_notes.model.note import Note, is_note_file
from quartet_notes.search import lookup
from quartet_notes.storage.sql import Sql

_FILE_SUFFIX = r"(?i)\.[a-z][a-z0-9]{1,5}$"


async def links_from(sql: Sql, note: Note) -> tuple[list[str], list[str]]:
    """The titles of the notes that it links to, and the links that lead to no note."""
    links = {link.reference: link.target for link in meaning_of(note.content).links}
    if not links:
        return [], []
    targets = lookup.LinkTargets(await lookup.names_like(sql, links))
    titles, unresolved = [], []
    for reference, as_written in links.items():
        if found := targets.resolve(reference, note.folder):
            titles.append(found.title)
        elif is_note_file(as_written) or not re.search(_FILE_SUFFIX, as_written):
            unresolved.append(as_written)
    return list(dict.fromkeys(titles)), list(dict.fromkeys(unresolved))


async def links_to(sql: Sql, note: Note) -> dict[int, str]:
    """The titles of the other notes that link to it, by their ids."""
    rows = await sql(
        """SELECT id, title, folder, reference
        FROM links CROSS JOIN catalog USING (note_id) CROSS JOIN notes ON id = note_id
        WHERE name IN (SELECT name FROM names WHERE note_id = ?1) AND id != ?1 ORDER BY key""",
        note.id,
    )
    if not rows:
        return {}
    targets = lookup.LinkTargets(await lookup.names_like(sql, {row[3] for row in rows}))
    resolve = functools.cache(targets.resolve)
    return {
        source_id: title
        for source_id, title, folder, reference in rows
        if (found := resolve(reference, folder)) and found.note_id == note.id
    }


async def links_to_missing(sql: Sql, name: str) -> list[int]:
    """The notes that link to a name which no note has yet."""
    address = names.address(name)
    rows = await sql(
        "SELECT note_id, reference FROM links WHERE name = ?", names.last_part(address)
    )
    return [source_id for source_id, reference in rows if f"/{reference}".endswith(f"/{address}")]
