"""Rows into orders. Exports give an order one row or many, repeating its total or not."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from itertools import compress
from operator import attrgetter

from msgspec.structs import replace

from quartet_orders.history import can_be_ordered, latest_rows, same_goods
from quartet_orders.merging import MAX_NAMESAKES, agreement, merge
from quartet_orders.records import Export, Origin, Problem, Record, Row, order_key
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
_UNORDERED = "An update time is missing or unclear, so this order's latest row is not known."
_SEVERAL_TOTALS = "The rows of this order give different totals, so none is shown."


def group(rows: Iterable[Row], count: int, origin: Origin, seams: Sequence[int] = ()) -> Export:
    """`seams` are the lines on which the header comes again."""
    export = Export(origin, {}, count)
    grouper = _Grouper(export, seams)
    place, record = grouper.place, None
    for row in rows:
        if key := order_key(row.order_id):
            record = place(row, key)
        else:
            record = grouper.place_unnumbered(row, record)
        if record and (row.tracking_number or row.other_id):
            _index_other_numbers(row, record.key, export)
    grouper.finish()
    return export


class _Grouper:
    def __init__(self, export: Export, seams: Sequence[int]) -> None:
        self._export, self._seams = export, seams
        self._is_labels = export.origin.layout.kind == "shipments"
        self._dated: dict[int, Record] = {}
        """By identity, the orders whose rows may be updates. They wait until all have come."""
        self._copies: dict[str, list[Record]] = {}
        """Orders that a later export in the same file lists again."""

    def place(self, row: Row, key: str) -> Record | None:
        export = self._export
        if not key.isdigit() and is_damaged(key):
            return _skip(row, export, f"the order number {_DAMAGE}")
        origin, namesakes = export.origin, export.records.get(key, ())
        for record in reversed(namesakes):  # a row that could be anyone's belongs to the nearest
            if origin.layout.unique_numbers or agreement(record.rows[0], row) is not False:
                if not (self._seams and self._starts_again(record, row)):
                    return self._add(record, row)
                self._copies.setdefault(key, []).insert(0, record)
                namesakes = tuple(each for each in namesakes if each is not record)
                origin = replace(origin)  # `merge` takes one origin's entries for different orders
                break
        if len(namesakes) == MAX_NAMESAKES:
            return _skip(row, export, f"more than {MAX_NAMESAKES} orders share its number", key)
        record = Record(key, status_of(row, origin), (row,), origin)
        export.records[key] = (*namesakes, record)
        return record

    def place_unnumbered(self, row: Row, above: Record | None) -> Record | None:
        row.order_id = ""  # it may have held a bare "#"
        if key := order_key(row.other_id):
            row.order_id = row.other_id
            return self.place(row, key)
        if self._is_labels and row.tracking_number:
            # A label bought by hand. No typed number keeps a space after a letter, so none hits it.
            return self.place(row, f"label {order_key(row.tracking_number)}")
        if above and row.item and not any(_whole_order(row)):  # only its first row has the number
            return self._add(above, row)
        return _skip(row, self._export, "it has no order number")

    def finish(self) -> None:
        for record in self._dated.values():
            if can_be_ordered(record.rows):
                record.rows = latest_rows(record.rows)
            elif len({row.updated_on for row in record.rows if row.status or row.updated_on}) > 1:
                _note(record, _UNORDERED)
            head, *rest = record.rows
            record.status = status_of(head, record.origin)
            for row in rest:
                _absorb(record, row)
        for key, copies in self._copies.items():
            orders = self._export.records[key] = merge([*self._export.records[key], *copies])
            for order in orders:
                if others := sorted({each.status for each in order.older} - {order.status}):
                    _note(order, f"The file lists this order again, as {' and '.join(others)}.")

    def _add(self, record: Record, row: Row) -> Record:
        if isinstance(record.rows, list):
            record.rows.append(row)
        else:  # growing a tuple copies it, so a long order changes to a list
            record.rows = (*record.rows, row) if len(record.rows) < 50 else [*record.rows, row]
        if self._is_labels:  # each row is a label of its own
            return record
        if row.updated_on or record.rows[0].updated_on:
            self._dated[id(record)] = record
        else:
            _absorb(record, row)
        return record

    def _starts_again(self, record: Record, row: Row) -> bool:
        """Whether a row repeats one above the last header. A new page only continues an order."""
        seams = self._seams
        if self._is_labels or bisect(seams, record.rows[-1].line) == bisect(seams, row.line):
            return False
        return any(
            (each.item, each.updated_on) == (row.item, row.updated_on) and same_goods(each, row)
            for each in record.rows
        )


def _skip(row: Row, export: Export, cause: str, key: str = "") -> Record | None:
    export.problems.append(Problem(export.origin.file, f"row skipped: {cause}.", row.line, key))
    return None


def _absorb(record: Record, row: Row) -> None:
    """What a further row says of the whole order fills gaps and is never added up."""
    head, origin = record.rows[0], record.origin
    differs = row.status and head.status and row.status != head.status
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
        record.status = "unknown" if same_goods(head, row) else combined([record.status, status])
        _note(record, _SEVERAL_STATUSES)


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
