"""Emptying the trash: the only code that destroys text."""

from typing import NamedTuple

from quartet_notes import names
from quartet_notes.database import Database
from quartet_notes.store import as_json


class Trashed(NamedTuple):
    id: int
    when: int
    title: str


class Trash:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def contents(self, title: str | None = None) -> list[Trashed]:
        """What is in the trash, or what has that title there, oldest first."""
        async with self._database.reading() as sql:
            rows = await sql(
                """SELECT id, trashed, title FROM notes
                WHERE trashed > 0 AND (?1 IS NULL OR key = ?1) ORDER BY trashed""",
                names.key(title) if title else None,
            )
        return [Trashed(*row) for row in rows]

    async def destroy(self, agreed: list[Trashed]) -> int:
        """Erase these notes and their history, sparing any that left the trash meanwhile."""
        async with self._database.writing() as sql:
            gone = await sql(
                """DELETE FROM notes WHERE (id, trashed) IN (
                    SELECT value ->> 0, value ->> 1 FROM json_each(?)) RETURNING id""",
                as_json(agreed),
            )
            await sql(
                """DELETE FROM media WHERE id NOT IN (
                    SELECT value ->> 'id' FROM notes, json_each(attachments) UNION
                    SELECT value ->> 'id' FROM history, json_each(attachments))"""
            )
            await sql(
                """UPDATE changes SET key = NULL WHERE NOT EXISTS (
                    SELECT 1 FROM notes WHERE trashed = 0 AND notes.key = changes.key)"""
            )
            # FTS5 only marks a deleted note's words; they go when the index is rewritten.
            await sql("INSERT INTO search (search) VALUES ('optimize')")
        async with self._database.reading() as sql:
            await sql("PRAGMA wal_checkpoint(TRUNCATE)")  # the log holds old pages too
        return len(gone)
