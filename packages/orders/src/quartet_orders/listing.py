"""Answers about many orders: a page of search results, and the shop's summary."""

import bisect
import re
import zlib
from datetime import date
from itertools import chain, islice

import msgspec

from quartet_orders.answers import as_of, general_notes, listed, newest_as_of, order_line
from quartet_orders.catalog import Catalog, recency
from quartet_orders.records import AsWritten, Record, counted, day_of, folded, order_key
from quartet_orders.results import FileRead, OrderError, OrderPage, Status, Summary
from quartet_orders.statuses import STATUSES, WAITING

PAGE_SIZE = 20
_WHOLE_EMAIL = re.compile(r"[^@]+@[^@]+\.\w+")


class Query(msgspec.Struct, frozen=True):
    customer: str | None = None
    status: Status | None = None
    since: date | None = None
    until: date | None = None


def find_orders(catalog: Catalog, query: Query, cursor: str | None) -> OrderPage:
    if query.since and query.until and query.since > query.until:
        raise OrderError(f"since ({query.since}) is after until ({query.until}).")
    records = _matching(catalog, query)
    notes = general_notes(catalog)
    # The records run oldest first, so a range of dates is a slice, and pages count from its end.
    first, end = 0, len(records)
    if query.since or query.until:
        first = bisect.bisect_left(records, str(query.since or date.min), key=_day)
        end = bisect.bisect_right(records, str(query.until or date.max), key=_day)
        if undated := _undated(records):
            notes.append(f"Left out {counted(undated, 'order')} whose date is missing or unclear.")
    seal = _seal(catalog, query)
    skipped = _offset(cursor, seal) if cursor else 0
    stop = max(first, end - skipped)
    start = max(first, stop - PAGE_SIZE)
    page = records[start:stop][::-1]
    if any(isinstance(record.rows[0].ordered_on, AsWritten) for record in page):
        notes.append("Unclear dates are shown as written, and their orders come last.")
    if count := sum(len(export.problems) for export in catalog.exports):
        notes.append(f"The files have {counted(count, 'problem')}, which orders://summary lists.")
    return OrderPage(
        orders=[order_line(record) for record in page],
        total_matches=end - first,
        as_of=newest_as_of(catalog),
        next_cursor=f"{skipped + PAGE_SIZE}-{seal}" if start > first else None,
        notes=notes or None,
    )


def _day(record: Record) -> str:
    return day_of(record.rows[0].ordered_on)


def _undated(oldest_first: list[Record]) -> int:
    return bisect.bisect_right(oldest_first, "", key=_day)


def _matching(catalog: Catalog, query: Query) -> list[Record]:
    words = folded(query.customer or "").replace(",", " ").split()
    if not words:
        return catalog.by_status.get(query.status, []) if query.status else catalog.oldest_first
    people = list(catalog.by_customer)
    for word in words:
        # ann@example.com must not find joann@example.com.
        word = f" {word} " if _WHOLE_EMAIL.fullmatch(word) else word
        people = [person for person in people if word in person]
    records = chain.from_iterable(catalog.by_customer[person] for person in people)
    return sorted((each for each in records if query.status in (None, each.status)), key=recency)


def _seal(catalog: Catalog, query: Query) -> str:
    """Ties a cursor to one search of one set of files, so that no page skips or repeats orders."""
    files = [(each.origin.file, each.origin.saved, len(each.records)) for each in catalog.exports]
    return f"{zlib.crc32(repr((query, files)).encode()):08x}"


def _offset(cursor: str, seal: str) -> int:
    if not (valid := re.fullmatch(rf"([0-9]{{1,9}})-{seal}", cursor)):
        raise OrderError(
            "This cursor is from another search, or the files have changed. "
            "Repeat the same filters with it, or start again without it."
        )
    return int(valid[1])


def summary(catalog: Catalog) -> Summary:
    counts = {status: len(catalog.by_status.get(status, ())) for status in STATUSES}
    queues = [catalog.by_status.get(status, []) for status in WAITING]
    oldest = [queue[(first := _undated(queue)) : first + 10] for queue in queues]
    waiting = sorted(chain.from_iterable(oldest), key=recency)[:10]
    return Summary(
        orders=len(catalog.oldest_first),
        by_status={status: count for status, count in counts.items() if count},
        waiting_longest=[order_line(record) for record in waiting],
        files=[
            FileRead(each.origin.file, each.origin.layout.name, each.rows, as_of(each.origin.saved))
            for each in catalog.exports
        ],
        problems=listed(catalog.problems(), 50),
        as_of=newest_as_of(catalog),
        notes=general_notes(catalog) if catalog.sample else None,
    )


def numbers_starting(catalog: Catalog, typed: str) -> list[str]:
    """Completions for an order number. People complete recent ones, so only those are tried."""
    start = order_key(typed)
    numbers = (each.rows[0].order_id for each in catalog.recent() if each.key.startswith(start))
    return list(dict.fromkeys(islice(numbers, 20)))
