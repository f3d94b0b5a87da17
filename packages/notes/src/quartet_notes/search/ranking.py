"""Ranked search.

A note is scored twice by BM25: on its words, with English stems, and on its stems in other
languages. The better score counts. Only if nothing matches are the words tried as beginnings, and
after that as typos.
"""

from typing import Any

from quartet_mcp.kit import cursors
from quartet_notes import limits
from quartet_notes.errors import NoteError
from quartet_notes.language import snippets, typos, words
from quartet_notes.model import names
from quartet_notes.results import Page
from quartet_notes.search.listing import Integer, at_or_under, entry
from quartet_notes.storage.index import PARTS
from quartet_notes.storage.sql import Sql, as_json

_WORD_SCORE = "bm25(search, 4.0, 2.0, 1.0)"  # how much a word counts in title, tags and content
_STEM_SCORE = "bm25(stems, 4.0, 1.0)"
_NEIGHBOURS = 0.3  # how much two words in a row count, on top of each alone
_OTHER_FORM = 0.7  # how much another form of a word counts, beside the form that was typed
_WORDS_CORRECTED = 5


async def search(sql: Sql, question: str, limit: int, tag: str | None, cursor: str | None) -> Page:
    """Best first. A note whose name is the whole question leads."""
    if len(question) > limits.QUERY_CHARACTERS:
        raise NoteError(f"The query is over {limits.QUERY_CHARACTERS:,} characters long.")
    shape: Any = Integer
    offset = cursors.decode(cursor, shape, (question, tag)) if cursor else 0

    async def ranked(query: words.Query) -> list[Any]:
        return await _ranked(sql, query, names.address(question), tag, limit + 1, offset)

    query, remark = words.parse(question), None
    rows = await ranked(query) or await ranked(query._replace(exact=query.loose))
    if not rows and (corrected := await _corrected(sql, query.words)):
        rows = await ranked(words.parse(corrected))
        remark = f'Nothing matched as typed, so this searched for "{corrected}".' if rows else None
    next_cursor = cursors.encode(offset + limit, (question, tag)) if len(rows) > limit else None
    return Page([entry(*row) for row in rows[:limit]], next_cursor=next_cursor, remark=remark)


async def _ranked(
    sql: Sql, query: words.Query, name: str, tag: str | None, limit: int, offset: int
) -> list[Any]:
    """The inner queries rank by the index alone, so only one page of notes is read."""
    tagged = f"id IN (SELECT note_id FROM tags WHERE {at_or_under('key', '?1')})"
    return await sql(
        f"""WITH near (part, bonus) AS MATERIALIZED (
            SELECT rowid, {_NEIGHBOURS} * {_WORD_SCORE} FROM search WHERE search MATCH ?2
        ), scores (id, score) AS MATERIALIZED (
            SELECT search.rowid / {PARTS}, {_WORD_SCORE} + coalesce(bonus, 0)
            FROM search LEFT JOIN near ON part = search.rowid WHERE search MATCH ?3
            UNION ALL
            SELECT rowid / {PARTS}, ?4 * {_STEM_SCORE} FROM stems WHERE stems MATCH ?5
        )
        SELECT title, all_tags, updated, excerpt(content, ?6) FROM (
            SELECT id, min(score) AS best,
                (id IN (SELECT note_id FROM names WHERE name = ?7 AND ?8 IN (name, address)))
                + (id IN (SELECT id FROM notes WHERE trashed = 0 AND key = ?8)) AS leads
            FROM scores WHERE {tagged if tag else "true"}
            GROUP BY id ORDER BY leads DESC, best, id DESC LIMIT ?9 OFFSET ?10
        ) CROSS JOIN notes USING (id) CROSS JOIN catalog ON note_id = id
        ORDER BY leads DESC, best, id DESC""",
        names.tag_key(tag or ""),
        *(query.neighbours, query.exact),
        *(_OTHER_FORM * query.stem_weight, words.any_of(query.stems)),
        snippets.beginnings(query),
        *(names.last_part(name), name),
        *(limit, offset),
    )


async def _corrected(sql: Sql, typed: list[str]) -> str:
    """For each word, the near spelling that most notes have.

    Spellings with one stem match the same notes, so one that a note really has comes first.
    """
    corrected = []
    for word in typed[:_WORDS_CORRECTED]:
        corrected += await sql(
            """WITH found (spelling, notes) AS MATERIALIZED (
                SELECT value, (SELECT count(*) FROM search WHERE search MATCH '"' || value || '"')
                FROM json_each(?))
            SELECT spelling FROM found WHERE notes
            ORDER BY notes DESC, NOT EXISTS (
                SELECT 1 FROM search WHERE search MATCH '"' || spelling || '"'
                AND instr(title || ' ' || content, spelling)
            ), length(spelling), spelling LIMIT 1""",
            as_json(list(typos.near_spellings(word) - words.STOP_WORDS)),
        )
    return " ".join(spelling for (spelling,) in corrected)
