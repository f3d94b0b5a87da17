"""Notes on what was not read or not understood, so that silence never passes for "nothing"."""

import functools
import re
from collections.abc import Iterable

from quartet_orders.model.privacy import without_contact_details
from quartet_orders.parsing.columns import bare_name, listed_names
from quartet_orders.parsing.layouts import ADDED_BY_HAND, Layout, everyday
from quartet_orders.parsing.progress import remark_on_shipping
from quartet_orders.parsing.records import Origin, Record
from quartet_orders.parsing.values.statuses import meaning

SETTLE_DATES = "Start the server with --date-order day-first or --date-order month-first."
FIELDS_FOR = {
    "status": ("status", "fulfilment", "shipped_on", "delivered_on"),
    "customer": ("customer", "first_name", "last_name", "other_name", "email"),
    "order date": ("ordered_on",),
    "item": ("item", "sku", "packed_item"),
    "total": ("total", "line_price"),
    "due date": ("expected_delivery", "ship_by"),
    "tracking number": ("tracking_number",),
}
"""Each fact that a question can need, and the fields that can give it."""
FACTS_OF_A_ROW = ("status", "customer", "order date", "item", "total")
CONTACT_COLUMN = re.compile(
    r"add?r|street|stra[sß]|straat|anschrift|direcci|indirizzo|endere|住所"
    r"|(ship|deliver|post|send).?to|city|zip|post(al)?.?code|contact"
    r"|phone|mobile|\bt[eé]l|\bcell|whatsapp|電話",
    re.I,
)
_TELLING_COLUMN = re.compile(
    r"status|fulfil|refund|return|cancel|currenc|statut|estado|stato|retour|devol|storn|状況", re.I
)
_NAMES_SHOWN = 12


@functools.lru_cache(maxsize=256)
def unread_for(origin: Origin, facts: tuple[str, ...] = tuple(FIELDS_FOR)) -> tuple[str, ...]:
    """Notes on unread columns that may hold one of these facts, or change what was read."""
    missing = [fact for fact in facts if may_be_unread(origin, fact)]
    notes = [no_column_for(origin, *missing)] if missing else []
    telling = [name for name in origin.match.unread if _TELLING_COLUMN.search(name)]
    if telling and origin.layout.is_plain:
        names = listed_names(telling, _NAMES_SHOWN)
        notes.append(f"Not read in {origin.file}, but may change a status or an amount: {names}.")
    return tuple(notes)


def may_be_unread(origin: Origin, fact: str) -> bool:
    fields, layout = FIELDS_FOR[fact], origin.layout
    if origin.reads(*fields) or not origin.match.unread:
        return False
    if not is_platform(layout):
        return True
    if fact == "tracking number" and any("track" in name.lower() for name in origin.match.unread):
        return True
    # We know what a platform exports, so only a column that its layout names can be missing.
    return any(layout.names(field) for field in fields if field not in ADDED_BY_HAND)


def is_platform(layout: Layout) -> bool:
    return bool(layout.markers or layout.unique_numbers) and not layout.is_plain


def no_column_for(origin: Origin, *facts: str) -> str:
    note = f"No column of {origin.file} was read as {' or '.join(facts)}."
    unread = _likeliest_first(tuple(origin.match.unread), facts)
    if not unread:
        return note
    return f"{note} Not read (see --layout): {listed_names(unread, _NAMES_SHOWN)}."


@functools.lru_cache(maxsize=64)
def _likeliest_first(columns: tuple[str, ...], facts: tuple[str, ...]) -> list[str]:
    """A wide file has too many to list. "order_total_amount" holds a known name, so it leads."""
    fields = [field for fact in facts for field in FIELDS_FOR[fact]]
    known = {bare_name(name) for field in fields for name in everyday().columns.get(field, ())}

    def rank(column: str) -> tuple[bool, bool]:
        is_likely = any(name in bare_name(column) for name in known)
        return bool(CONTACT_COLUMN.search(column)), not is_likely

    return sorted(columns, key=rank)


def vague_number_column(origin: Origin) -> str:
    """The note for an "ID" or a "No.", which may only count the rows. Otherwise ""."""
    match = origin.match
    name = match.name_at(match.positions["order_id"])
    is_clear = bare_name(name) in map(bare_name, everyday().columns["order_id"])
    if is_clear or not origin.layout.is_plain or not match.unread:
        return ""
    unread = listed_names(match.unread, _NAMES_SHOWN)
    return f'In {origin.file}, "{name}" was read as the number. Not read (see --layout): {unread}.'


def unknown_words(records: Iterable[Record]) -> list[str]:
    """The note that names these orders' status words, if any was not understood."""
    said = {
        (word, record.origin.layout): None
        for record in records
        if not record.origin.lists_labels
        for row in record.rows
        for word in (row.status, row.fulfilment, remark_on_shipping(row))
        if word
    }
    unknown = (word for word, layout in said if meaning(word, layout) in ("unknown", ""))
    words = list(dict.fromkeys(map(without_contact_details, unknown)))
    if not words:
        return []
    listed = listed_names(words, _NAMES_SHOWN)
    return [f"Status words not understood (--layout can define them): {listed}."]


def may_be_cut(record: Record) -> bool:
    return any(row.line == record.origin.open_line for row in record.rows)


def is_doubted(record: Record) -> bool:
    """Whether a row of a list would hide something that the order's own notes say."""
    return bool(record.notes) or may_be_cut(record)


def guessed_encoding(origin: Origin) -> str:
    return (
        f"{origin.file} does not say its encoding, and was read as {origin.guessed_encoding}. "
        "If names look wrong, save it as UTF-8."
    )
