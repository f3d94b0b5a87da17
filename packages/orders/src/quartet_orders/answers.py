"""Records as the structures that tools return, with every doubt about them in `notes`."""

import re
import time
from collections.abc import Sequence
from decimal import Decimal

from msgspec.structs import asdict

from quartet_orders.catalog import Catalog
from quartet_orders.merging import MAX_NAMESAKES, same_recipient
from quartet_orders.parcels import parcels_of
from quartet_orders.privacy import screened, screened_name
from quartet_orders.records import (
    AsWritten,
    NotADate,
    Problem,
    Record,
    bare_word,
    counted,
    order_key,
    shown_date,
)
from quartet_orders.results import Item, Order, OrderLine, OrderNotFound, OrderStatus, Parcel
from quartet_orders.statuses import WAITING, has_left
from quartet_orders.tracking import may_be_rounded

SAMPLE_NOTE = "SAMPLE DATA, not real orders. Start the server with --source to use your own."
MAX_LISTED = 250  # items, and parcels, of one order
# Elsewhere a line's price may already hold the tax, and adding it would count it twice.
_TAX_ON_TOP = ("USD", "CAD")
_UNSETTLED = "the file does not settle whether the day or the month comes first."
_ROUNDED = (
    "A tracking number has only zeros after its 15th digit. A spreadsheet may have rounded it, "
    "so it is not linked; check it against the label."
)
_REPEATED = (
    "An item is on several rows, and each is counted. If overlapping exports were pasted together, "
    "that is too many."
)
_DATES = ("ordered_on", "shipped_on", "expected_delivery", "delivered_on", "cancelled_on")


def order_status(catalog: Catalog, typed: str) -> OrderStatus:
    records = catalog.find(typed)
    if not records:
        raise OrderNotFound(_not_found(catalog, typed))
    # The more orders share the answer, the less of each fits in it.
    shown = records[:MAX_NAMESAKES]
    orders = [_order(catalog, record, MAX_LISTED // len(shown)) for record in shown]
    if len(orders) == 1:
        answer = OrderStatus(**asdict(orders[0]))
    else:
        several = f"{len(records)} different orders match. Ask which customer or shop is meant."
        answer = OrderStatus(
            order_id=typed.strip(),
            status="unknown",
            items=[],
            source=", ".join(dict.fromkeys(order.source for order in orders)),
            as_of=min(order.as_of for order in orders),
            notes=[several],
            matches=orders,
        )
    answer.notes = [*general_notes(catalog), *(answer.notes or ())] or None
    return answer


def order_line(record: Record) -> OrderLine:
    head = record.rows[0]
    return OrderLine(
        order_id=head.order_id,
        status=record.status,
        ordered_on=shown_date(head.ordered_on),
        customer=screened_name(head.customer or head.other_name) or None,
        email=screened(head.email) or None,
        total=head.total or (_sum(record, "line_total") if head.currency in _TAX_ON_TOP else None),
        currency=head.currency or None,
        source=record.origin.file,
        as_of=as_of(record.origin.saved),
    )


def _order(catalog: Catalog, record: Record, most: int) -> Order:
    head, parcels = record.rows[0], parcels_of(record)
    first = next((parcel for parcel in parcels if parcel.tracking_number), None)
    first = first or (parcels[0] if parcels else Parcel(carrier=screened(head.carrier) or None))
    items = next(filter(None, map(_items, (record, *record.older))), [])
    # Without item names, only a single row's quantity is sure to be the whole order's.
    counts = [item.quantity for item in items]
    counts = counts or [_count(head.quantity) if len(record.rows) == 1 else None]
    from_labels_alone = record.origin.layout.kind == "shipments"
    order = Order(
        **asdict(order_line(record)),
        shop_status=None if from_labels_alone else _shop_status(record) or None,
        payment=screened(head.payment) or None,
        shipped_on=None if from_labels_alone else shown_date(head.shipped_on),
        expected_delivery=shown_date(_expected(record)),
        delivered_on=shown_date(head.delivered_on),
        cancelled_on=shown_date(head.cancelled_on),
        carrier=first.carrier,
        tracking_number=first.tracking_number,
        tracking_url=first.tracking_url,
        parcels=parcels[:most] or None,
        items=items[:most],
        units=None if None in counts else round(sum(filter(None, counts)), 6),
        subtotal=_sum(record, "line_price"),
        refunded=head.refunded.lstrip("-") if head.refunded.strip("-0.") else None,
    )
    notes = [*record.notes, *_date_notes(record), *listed(catalog.problems_of(record.key), 5)]
    if order.subtotal and not head.total:
        notes.append("The export has no order total; these amounts are added up from its lines.")
    if any(parcel.tracking_damaged for parcel in parcels):
        notes.append("A spreadsheet damaged a tracking number, and its digits are lost.")
    if any(may_be_rounded(parcel.tracking_number or "") for parcel in parcels):
        notes.append(_ROUNDED)
    if max(len(items), len(parcels)) > most:
        notes.append(f"Of {len(items)} items and {len(parcels)} parcels, {most} at most are shown.")
    if record.labels and parcels and not from_labels_alone:
        labels = record.labels[0].origin
        notes.append(f"Shipment data is from {labels.file}, as of {as_of(labels.saved)}.")
    order.notes = [*notes, *_row_notes(record), *_recipient_notes(record)] or None
    return order


def _row_notes(record: Record) -> list[str]:
    head, origin, notes = record.rows[0], record.origin, []
    lines = [row for row in record.rows if row.item]
    if len({(row.item, row.quantity, bool(row.status)) for row in lines}) < len(lines):
        notes.append(_REPEATED)
    if origin.vague_total and head.total and sum(bool(row.total) for row in lines) > 1:
        column = f'"{origin.vague_total}" is the same on several rows and is counted once.'
        notes.append(f"{column} If it is the amount of each line, the total is higher.")
    waits = record.status in WAITING and record.status != "partially_shipped"
    if waits and has_left(head, origin):
        notes.append("The shop's word and its dates disagree on whether the order has gone out.")
    return notes


def _recipient_notes(record: Record) -> list[str]:
    others = (label for label in record.labels if same_recipient(record, label) is False)
    people = (
        label.rows[0].customer or label.rows[0].email for label in others if parcels_of(label)
    )
    return [
        f"A label is for another recipient, {screened_name(person)}. Check that it is a gift."
        for person in list(dict.fromkeys(people))[:5]
    ]


def _shop_status(record: Record) -> str:
    """The shop's own word or, where an order's rows differ, the first few."""
    words = {bare_word(row.status): screened(row.status) for row in record.rows if row.status}
    return ", ".join(list(words.values())[:5])


def _items(record: Record) -> list[Item]:
    rows = (row for row in record.rows if row.item)
    return [Item(row.item, _count(row.quantity), row.item_status or None) for row in rows]


def _count(quantity: str) -> float | None:
    if not quantity:
        return None
    return float(quantity) if "." in quantity else int(quantity)


def _sum(record: Record, field: str) -> str | None:
    amounts = [getattr(row, field) for row in record.rows]
    return f"{sum(map(Decimal, amounts)):f}" if all(amounts) else None


def _expected(record: Record) -> str:
    dates = (source.rows[0].expected_delivery for source in (record, *record.labels))
    return next(filter(None, dates), "")


def _date_notes(record: Record) -> list[str]:
    rows = [source.rows[0] for source in (record, *record.labels)]
    dates = (getattr(row, field) for row in rows for field in _DATES)
    doubtful = dict.fromkeys(date for date in dates if isinstance(date, AsWritten))
    return [
        f'"{shown_date(date)}" is shown as written: '
        + ("it is not a full date." if isinstance(date, NotADate) else _UNSETTLED)
        for date in doubtful
    ]


def _not_found(catalog: Catalog, typed: str) -> str:
    known = counted(len(catalog.oldest_first), "order")
    message = f'No order or tracking number "{typed}" among {known}.'
    hint = "Check the number, or search by customer with find_orders."
    if catalog.sample:
        return f"{message} {hint} {SAMPLE_NOTE}"
    if similar := _similar_numbers(catalog, typed):
        hint = f"Other orders have the same digits: {similar}. Ask whether one of them is meant."
    problems = catalog.problems_of(order_key(typed)) or catalog.problems()
    age = f"The newest file is from {newest_as_of(catalog)}; a later order needs a new export."
    return "\n".join([f"{message} {hint} {age}", *listed(problems, 5)])


def _similar_numbers(catalog: Catalog, typed: str) -> str:
    """People drop the prefix of SH-1042, and spreadsheets the zeros of 001042."""
    if not (digits := _digits(typed)):
        return ""
    close = (each for each in catalog.recent() if digits in each.key)
    numbers = (each.rows[0].order_id for each in close if _digits(each.key) == digits)
    return ", ".join(list(dict.fromkeys(numbers))[:5])


def _digits(number: str) -> str:
    return re.sub(r"\D", "", number).lstrip("0")


def general_notes(catalog: Catalog) -> list[str]:
    """What every answer has to say."""
    return [SAMPLE_NOTE] if catalog.sample else listed(catalog.troubles, 3)


def listed(problems: Sequence[Problem], most: int) -> list[str]:
    more = len(problems) - most
    lines = [str(problem) for problem in problems[:most]]
    return [*lines, f"And {counted(more, 'more problem')}."] if more > 0 else lines


def newest_as_of(catalog: Catalog) -> str:
    return as_of(max(export.origin.saved for export in catalog.exports))


def as_of(saved: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(max(saved, 0)))
