"""Emptying the trash: the only code that destroys text."""

from typing import NamedTuple

from quartet_notes.model import names
from quartet_notes.storage.database import Database
from quartet_notes.storage.sql import as_json


class Trashed(NamedTuple):
    id: int
    when: int
    title: str


class Trash:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def contents(self, title: str | None = None) -> list[Trashed]:
        """What is in the trash, or what has that name there, oldest first."""
        async with self._database.reading() as sql:
            rows = await sql(
                """SELECT id, trashed, title FROM notes
                WHERE trashed > 0 AND (?1 IS NULL OR key = ?1 OR id IN (
                    SELECT note_id FROM names WHERE ?2 IN (name, address)))
                ORDER BY trashed""",
                names.key(title) if title else None,
                names.address(title or ""),
            )
        return [Trashed(*row) for row in rows]

    async def destroy(self, agreed: list[Trashed]) -> int:
        """Erase these notes and their history, sparing any that left the trash meanwhile."""
        async with self._database.writing() as sql:
            gone = await sql(
                """DELETE FROM notes WHERE (id, trashed) IN (
                    SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]')
                    FROM json_each(?)) RETURNING id""",
                as_json(agreed),
            )
            await sql(
                """DELETE FROM media WHERE id NOT IN (
                    SELECT json_extract(value, '$.id') FROM notes, json_each(attachments) UNION
                    SELECT json_extract(value, '$.id') FROM history, json_each(attachments))"""
            )
            await sql(
                """UPDATE changes SET key = NULL WHERE NOT EXISTS (
                    SELECT 1 FROM notes WHERE trashed = 0 AND notes.key = changes.key)"""
            )
            # FTS5 only marks a deleted note's words; they go when the index is rewritten.
            for table in ("search", "stems"):
                await sql(f"INSERT INTO {table} ({table}) VALUES ('optimize')")
        return len(gone)
