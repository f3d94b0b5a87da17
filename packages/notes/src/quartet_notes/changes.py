"""The feed of recent changes. It lives in the file, so every process hears of every write."""

from quartet_notes import names
from quartet_notes.database import Database, Sql
from quartet_notes.note import now


async def record(sql: Sql, title: str, *, listed: bool) -> None:
    await sql(
        "INSERT INTO changes (time, key, listed) VALUES (?, ?, ?)", now(), names.key(title), listed
    )


class Feed:
    """One reader's place in the feed, starting at a moment in time."""

    def __init__(self, database: Database, since: int) -> None:
        self._database = database
        self._since = since
        self._seen: int | None = None

    async def news(self, watched: set[str]) -> tuple[list[str], bool]:
        """Which watched note URIs changed since the last call, and whether the list did."""
        async with self._database.reading() as sql:
            if self._seen is None:
                [(self._seen,)] = await sql(
                    "SELECT coalesce(max(id), 0) FROM changes WHERE time < ?", self._since
                )
            rows = await sql("SELECT id, key, listed FROM changes WHERE id > ?", self._seen)
            # A restored backup ends before our place.
            rows = rows or await sql(
                "SELECT id, NULL, 1 FROM (SELECT max(id) AS id FROM changes) WHERE id < ?",
                self._seen,
            )
        if not rows:
            return [], False
        keys = {key for _, key, _ in rows}
        # Once rows are forgotten or blanked, any note may be among them.
        missed = rows[0][0] != self._seen + 1 or None in keys
        self._seen = rows[-1][0]
        notes = [uri for uri in watched if uri.startswith(names.NOTE_URI)]
        changed = [uri for uri in notes if missed or names.key_of_uri(uri) in keys]
        return changed, missed or any(listed for _, _, listed in rows)
