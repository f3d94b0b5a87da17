"""A record as an `Order`, with every doubt about it in its notes."""

import time
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

from quartet_orders.model.order import UNSHIPPED, Item, Order, Parcel, timestamp
from quartet_orders.model.privacy import before_a_number, email_alone
from quartet_orders.parsing import gaps
from quartet_orders.parsing.columns import Match
from quartet_orders.parsing.grouping import group
from quartet_orders.parsing.labels import same_recipient
from quartet_orders.parsing.order_totals import has_doubtful_total, total_column
from quartet_orders.parsing.parcels import parcels_of
from quartet_orders.parsing.progress import has_happened
from quartet_orders.parsing.records import DATE_FIELDS, Origin, Record, Row
from quartet_orders.parsing.table import Table
from quartet_orders.parsing.values.dates import AsWritten, NotADate, shown_date
from quartet_orders.parsing.values.spelling import bare_word
from quartet_orders.parsing.values.tracking_numbers import may_be_rounded

# Elsewhere a line's price may already hold the tax, and adding it would count it twice.
_TAX_ON_TOP = ("USD", "CAD")
_MOST_WORDS = 5
_ROUNDED = (
    "A tracking number has only zeros after its 15th digit. A spreadsheet may have rounded it, "
    "so it is not linked; check it against the label."
)
_REPEATED = (
    "An item is on several rows, and each is counted. If overlapping exports were pasted together, "
    "that is too many."
)


def orders_from(match: Match, rows: Iterable[Sequence[str]], source: str) -> list[Order]:
    """The orders in rows of text that come from no file, in the order of their first rows."""
    table = Table(source, match)
    table.fill(enumerate(rows, 1))
    export = group(table, Origin(source, match, time.time()))
    causes: dict[str, list[str]] = {}
    for problem in export.problems:
        causes.setdefault(problem.key, []).append(problem.cause)
    records = (record for namesakes in export.records.values() for record in namesakes)
    return [order_of(record, causes.get(record.key, ())) for record in records]


def order_of(record: Record, problems: Iterable[str] = ()) -> Order:
    order = brief_order_of(record)
    head, parcels = record.rows[0], parcels_of(record)
    if not record.origin.lists_labels:  # a label's status and date are its parcel's
        order.shop_status = _words(row.status_word for row in record.rows)
        order.fulfilment = _words(row.fulfilment for row in record.rows) if head.status else None
        order.shipped_on = shown_date(head.shipped_on)
    order.payment = head.payment or None
    order.delivered_on = shown_date(head.delivered_on)
    order.cancelled_on = shown_date(head.cancelled_on)
    order.parcels = parcels or None
    order.carrier = None if parcels else head.carrier or None
    order.units = _units(record, order.items)
    order.subtotal = _sum(record, "line_price")
    order.notes = [
        *record.notes,
        *_date_notes(record),
        *problems,
        *_parcel_notes(record, parcels),
        *_row_notes(record),
        *_reading_notes(record),
    ] or None
    return order


def brief_order_of(record: Record) -> Order:
    """Only what a row of a list shows, and what filters and totals need."""
    head = record.rows[0]
    return Order(
        order_id=head.order_id,
        status=record.status,
        customer=head.customer or head.other_name or None,
        email=head.email or None,
        ordered_on=shown_date(head.ordered_on),
        ship_by=shown_date(head.ship_by),
        expected_delivery=shown_date(expected_delivery(record)),
        items=[_item(row) for row in item_rows(record)],
        total=total_of(record),
        refunded=head.refunded.lstrip("-") if head.refunded.strip("-0.") else None,
        currency=head.currency or None,
        source=record.origin.file,
        as_of=timestamp(record.origin.saved),
    )


def item_rows(record: Record) -> list[Row]:
    """The rows that name items. Etsy has the names only in a second export."""
    for version in (record, *record.older):
        if rows := [row for row in version.rows if row.item]:
            return rows
    return [row for row in record.rows if row.sku]


def expected_delivery(record: Record) -> str:
    for source in (record, *record.labels):
        if date := source.rows[0].expected_delivery:
            return date
    return ""


def total_of(record: Record) -> str | None:
    head = record.rows[0]
    if head.total:
        return head.total
    may_count_tax_twice = record.origin.layout.charges and head.currency not in _TAX_ON_TOP
    return None if may_count_tax_twice else _sum(record, "line_total")


def _item(row: Row) -> Item:
    sku = row.sku if row.item else ""
    quantity = _count(row.quantity)
    return Item(row.item_name, quantity, row.item_status or None, sku or None, row.variant or None)


def _count(quantity: str) -> float | None:
    if not quantity:
        return None
    return float(quantity) if "." in quantity else int(quantity)


def _units(record: Record, items: list[Item]) -> float | None:
    counts = [item.quantity for item in items]
    if not items:  # without item names, only a single row's quantity is sure to be the order's
        counts = [_count(record.rows[0].quantity) if len(record.rows) == 1 else None]
    return None if None in counts else round(sum(filter(None, counts)), 6)


def _sum(record: Record, field: str) -> str | None:
    amounts = [getattr(row, field) for row in record.rows]
    return f"{sum(map(Decimal, amounts)):f}" if all(amounts) else None


def _words(cells: Iterable[str]) -> str | None:
    """The shop's own word or, where an order's rows differ, the first few."""
    distinct = {bare_word(cell): cell for cell in cells if cell}
    return ", ".join(list(distinct.values())[:_MOST_WORDS]) or None


def _date_notes(record: Record) -> Iterator[str]:
    rows = [source.rows[0] for source in (record, *record.labels)]
    dates = ((field, getattr(row, field)) for row in rows for field in DATE_FIELDS)
    doubts = {field: type(date) for field, date in dates if isinstance(date, AsWritten)}
    doubts.pop("updated_on", None)  # it is not shown
    if remarks := [field for field, kind in doubts.items() if kind is NotADate]:
        yield f"Shown as written, because it is not a full date: {', '.join(remarks)}."
    if AsWritten in doubts.values():
        yield f"Dates are shown as written: the day or the month may be first. {gaps.SETTLE_DATES}"


def _parcel_notes(record: Record, parcels: list[Parcel]) -> Iterator[str]:
    if any(parcel.tracking_damaged for parcel in parcels):
        yield "A spreadsheet damaged a tracking number, and its digits are lost."
    if any(may_be_rounded(parcel.tracking_number or "") for parcel in parcels):
        yield _ROUNDED
    if record.labels and parcels and not record.origin.lists_labels:
        origin = record.labels[0].origin
        yield f"Shipment data is from {origin.file}, as of {timestamp(origin.saved)}."
    others = (each for each in record.labels if same_recipient(record, each) is False)
    heads = (label.rows[0] for label in others if parcels_of(label))
    people = (before_a_number(row.customer) or email_alone(row.email) for row in heads)
    for person in list(dict.fromkeys(people))[:_MOST_WORDS]:
        yield f"A label is for another recipient, {person}. Check that it is a gift."


def _row_notes(record: Record) -> Iterator[str]:
    head, origin = record.rows[0], record.origin
    lines = [row for row in record.rows if row.item]
    distinct = {
        (row.item, row.sku, row.variant, row.quantity, not row.status_word) for row in lines
    }
    if len(distinct) < len(lines):
        yield _REPEATED
    if not head.total and _sum(record, "line_price"):
        yield "The export has no order total; these amounts are added up from its lines."
    if has_doubtful_total(record):
        counted_once = f'"{total_column(origin)}" is the same on several rows and is counted once.'
        yield f"{counted_once} If it is the amount of each line, the total is higher."
    has_left = has_happened(head.shipped_on, origin) or has_happened(head.delivered_on, origin)
    if has_left and record.status in UNSHIPPED and record.status != "partially_shipped":
        yield "The shop's word and its dates disagree on whether the order has gone out."


def _reading_notes(record: Record) -> Iterator[str]:
    origin = record.origin
    if record.status == "unknown":
        yield from gaps.unknown_words([record])
    yield from gaps.unread_for(origin)
    for source in (record, *record.labels):
        if gaps.may_be_cut(source):
            yield f"{source.origin.file} ends here with no line break, so a value may be cut short."
    names = (row.customer + row.other_name + row.item + row.status for row in record.rows)
    if origin.guessed_encoding and not all(map(str.isascii, names)):
        yield gaps.guessed_encoding(origin)
