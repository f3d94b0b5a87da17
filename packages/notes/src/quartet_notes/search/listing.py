"""Lists of notes, the overview of tags and folders, and completion."""

import datetime
from collections import Counter
from typing import Annotated, Any

import msgspec

from quartet_mcp.kit import cursors
from quartet_notes import limits
from quartet_notes.errors import NoteError
from quartet_notes.model import names
from quartet_notes.model.note import iso_time
from quartet_notes.requests import Listing
from quartet_notes.results import Entry, Overview, Page, remark_from
from quartet_notes.storage.sql import Sql, as_json

Integer = Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)]  # what SQLite can hold
_COMPLETIONS = 100  # the most that the protocol allows


def at_or_under(column: str, value: str) -> str:
    """A condition by which work also finds work/acme. "0" sorts just after "/"."""
    return f"({column} = {value} OR ({column} > {value} || '/' AND {column} < {value} || '0'))"


def entry(title: str, tags: str, updated: int, snippet: str | None) -> Entry:
    return Entry(title, msgspec.json.decode(tags), iso_time(updated, "minutes"), snippet)


async def page(
    sql: Sql, listing: Listing, linking: list[int] | None, limit: int, cursor: str | None
) -> Page:
    """A cursor names the last note seen, so notes that come and go do not shift the rest."""
    values: list[object] = []
    where = " AND ".join(_conditions(listing, linking, values))
    # Counting reads the whole index, so only the first page does it.
    total = None
    if not cursor:
        [(total,)] = await sql(f"SELECT count(*) FROM notes WHERE {where}", *values)

    column, direction, beyond = "trashed" if listing.trash else "updated", "DESC", "<"
    shape: Any = tuple[Integer, Integer]
    if listing.order == "title":
        column, direction, beyond, shape = "key", "ASC", ">", tuple[str, Integer]
    if cursor:
        place, last_id = (_bind(values, each) for each in cursors.decode(cursor, shape, listing))
        where += f" AND ({column}, id) {beyond} ({place}, {last_id})"
    snippet = "NULL"
    if listing.contains:
        snippet = f"lines_holding(content, {_bind(values, listing.contains)})"
    rows = await sql(
        f"""SELECT title, all_tags, updated, {snippet}, {column}, id
        FROM notes CROSS JOIN catalog ON note_id = id WHERE {where}
        ORDER BY {column} {direction}, id {direction} LIMIT {_bind(values, limit + 1)}""",
        *values,
    )
    next_cursor = cursors.encode(rows[limit - 1][4:], listing) if len(rows) > limit else None
    return Page([entry(*row[:4]) for row in rows[:limit]], total, next_cursor)


def _conditions(listing: Listing, linking: list[int] | None, values: list[object]) -> list[str]:
    """The + before id keeps SQLite on the index that gives the order."""
    if listing.trash and (listing.tag or listing.links_to):
        raise NoteError("The trash cannot be filtered by tag or by link.")
    conditions = ["trashed > 0" if listing.trash else "trashed = 0"]
    if listing.tag:
        tagged = at_or_under("key", _bind(values, names.tag_key(listing.tag)))
        conditions.append(f"+id IN (SELECT note_id FROM tags WHERE {tagged})")
    if folder := names.key(listing.folder or "").replace("\\", "/").strip("/"):
        inside = at_or_under("folder", _bind(values, folder))
        conditions.append(f"+id IN (SELECT note_id FROM catalog WHERE {inside})")
    if linking is not None:
        ids = _bind(values, as_json(linking))
        conditions.append(f"+id IN (SELECT value FROM json_each({ids}))")
    if listing.since:
        conditions.append(f"updated >= {_bind(values, _span('since', listing.since)[0])}")
    if listing.until:
        conditions.append(f"updated < {_bind(values, _span('until', listing.until)[1])}")
    if listing.contains:
        conditions.append(f"holds(content, {_bind(values, listing.contains)})")
    return conditions


def _bind(values: list[object], value: object) -> str:
    """Add a value for the statement, and give its placeholder."""
    values.append(value)
    return f"?{len(values)}"


def _span(argument: str, typed: str) -> tuple[int, int]:
    """When a day or a minute starts and ends. With no offset, it is in the user's time zone."""
    typed = typed.strip()
    is_a_day = len(typed) <= len("2027-01-31")
    try:
        start = datetime.datetime.fromisoformat(typed)
        end = start + (datetime.timedelta(days=1) if is_a_day else datetime.timedelta(minutes=1))
        return round(start.timestamp() * 1e6), round(end.timestamp() * 1e6)
    except (ValueError, OverflowError, OSError):
        raise NoteError(f"{argument} must be a date such as 2027-01-31.") from None


async def overview(sql: Sql) -> Overview:
    [(notes, trash)] = await sql(
        "SELECT count(*) FILTER (WHERE NOT trashed), count(*) FILTER (WHERE trashed) FROM notes"
    )
    tags = Counter(dict(await sql("SELECT key, count(*) FROM tags GROUP BY key")))
    folders: Counter[str] = Counter()
    for location, inside in await sql(
        """SELECT location, count(*) FROM catalog WHERE folder != ''
        AND note_id NOT IN (SELECT id FROM notes WHERE trashed > 0) GROUP BY folder"""
    ):
        parts = location.strip("/").split("/")[:-1]
        folders.update({"/".join(parts[: depth + 1]): inside for depth in range(len(parts))})
    most = limits.OVERVIEW_ROWS
    outermost = sorted(folders, key=lambda folder: (folder.count("/"), -folders[folder]))[:most]
    remark = remark_from(
        f"These are the {most} most used of {len(tags):,} tags." if len(tags) > most else None,
        f"These are the {most} outermost of {len(folders):,} folders."
        if len(folders) > most
        else None,
    )
    shown_folders = {folder: folders[folder] for folder in sorted(outermost)}
    return Overview(notes, trash, dict(tags.most_common(most)), shown_folders, remark)


async def complete_title(sql: Sql, typed: str) -> list[str]:
    """Titles that start with what was typed, then titles that hold it."""
    live = "SELECT title FROM notes INDEXED BY notes_by_key WHERE trashed = 0"
    rows = await sql(
        f"""{live} AND key >= ?1 AND key < ?1 || char(0x10FFFF)
        UNION ALL {live} AND instr(key, ?1) > 1 LIMIT ?2""",
        names.key(typed),
        _COMPLETIONS,
    )
    return [title for (title,) in rows]


async def complete_tag(sql: Sql, typed: str) -> list[str]:
    rows = await sql(
        """SELECT DISTINCT key FROM tags WHERE key >= ?1 AND key < ?1 || char(0x10FFFF)
        ORDER BY key LIMIT ?2""",
        names.tag_key(typed),
        _COMPLETIONS,
    )
    return [tag for (tag,) in rows]
