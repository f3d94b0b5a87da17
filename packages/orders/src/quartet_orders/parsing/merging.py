"""Every export's entries for one order number, as the distinct orders that they describe.

Shops export again and again, so one order is in many files. And two shops can both have an order
1042. The rules:

1. Two entries are one order if they come from one platform, and their internal id, or else their
   customer and day, agree. With nothing to compare, they must be in one folder.
2. The newest entry answers: by its update time, or else by when its file was saved. Files saved
   together were copied, so of those the entry that is further along wins.
3. An older entry only fills in facts that never change, such as the customer. A note says so when
   it had the order further along.
4. Entries of shipment exports are not orders. `labels` gives each to its order.
"""

import functools
from collections.abc import Sequence

from msgspec.structs import replace

from quartet_orders.model.order import STATUSES
from quartet_orders.parsing.labels import join_labels
from quartet_orders.parsing.records import MAX_NAMESAKES, Record, Row
from quartet_orders.parsing.values.dates import day_of, moment_of
from quartet_orders.parsing.values.spelling import alike
from quartet_orders.parsing.values.tracking_numbers import is_damaged

_COPIED_TOGETHER_SECONDS = 2
_LASTING = ("customer", "email", "ordered_on", "total", "currency")


def agreement(a: Row, b: Row) -> bool | None:
    """Whether two rows with one order number are one order; None if nothing in them tells."""
    if a.internal_id and b.internal_id and not any(map(is_damaged, (a.internal_id, b.internal_id))):
        return a.internal_id == b.internal_id
    if a.email and a.email == b.email and a.ordered_on == b.ordered_on:  # as is usual
        return True
    people = (a.email, b.email) if a.email and b.email else (a.customer, b.customer)
    verdicts = alike(*people), alike(day_of(a.ordered_on), day_of(b.ordered_on))
    if False in verdicts:
        return False
    return True if True in verdicts else None


def same_order(a: Record, b: Record) -> bool:
    ours, theirs = a.origin.layout, b.origin.layout
    if a.origin is b.origin or (ours.platform or ours.name) != (theirs.platform or theirs.name):
        return False
    if ours.unique_numbers:
        return True
    verdict = agreement(a.rows[0], b.rows[0])
    return a.origin.folder == b.origin.folder if verdict is None else verdict


def merge(entries: Sequence[Record]) -> tuple[Record, ...]:
    versions_of_each: list[list[Record]] = []
    labels = []
    for entry in sorted(entries, key=functools.cmp_to_key(_compare_age), reverse=True):
        if entry.origin.lists_labels:
            labels.append(entry)
            continue
        for versions in versions_of_each[:MAX_NAMESAKES]:
            if same_order(versions[0], entry) and versions[-1].origin is not entry.origin:
                versions.append(entry)
                break
        else:
            versions_of_each.append([entry])
    orders = [_newest(*versions) for versions in versions_of_each]
    return join_labels(orders, labels) if labels else tuple(orders)


def _compare_age(a: Record, b: Record) -> int:
    ours, theirs = moment_of(a.rows[0].updated_on), moment_of(b.rows[0].updated_on)
    if ours and theirs and ours != theirs:
        return 1 if ours > theirs else -1
    gap = a.origin.saved - b.origin.saved
    if not gap and a.origin.hidden != b.origin.hidden:  # two sheets of one workbook
        return -1 if a.origin.hidden else 1
    if abs(gap) < _COPIED_TOGETHER_SECONDS and a.status != b.status:
        return STATUSES.index(a.status) - STATUSES.index(b.status)
    return (gap > 0) - (gap < 0)


def _newest(newest: Record, *older: Record) -> Record:
    if not older:
        return newest
    head, notes = newest.rows[0], newest.notes
    for field in _LASTING:
        if not getattr(head, field):
            known = next(filter(None, (getattr(record.rows[0], field) for record in older)), "")
            head = replace(head, **{field: known}) if known else head
    previous = older[0]
    went_back = STATUSES.index(previous.status) > STATUSES.index(newest.status)
    unproven = not newest.origin.layout.unique_numbers and not agreement(head, previous.rows[0])
    if went_back or (unproven and previous.status != newest.status):
        which = "An older file" if previous.origin.saved < newest.origin.saved else "Another export"
        notes += (f"{which}, {previous.origin.file}, has this number as {previous.status}.",)
    return replace(newest, rows=(head, *newest.rows[1:]), older=older, notes=notes)
