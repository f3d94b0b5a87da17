"""What the index knows of each note's file: the table `vault_files`."""

from pathlib import Path
from typing import NamedTuple

import msgspec

from quartet_notes.errors import NoteError
from quartet_notes.storage.database import Database
from quartet_notes.storage.sql import Sql, as_json


class Record(NamedTuple):
    note_id: int
    path: str | None
    """None if a tool deleted the file. A new file at that path is then a new note."""
    stamp: str | None
    """None if the file is gone."""
    digest: str
    encoding: str
    mode: int


async def stamps(sql: Sql) -> dict[str, str]:
    """Of the files that were there when we last looked. One value crosses much faster than rows."""
    [(packed,)] = await sql(
        "SELECT json_group_object(path, stamp) FROM vault_files WHERE stamp IS NOT NULL"
    )
    return msgspec.json.decode(packed, type=dict[str, str])


async def at_paths(sql: Sql, paths: list[str]) -> dict[str, Record]:
    found = await _select(sql, "path IN (SELECT value FROM json_each(?))", as_json(paths))
    return {record.path: record for record in found if record.path}


async def vanished(sql: Sql, digests: list[str]) -> list[Record]:
    """The files with these bytes that another program removed, or moved."""
    return await _select(
        sql,
        "stamp IS NULL AND path IS NOT NULL AND digest IN (SELECT value FROM json_each(?))",
        as_json(digests),
    )


async def of_note(sql: Sql, note_id: int) -> Record:
    [record] = await _select(sql, "note_id = ?", note_id)
    return record


async def save(sql: Sql, records: list[Record]) -> None:
    """A note in the trash gives up its path to the note that has the file now."""
    await sql.many(
        "UPDATE vault_files SET path = NULL, stamp = NULL WHERE note_id != ? AND path = ?",
        [(record.note_id, record.path) for record in records],
    )
    await sql.many("INSERT OR REPLACE INTO vault_files VALUES (?, ?, ?, ?, ?, ?)", records)


async def claim(database: Database, root: Path) -> None:
    """An index serves one folder. It follows a folder that has moved."""
    async with database.reading() as sql:
        recorded = [Path(each) for (each,) in await sql("SELECT root FROM vault")]
    if recorded == [root]:
        return
    if recorded and recorded[0].is_dir() and not recorded[0].samefile(root):
        raise NoteError(f"{database.path} is the index of {recorded[0]}. Give another --db.")
    async with database.writing() as sql:
        await sql("DELETE FROM vault")
        await sql("INSERT INTO vault VALUES (?)", str(root).encode(errors="replace").decode())


async def _select(sql: Sql, condition: str, *values: object) -> list[Record]:
    rows = await sql(f"SELECT * FROM vault_files WHERE {condition}", *values)
    return [Record(*row) for row in rows]
