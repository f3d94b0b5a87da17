"""Rows into orders. Exports give an order one row or many, repeating its total or not."""

from collections.abc import Iterable
from itertools import compress
from operator import attrgetter

from quartet_orders.merging import MAX_NAMESAKES, agreement
from quartet_orders.records import Export, Origin, Problem, Record, Row, moment_of, order_key
from quartet_orders.statuses import combined, status_of
from quartet_orders.tracking import is_damaged, tracking_numbers

_WHOLE_ORDER = (
    *("other_id", "internal_id", "status", "payment", "customer", "other_name", "email"),
    *("ordered_on", "updated_on", "shipped_on", "expected_delivery", "delivered_on"),
    *("cancelled_on", "total", "refunded", "currency"),
)
_whole_order = attrgetter(*_WHOLE_ORDER)
_DAMAGE = "was damaged by a spreadsheet; export the file again and do not re-save it"
_SEVERAL_STATUSES = "The rows of this order differ in status."
_SEVERAL_TOTALS = "The rows of this order give different totals, so none is shown."


def group(rows: Iterable[Row], count: int, origin: Origin) -> Export:
    export = Export(origin, {}, count)
    record = None
    for row in rows:
        if key := order_key(row.order_id):
            record = _place(row, key, export)
        else:
            record = _place_unnumbered(row, record, export)
        if record and (row.tracking_number or row.other_id):
            _index_other_numbers(row, record.key, export)
    return export


def _place(row: Row, key: str, export: Export) -> Record | None:
    layout = export.origin.layout
    if not key.isdigit() and is_damaged(key):
        return _skip(row, export, f"the order number {_DAMAGE}")
    namesakes = export.records.get(key, ())
    for record in reversed(namesakes):  # a row that could be anyone's belongs to the nearest
        if layout.unique_numbers or agreement(record.rows[0], row) is not False:
            _extend(record, row)
            return record
    if len(namesakes) == MAX_NAMESAKES:
        return _skip(row, export, f"more than {MAX_NAMESAKES} orders share its number", key)
    record = Record(key, status_of(row, export.origin), (row,), export.origin)
    export.records[key] = (*namesakes, record)
    return record


def _place_unnumbered(row: Row, above: Record | None, export: Export) -> Record | None:
    row.order_id = ""  # it may have held a bare "#"
    if key := order_key(row.other_id):
        row.order_id = row.other_id
        return _place(row, key, export)
    if export.origin.layout.kind == "shipments" and row.tracking_number:
        # A label bought by hand. No typed number keeps a space after a letter, so none can hit it.
        return _place(row, f"label {order_key(row.tracking_number)}", export)
    if above and row.item and not any(_whole_order(row)):  # the number is on its first row only
        _extend(above, row)
        return above
    return _skip(row, export, "it has no order number")


def _skip(row: Row, export: Export, cause: str, key: str = "") -> Record | None:
    export.problems.append(Problem(export.origin.file, f"row skipped: {cause}.", row.line, key))
    return None


def _extend(record: Record, row: Row) -> None:
    """Add a further row. What it says of the whole order fills gaps and is never added up."""
    head, origin = record.rows[0], record.origin
    differs = row.status and head.status and row.status != head.status
    is_label = origin.layout.kind == "shipments"
    if differs and not is_label and len(record.rows) == 1 and _is_update(head, row):
        return _keep_later(record, row)
    if isinstance(record.rows, list):
        record.rows.append(row)
    else:  # growing a tuple copies it, so a long order changes to a list
        record.rows = (*record.rows, row) if len(record.rows) < 50 else [*record.rows, row]
    if is_label:  # each row is a label of its own
        return
    if row.total and head.total and row.total != head.total:
        _note(record, _SEVERAL_TOTALS)
    for field in compress(_WHOLE_ORDER, _whole_order(row)):
        if not getattr(head, field):
            setattr(head, field, getattr(row, field))
            if _SEVERAL_STATUSES not in record.notes:
                record.status = status_of(head, origin)
    if _SEVERAL_TOTALS in record.notes:
        head.total = ""
    if differs and (status := status_of(row, origin)) != record.status:
        # Rows for the same goods could be a history or a slip, so neither row is believed.
        record.status = "unknown" if _same_goods(head, row) else combined([record.status, status])
        _note(record, _SEVERAL_STATUSES)


def _same_goods(a: Row, b: Row) -> bool:
    """Whether two rows of an order name neither different items nor different parcels."""
    pairs = ((a.item, b.item), (a.tracking_number, b.tracking_number))
    return not any(ours and theirs and ours != theirs for ours, theirs in pairs)


def _is_update(a: Row, b: Row) -> bool:
    """Some desks add a row, with the time, whenever an order moves on."""
    ours, theirs = moment_of(a.updated_on), moment_of(b.updated_on)
    return bool(ours and theirs) and ours != theirs and _same_goods(a, b)


def _keep_later(record: Record, row: Row) -> None:
    earlier, later = sorted((record.rows[0], row), key=lambda each: moment_of(each.updated_on))
    for field in Row.__struct_fields__:
        setattr(later, field, getattr(later, field) or getattr(earlier, field))
    record.rows, record.status = (later,), status_of(later, record.origin)


def _note(record: Record, note: str) -> None:
    if note not in record.notes:
        record.notes += (note,)


def _index_other_numbers(row: Row, key: str, export: Export) -> None:
    if row.other_id and row.other_id != row.order_id:
        export.other_keys.append((order_key(row.other_id), key))
    for number in tracking_numbers(row.tracking_number):
        if is_damaged(number):
            cause = f"the tracking number {_DAMAGE}."
            export.problems.append(Problem(export.origin.file, cause, row.line, key))
        else:
            export.other_keys.append((order_key(number), key))
