"""The feed of recent changes. It lives in the file, so every process hears of every write."""

from typing import NamedTuple

from quartet_notes.model import names
from quartet_notes.model.note import now
from quartet_notes.storage.sql import Sql, as_json


class News(NamedTuple):
    changed_uris: list[str]
    list_changed: bool


async def record(sql: Sql, titles: list[str], *, listed: bool) -> None:
    await sql.many(
        "INSERT INTO changes (time, key, listed) VALUES (?, ?, ?)",
        [(now(), names.key(title), listed) for title in titles],
    )


async def record_a_restore(sql: Sql) -> None:
    """The clock gives an id beyond every reader's place in the file that this one replaces."""
    await sql("DELETE FROM changes")
    await sql("INSERT INTO changes VALUES (?1, ?1, NULL, 1)", now())


class Feed:
    """One reader's place in the feed, starting at a moment in time."""

    def __init__(self, since: int) -> None:
        self._since = since
        self._seen: int | None = None

    async def news(self, sql: Sql, watched: set[str]) -> News:
        """What has changed since the last call."""
        if self._seen is None:
            [(self._seen,)] = await sql(
                "SELECT coalesce(max(id), 0) FROM changes WHERE time < ?", self._since
            )
        rows = await sql("SELECT id, key, listed FROM changes WHERE id > ?", self._seen)
        # An older copy of the file ends before our place.
        rows = rows or await sql(
            "SELECT id, NULL, 1 FROM (SELECT max(id) AS id FROM changes) WHERE id < ?", self._seen
        )
        if not rows:
            return News([], False)
        keys = {key for _, key, _ in rows}
        missed_some = rows[0][0] != self._seen + 1 or None in keys
        self._seen = rows[-1][0]
        uris = [uri for uri in watched if uri.startswith(names.NOTE_URI)]
        if missed_some:
            return News(uris, True)
        return News(await _naming(sql, uris, keys), any(listed for _, _, listed in rows))


async def _naming(sql: Sql, uris: list[str], keys: set[str]) -> list[str]:
    """The URIs that name one of these notes: by its title, the end of its path, or an alias."""
    if not uris:
        return []
    rows = await sql(
        """SELECT address FROM notes JOIN names ON note_id = id
        WHERE key IN (SELECT value FROM json_each(?))""",
        as_json(list(keys)),
    )
    endings: set[str] = set()
    for address in [*map(names.address, keys), *(address for (address,) in rows)]:
        parts = address.split("/")
        endings.update("/".join(parts[start:]) for start in range(len(parts)))
    return [uri for uri in uris if names.address(names.key_of_uri(uri)) in endings]
