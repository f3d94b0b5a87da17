"""Bringing a file from any released format to today's. The caller holds one transaction."""

from quartet_notes.storage import index, rows, schema
from quartet_notes.storage.sql import Sql

_NOTES_AT_A_TIME = 200


async def _add_links_stems_and_folders(sql: Sql) -> None:
    for statement in (
        "ALTER TABLE history ADD COLUMN copies TEXT NOT NULL DEFAULT '[]'",
        "DROP INDEX notes_by_key",
        "CREATE INDEX notes_by_key ON notes (trashed, key)",
        "DROP INDEX files_by_digest",
        *schema.VAULT,
    ):
        await sql(statement)


STEPS = {2: _add_links_stems_and_folders}
"""Each step, by the format that it leads to."""
FORMAT = max(STEPS)


async def create(sql: Sql, application_id: int) -> None:
    for statement in (*schema.NOTES, *schema.VAULT, *schema.INDEX):
        await sql(statement)
    await sql(f"PRAGMA application_id = {application_id}")
    await sql(f"PRAGMA user_version = {FORMAT}")


async def upgrade(sql: Sql, version: int) -> None:
    for later in range(version + 1, FORMAT + 1):
        await STEPS[later](sql)
    await _rebuild_index(sql)
    await sql(f"PRAGMA user_version = {FORMAT}")


async def _rebuild_index(sql: Sql) -> None:
    for table in ("catalog", "names", "tags", "links", "search", "stems"):
        await sql(f"DROP TABLE IF EXISTS {table}")
    for statement in schema.INDEX:
        await sql(statement)
    last_id = 0
    while notes := await rows.select(sql, "id > ? ORDER BY id LIMIT ?", last_id, _NOTES_AT_A_TIME):
        await index.add(sql, notes)
        last_id = notes[-1].id
