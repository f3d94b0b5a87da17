"""Rows into orders.

Exports give an order one row or many, and repeat its total on each or not. So the first row is
taken to speak for the whole order, and a further row only fills its gaps. `order_total` settles
rows whose amounts differ. A row joins the order above it in three ways:

- It has the same number, and its customer and day do not contradict the order's.
- It has no number, and holds only an item and perhaps its amount.
- It has the same number and an update time. `history` then finds the latest word.

Where the header comes again and an order's rows start over, two exports were pasted together.
Those are two copies of the order, and `merging` chooses between them.
"""

import re
from bisect import bisect
from collections.abc import Sequence
from itertools import compress
from operator import attrgetter

from msgspec.structs import replace

from quartet_orders.parsing.history import can_be_ordered, latest_rows, same_goods
from quartet_orders.parsing.merging import agreement, merge
from quartet_orders.parsing.order_totals import order_total
from quartet_orders.parsing.progress import status_of_row
from quartet_orders.parsing.records import (
    DATE_FIELDS,
    MAX_NAMESAKES,
    ROW_SKIPPED,
    Export,
    Origin,
    Problem,
    Record,
    Row,
)
from quartet_orders.parsing.rows import rows_of
from quartet_orders.parsing.table import Table
from quartet_orders.parsing.values.order_numbers import order_key
from quartet_orders.parsing.values.statuses import combined
from quartet_orders.parsing.values.tracking_numbers import is_damaged, tracking_numbers

_NEVER_OF_AN_ITEM = (
    *("other_id", "internal_id", "status", "fulfilment", "payment", "customer", "other_name"),
    *("email", "refunded", *DATE_FIELDS),
)
_WHOLE_ORDER = (*_NEVER_OF_AN_ITEM, "currency")
_whole_order = attrgetter(*_WHOLE_ORDER)
_NAMES_A_SUM = re.compile(r"total|totaal|\bsum|summe|gesamt|[合小]計", re.I)
_LONG_ORDER = 50  # rows
_DAMAGE = "was damaged by a spreadsheet; export the file again and do not re-save it"
_SEVERAL_STATUSES = "The rows of this order differ in status."
_UNORDERED = "An update time is missing or unclear, so this order's latest row is not known."


def group(table: Table, origin: Origin) -> Export:
    export = Export(origin, {}, len(table.lines))
    grouper = _Grouper(export, table.repeated_header_lines)
    record = None
    for row in rows_of(table):
        if key := order_key(row.order_id):
            record = grouper.place(row, key)
        else:
            record = grouper.place_unnumbered(row, above=record)
        if record and (row.tracking_number or row.other_id):
            _index_other_numbers(row, record.key, export)
    grouper.finish()
    export.problems = sorted(table.problems + export.problems, key=lambda found: found.line or 0)
    return export


class _Grouper:
    def __init__(self, export: Export, repeated_header_lines: Sequence[int]) -> None:
        self._export, self._header_lines = export, repeated_header_lines
        self._lists_labels = export.origin.lists_labels
        self._dated: dict[int, Record] = {}
        """By identity, the orders whose rows may be updates. They wait until all have come."""
        self._with_further_amount: dict[int, Record] = {}
        """By identity, the orders in which a further row has an amount that the first has not."""
        self._copies: dict[str, list[Record]] = {}
        """Orders that a later export in the same file lists again."""

    def place(self, row: Row, key: str) -> Record | None:
        export = self._export
        if not key.isdigit() and (fault := _fault_of_number(row.order_id)):
            return _skip(row, export, f"the order number {fault}")
        origin, namesakes = export.origin, export.records.get(key, ())
        if namesakes and (record := self._owner(row, namesakes)):
            if not self._starts_again(record, row):
                return self._add(record, row)
            self._copies.setdefault(key, []).insert(0, record)
            namesakes = tuple(each for each in namesakes if each is not record)
            origin = replace(origin)  # `merge` takes one origin's entries for different orders
        if len(namesakes) == MAX_NAMESAKES:
            return _skip(row, export, f"more than {MAX_NAMESAKES} orders share its number", key)
        record = Record(key, status_of_row(row, origin), (row,), origin)
        export.records[key] = (*namesakes, record)
        return record

    def place_unnumbered(self, row: Row, above: Record | None) -> Record | None:
        row.order_id = ""  # it may have held a bare "#"
        if key := order_key(row.other_id):
            row.order_id = row.other_id
            return self.place(row, key)
        if self._lists_labels and row.tracking_number:
            # A label bought by hand. No typed number keeps a space after a letter, so none hits it.
            return self.place(row, f"label {order_key(row.tracking_number)}")
        if above and _is_further_item(row):
            return self._add(above, row)
        # A row that names no customer may belong to the order above, whose answer must say so.
        key = above.key if above and not row.customer else ""
        return _skip(row, self._export, "it has no order number", key)

    def finish(self) -> None:
        for record in self._dated.values():
            _apply_updates(record)
        for record in self._with_further_amount.values():
            _settle_total(record)
        for key, copies in self._copies.items():
            orders = self._export.records[key] = merge([*self._export.records[key], *copies])
            for order in orders:
                if others := sorted({each.status for each in order.older} - {order.status}):
                    _note(order, f"The file lists this order again, as {' and '.join(others)}.")

    def _owner(self, row: Row, namesakes: Sequence[Record]) -> Record | None:
        """A row that could be anyone's belongs to the nearest order."""
        for record in reversed(namesakes):
            if record.origin.layout.unique_numbers or agreement(record.rows[0], row) is not False:
                return record
        return None

    def _add(self, record: Record, row: Row) -> Record:
        if isinstance(record.rows, list):
            record.rows.append(row)
        elif len(record.rows) < _LONG_ORDER:
            record.rows = (*record.rows, row)
        else:  # growing a tuple copies it, so a long order changes to a list
            record.rows = [*record.rows, row]
        if self._lists_labels:  # each row is a label of its own
            return record
        if row.total and row.total != record.rows[0].total:
            self._with_further_amount[id(record)] = record
        if row.updated_on or record.rows[0].updated_on:
            self._dated[id(record)] = record
        else:
            _absorb(record, row)
        return record

    def _starts_again(self, record: Record, row: Row) -> bool:
        """Whether a row repeats one above the last header. A new page only continues an order."""
        headers = self._header_lines
        if self._lists_labels or bisect(headers, record.rows[-1].line) == bisect(headers, row.line):
            return False
        return any(
            (each.item, each.updated_on) == (row.item, row.updated_on) and same_goods(each, row)
            for each in record.rows
        )


def _is_further_item(row: Row) -> bool:
    if row.total and _NAMES_A_SUM.search(row.item):  # such as "December total"
        return False
    return bool(row.item_name) and not any(getattr(row, field) for field in _NEVER_OF_AN_ITEM)


def _fault_of_number(number: str) -> str:
    if is_damaged(number):
        return _DAMAGE
    # Some exports describe each column in the row under the header.
    is_sentence = number.count(" ") > 1 and not any(map(str.isdigit, number))
    return "is a sentence" if is_sentence else ""


def _skip(row: Row, export: Export, cause: str, key: str = "") -> Record | None:
    export.problems.append(Problem(export.origin.file, f"{ROW_SKIPPED}: {cause}.", row.line, key))
    return None


def _apply_updates(record: Record) -> None:
    if can_be_ordered(record.rows):
        record.rows = latest_rows(record.rows)
    elif len({row.updated_on for row in record.rows if row.status_word or row.updated_on}) > 1:
        _note(record, _UNORDERED)
    head, *rest = record.rows
    record.status = status_of_row(head, record.origin)
    for row in rest:
        _absorb(record, row)


def _absorb(record: Record, row: Row) -> None:
    """What a further row says of the whole order fills gaps and is never added up."""
    head, origin = record.rows[0], record.origin
    if _has_own_status(row, record) and (status := status_of_row(row, origin)) != record.status:
        # Rows for the same goods could be a history or a slip, so neither row is believed.
        record.status = "unknown" if same_goods(head, row) else combined([record.status, status])
        _note(record, _SEVERAL_STATUSES)
    gaps = [each for each in compress(_WHOLE_ORDER, _whole_order(row)) if not getattr(head, each)]
    for field in gaps:
        setattr(head, field, getattr(row, field))
    if gaps and _SEVERAL_STATUSES not in record.notes:
        record.status = status_of_row(head, origin)


def _settle_total(record: Record) -> None:
    head = record.rows[0]
    head.total, note = order_total(record)
    if note:
        _note(record, note)
        for row in record.rows[1:]:
            row.total = ""
    if _SEVERAL_STATUSES not in record.notes:  # a refund may or may not be of the whole total
        record.status = status_of_row(head, record.origin)


def _has_own_status(row: Row, record: Record) -> bool:
    head = record.rows[0]
    if head.status_word:
        return _differ(row.status, head.status) or _differ(row.fulfilment, head.fulfilment)
    # Where a ship date stands in for the status, a full row without one has not shipped.
    is_full_row = bool(row.item_name and row.ordered_on) and not row.status_word
    return is_full_row and record.origin.layout.is_plain and not same_goods(head, row)


def _differ(a: str, b: str) -> bool:
    return bool(a and b) and a != b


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
