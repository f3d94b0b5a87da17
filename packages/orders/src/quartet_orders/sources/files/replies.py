"""The three questions, answered from a catalog, with what its files leave in doubt."""

import heapq
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import islice

from quartet_orders.model.listed import (
    WAITING_SHOWN,
    about_late_count,
    counted,
    left_out,
    similar_customers,
)
from quartet_orders.model.order import timestamp
from quartet_orders.model.query import Fact, Query
from quartet_orders.model.source import FileRead, Lookup, Matches, Overview
from quartet_orders.parsing import gaps
from quartet_orders.parsing.orders import brief_order_of, order_of
from quartet_orders.parsing.records import Export, Origin, Problem, Record
from quartet_orders.parsing.values.dates import AsWritten
from quartet_orders.parsing.values.order_numbers import order_key
from quartet_orders.sources.files.catalog import Catalog
from quartet_orders.sources.files.search import Found, Places

_FILES_NAMED = 3  # in the notes of one answer
_FILES_LISTED = 50  # in the summary
_ORDERS_EXAMINED = 10_000  # for status words that were not understood


def look_up(catalog: Catalog, typed: str) -> Lookup:
    orders = [
        order_of(record, _listed(catalog.problems_of(record.key), 5))
        for record in catalog.find(typed)
    ]
    return Lookup(
        orders=orders,
        notes=_listed(catalog.file_problems, _FILES_NAMED),
        hints=[] if orders else list(_why_not_found(catalog, typed)),
        searched=len(catalog.oldest_first),
    )


def _why_not_found(catalog: Catalog, typed: str) -> Iterator[str]:
    if similar := _similar_numbers(catalog, typed):
        yield f"Other orders have the same digits: {similar}. Ask whether one of them is meant."
    yield f"The newest file is from {catalog.as_of}; a later order needs a new export."
    if len(typed) >= len("AB123456"):  # long enough for a tracking number
        origins = (export.origin for export in catalog.exports)
        unread = (each for each in origins if gaps.may_be_unread(each, "tracking number"))
        for origin in islice(unread, _FILES_NAMED):
            yield gaps.no_column_for(origin, "tracking number")
    vague = (gaps.vague_number_column(export.origin) for export in catalog.exports)
    yield from islice(filter(None, vague), _FILES_NAMED)
    yield from _listed(catalog.problems_of(order_key(typed)) or catalog.problems(), 5)


def _similar_numbers(catalog: Catalog, typed: str) -> str:
    """People drop the prefix of SH-1042, and spreadsheets the zeros of 001042."""
    if not (digits := _digits(typed)):
        return ""
    close = (each for each in catalog.recent() if digits in each.key)
    numbers = (each.rows[0].order_id for each in close if _digits(each.key) == digits)
    return ", ".join(list(dict.fromkeys(numbers))[:5])


def _digits(number: str) -> str:
    return re.sub(r"\D", "", number).lstrip("0")


def find(catalog: Catalog, query: Query, skip: int, limit: int) -> Matches:
    found = catalog.search.run(query)
    newest_first = sorted(found.places, reverse=True)
    page = [catalog.oldest_first[place] for place in newest_first[skip : skip + limit]]
    notes = [
        *_listed(catalog.file_problems, _FILES_NAMED),
        *_left_out_notes(catalog, found),
        *_page_notes(catalog, page, found),
        *_totals_notes(catalog, found.places),
    ]
    if query.customer and not page and not catalog.search.for_customer(query.customer).passing:
        heads = (record.rows[0] for record in catalog.recent())
        people = ((head.customer or head.other_name, head.email) for head in heads)
        notes += similar_customers(query.customer, people)
    if catalog.row_problems:
        problems = counted(catalog.row_problems, "problem")
        notes += [*_skipped_rows(catalog), f"The files have {problems}, which shop_summary lists."]
    return Matches(
        orders=list(map(brief_order_of, page)),
        count=len(found.places),
        totals=catalog.search.totals(found.places),
        as_of=catalog.as_of,
        notes=notes,
        version=catalog.version,
    )


def _skipped_rows(catalog: Catalog) -> Iterator[str]:
    if catalog.skipped_rows:
        yield f"Left out {counted(catalog.skipped_rows, 'row')} that could not be read."


def _left_out_notes(catalog: Catalog, found: Found) -> Iterator[str]:
    for fact, places in found.unjudged.items():
        yield " ".join([left_out(len(places), fact), *_why_missing(catalog, fact, places)])


def _why_missing(catalog: Catalog, fact: Fact, places: Places) -> Iterator[str]:
    origins = catalog.search.origins(places)
    lacking = [origin for origin in origins if not origin.reads(*gaps.FIELDS_FOR[fact])]
    for origin in lacking[:_FILES_NAMED]:
        yield gaps.no_column_for(origin, fact)
    if fact == "status":
        examined = islice(places, _ORDERS_EXAMINED)
        yield from gaps.unknown_words(catalog.oldest_first[place] for place in examined)
    if fact.endswith("date") and _have_unsettled_dates(catalog, origins):
        yield f"The day or the month may be first. {gaps.SETTLE_DATES}"


def _have_unsettled_dates(catalog: Catalog, origins: Iterable[Origin]) -> bool:
    return any(origin.file in catalog.with_unsettled_dates for origin in origins)


def _page_notes(catalog: Catalog, page: list[Record], found: Found) -> Iterator[str]:
    if any(isinstance(record.rows[0].ordered_on, AsWritten) for record in page):
        can_be_settled = _have_unsettled_dates(catalog, (record.origin for record in page))
        advice = gaps.SETTLE_DATES if can_be_settled else ""
        yield f"Unclear dates are shown as written, and their orders come last. {advice}".rstrip()
    yield from gaps.unknown_words(record for record in page if record.status == "unknown")
    if doubted := [record.rows[0].order_id for record in page if gaps.is_doubted(record)]:
        yield f"get_order_status has a note on: {', '.join(doubted)}."
    for origin in catalog.search.origins(found.places)[:_FILES_NAMED]:
        yield from gaps.unread_for(origin, gaps.FACTS_OF_A_ROW)
    guessed = [each.origin for each in catalog.exports if each.origin.guessed_encoding]
    yield from map(gaps.guessed_encoding, guessed[:_FILES_NAMED])


def _totals_notes(catalog: Catalog, places: Places) -> Iterator[str]:
    if doubtful := len(places & catalog.search.with_doubtful_total):
        yield (
            f"The totals may be too low: in {counted(doubtful, 'order')}, one amount is on several "
            "rows and is counted once."
        )
    origins = catalog.search.origins(places)
    if any(each.reads("line_price") and not each.reads("total") for each in origins):
        yield "Where an export has no order total, the amounts of its lines are added up."


def summary(catalog: Catalog, today: date) -> Overview:
    search = catalog.search
    everything, late = search.run(Query()), search.run(Query(late=True, today=today))
    unshipped = search.run(Query(status="unshipped"))
    dated = (place for place in unshipped.places if place >= search.undated)
    waiting = [catalog.oldest_first[place] for place in heapq.nsmallest(WAITING_SHOWN, dated)]
    notes = [
        *_why_missing(catalog, "status", search.by_status.get("unknown", set())),
        *map(about_late_count, _late_notes(catalog, late)),
        *_totals_notes(catalog, everything.places),
        *_skipped_rows(catalog),
    ]
    if undated := sum(place < search.undated for place in unshipped.places):
        notes.append(f"On the oldest orders not shipped: {left_out(undated, 'order date')}")
    if len(catalog.exports) > _FILES_LISTED:
        notes.append(f"Of {len(catalog.exports)} files, the newest {_FILES_LISTED} are listed.")
    newest = sorted(catalog.exports, key=lambda export: -export.origin.saved)[:_FILES_LISTED]
    return Overview(
        by_status={status: len(places) for status, places in search.by_status.items()},
        late=len(late.places),
        waiting_longest=list(map(brief_order_of, waiting)),
        totals=search.totals(everything.places),
        as_of=catalog.as_of,
        notes=notes,
        problems=_listed(catalog.problems(), 20, advised=5),
        files=list(map(_file_read, newest)),
    )


def _late_notes(catalog: Catalog, late: Found) -> Iterator[str]:
    """The summary names unknown words and unread columns elsewhere, so these are short."""
    return (left_out(len(places), fact) for fact, places in late.unjudged.items())


def _file_read(export: Export) -> FileRead:
    origin = export.origin
    # What a platform's layout leaves unread is the same for every shop, and a long list.
    unread = [] if gaps.is_platform(origin.layout) else origin.match.unread[:50]
    layout = ", ".join(filter(None, (origin.layout.name, origin.guessed_encoding)))
    return FileRead(origin.file, layout, export.rows, timestamp(origin.saved), unread or None)


def numbers_starting(catalog: Catalog, typed: str) -> list[str]:
    """Completions for an order number. People complete recent ones, so only those are tried."""
    start = order_key(typed)
    numbers = (each.rows[0].order_id for each in catalog.recent() if each.key.startswith(start))
    return list(dict.fromkeys(islice(numbers, 20)))


def _listed(problems: Sequence[Problem], most: int, advised: int = 0) -> list[str]:
    """Advice is long, so only the first `advised` problems give theirs."""
    lines = [problem.in_full() for problem in problems[:advised]]
    for problem in problems[advised:most]:
        is_refused_file = problem.advice and not problem.line and not advised
        lines.append(f"{problem} shop_summary says more." if is_refused_file else str(problem))
    more = len(problems) - most
    return [*lines, f"And {counted(more, 'more problem')}."] if more > 0 else lines
