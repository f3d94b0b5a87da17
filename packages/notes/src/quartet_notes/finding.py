"""Finding notes: lists, ranked search, completion, and guesses at a mistyped title."""

import asyncio
import difflib
from typing import Any, Literal

import msgspec

from quartet_notes import cursors, limits, names, snippets, words
from quartet_notes.database import Database, Sql
from quartet_notes.errors import NoteError
from quartet_notes.note import iso_time
from quartet_notes.results import Entry, Page

# A tag also finds the tags nested under it: work finds work/acme. "0" sorts just after "/".
_TAGGED = "SELECT note_id FROM tags WHERE key = ?1 OR (key > ?1 || '/' AND key < ?1 || '0')"
_RANK = "bm25(search, 4.0, 2.0, 1.0)"  # how much a word counts in title, tags and content
_NEIGHBOURS = 0.3  # how much two words in a row count, on top of each alone
_COMPLETIONS = 100  # the most that the protocol allows


class Finder:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def page(
        self,
        *,
        limit: int,
        tag: str | None = None,
        order: Literal["recent", "title"] = "recent",
        trash: bool = False,
        cursor: str | None = None,
    ) -> Page:
        """A cursor names the last note seen, so notes that come and go do not shift the rest."""
        if trash and tag:
            raise NoteError("The trash cannot be filtered by tag. Leave out one of the two.")
        where = "trashed > 0" if trash else "trashed = 0"
        values: list[object] = []
        if tag:
            where += f" AND +id IN ({_TAGGED})"  # the + keeps SQLite on the ordered index
            values.append(names.tag_key(tag))
        count = f"(SELECT DISTINCT * FROM ({_TAGGED}))" if tag else f"notes WHERE {where}"

        column, direction, beyond = "trashed" if trash else "updated", "DESC", "<"
        shape: Any = tuple[cursors.Integer, cursors.Integer]
        if order == "title":
            column, direction, beyond, shape = "key", "ASC", ">", tuple[str, cursors.Integer]
        place = cursors.decode(cursor, shape) if cursor else ()
        if place:
            where += f" AND ({column}, id) {beyond} (?, ?)"
        async with self._database.reading() as sql:
            rows = await sql(
                f"""SELECT title, tags, updated, {column}, id FROM notes WHERE {where}
                ORDER BY {column} {direction}, id {direction} LIMIT ?""",
                *values,
                *place,
                limit + 1,
            )
            # Counting reads the whole index, so only the first page does it.
            total = None if cursor else (await sql(f"SELECT count(*) FROM {count}", *values))[0][0]
        next_cursor = cursors.encode(rows[limit - 1][3:]) if len(rows) > limit else None
        return Page([_entry(*row[:3]) for row in rows[:limit]], total, next_cursor)

    async def search(
        self, question: str, *, limit: int, tag: str | None = None, cursor: str | None = None
    ) -> Page:
        """Best first. A note whose title is the whole question leads."""
        if len(question) > limits.QUERY_CHARACTERS:
            raise NoteError(f"The query is over {limits.QUERY_CHARACTERS:,} characters long.")
        query = words.parse(question)
        shape: Any = cursors.Integer
        offset = max(0, cursors.decode(cursor, shape)) if cursor else 0
        rows = []
        async with self._database.reading() as sql:
            for expression in (query.exact, query.loose):
                # The inner query ranks by the index alone; only one page of notes is read.
                rows = await sql(
                    f"""WITH near (id, bonus) AS MATERIALIZED (
                        SELECT rowid, {_NEIGHBOURS} * {_RANK} FROM search WHERE search MATCH ?7)
                    SELECT title, tags, updated, excerpt(content, ?2) FROM (
                        SELECT search.rowid AS id, iif(
                            search.rowid = (SELECT id FROM notes WHERE trashed = 0 AND key = ?3),
                            -1e9, {_RANK} + coalesce(bonus, 0)) AS score
                        FROM search LEFT JOIN near ON near.id = search.rowid WHERE search MATCH ?4
                        {f"AND +search.rowid IN ({_TAGGED})" if tag else ""}
                        ORDER BY score, id DESC LIMIT ?5 OFFSET ?6
                    ) CROSS JOIN notes USING (id) ORDER BY score, id DESC""",
                    names.tag_key(tag or ""),
                    snippets.beginnings(query.words),
                    names.key(question),
                    expression,
                    limit + 1,
                    offset,
                    query.neighbours,
                )
                if rows:
                    break
        next_cursor = cursors.encode(offset + limit) if len(rows) > limit else None
        return Page([_entry(*row) for row in rows[:limit]], next_cursor=next_cursor)

    async def complete_title(self, typed: str) -> list[str]:
        """Titles that start with what was typed, then titles that hold it."""
        live = "SELECT title FROM notes INDEXED BY notes_by_key WHERE trashed = 0"
        async with self._database.reading() as sql:
            rows = await sql(
                f"""{live} AND key >= ?1 AND key < ?1 || char(0x10FFFF)
                UNION ALL {live} AND instr(key, ?1) > 1 LIMIT ?2""",
                names.key(typed),
                _COMPLETIONS,
            )
        return [title for (title,) in rows]

    async def complete_tag(self, typed: str) -> list[str]:
        async with self._database.reading() as sql:
            rows = await sql(
                "SELECT DISTINCT key FROM tags WHERE key >= ?1 AND key < ?1 || char(0x10FFFF) "
                "ORDER BY key LIMIT ?2",
                names.tag_key(typed),
                _COMPLETIONS,
            )
        return [tag for (tag,) in rows]


async def close_titles(sql: Sql, title: str) -> list[str]:
    """The titles most like one that does not exist."""
    wanted = names.key_of_uri(title)[: limits.TITLE_CHARACTERS]  # a model may pass the link
    # Comparing with every title is too slow in a large notebook. The one meant is nearly always
    # recent, next to it in the alphabet, or has one of its words.
    live = "SELECT key, title FROM notes WHERE trashed = 0"
    rows = await sql(
        f"""SELECT * FROM ({live} ORDER BY updated DESC LIMIT 200)
        UNION SELECT * FROM ({live} AND key < ?1 ORDER BY key DESC LIMIT 10)
        UNION SELECT * FROM ({live} AND key > ?1 ORDER BY key LIMIT 10)
        UNION SELECT key, title FROM notes WHERE id IN (
            SELECT rowid FROM search WHERE search MATCH ?2 ORDER BY {_RANK} LIMIT 20)""",
        wanted,
        f"title: ({words.parse(wanted).exact})",
    )
    titles: dict[str, str] = dict(rows)
    alike = await asyncio.to_thread(difflib.get_close_matches, wanted, titles, n=5)
    longer = sorted((key for key in titles if wanted and wanted in key), key=len)
    return [titles[key] for key in dict.fromkeys(alike + longer)][:5]


def _entry(title: str, tags: str, updated: int, snippet: str | None = None) -> Entry:
    uri = names.note_uri(title)
    return Entry(title, uri, msgspec.json.decode(tags), iso_time(updated), snippet)
