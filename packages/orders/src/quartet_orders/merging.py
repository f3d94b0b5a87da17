"""Which entries with one order number are one order, which is newest, and whose a label is."""

import functools
import re
from collections.abc import Sequence
from datetime import date

from msgspec.structs import replace

from quartet_orders.parcels import parcels_of
from quartet_orders.records import Record, Row, bare_word, day_of, folded, moment_of
from quartet_orders.statuses import STATUSES, WAITING
from quartet_orders.tracking import is_damaged

MAX_NAMESAKES = 20  # orders with one number that are told apart and shown
_COPIED_TOGETHER_SECONDS = 2
# Carriers also deliver to a parcel shop, a neighbour or the sender, so only known endings count.
_ARRIVED = re.compile(
    r"delivered(to|at|in|on|the|front|door|porch|mailbox|letterbox|recipient|customer|buyer"
    r"|successfully|signed|leftwithindividual|\d|[ap]m)*"
)
_MOVING = ("delivered", "intransit", "outfordelivery")
# An order keeps these for life, so an older export may supply one that the newest lacks.
_LASTING = ("customer", "email", "ordered_on", "total", "currency")


def agreement(a: Row, b: Row) -> bool | None:
    """Whether two rows with one order number are one order; None if nothing in them tells."""
    if a.internal_id and b.internal_id and not any(map(is_damaged, (a.internal_id, b.internal_id))):
        return a.internal_id == b.internal_id
    if a.email and a.email == b.email and a.ordered_on == b.ordered_on:  # as is usual
        return True
    days = day_of(a.ordered_on), day_of(b.ordered_on)
    people = (a.email, b.email) if a.email and b.email else (a.customer, b.customer)
    verdict = None
    for ours, theirs in (people, days):
        if ours and theirs:
            if ours != theirs and not _alike(ours, theirs):
                return False
            verdict = True
    return verdict


def _alike(a: str, b: str) -> bool | None:
    return folded(a).split() == folded(b).split() if a and b else None


def same_order(a: Record, b: Record) -> bool:
    ours, theirs = a.origin.layout, b.origin.layout
    if a.origin is b.origin or (ours.platform or ours.name) != (theirs.platform or theirs.name):
        return False
    if ours.unique_numbers:
        return True
    verdict = agreement(a.rows[0], b.rows[0])
    return a.origin.folder == b.origin.folder if verdict is None else verdict


def merge(entries: Sequence[Record]) -> tuple[Record, ...]:
    """Every export's entries for one number, as the distinct orders that they describe."""
    histories: list[list[Record]] = []
    labels = []
    for entry in sorted(entries, key=functools.cmp_to_key(_compare_age), reverse=True):
        if entry.origin.layout.kind == "shipments":
            labels.append(entry)
            continue
        for history in histories[:MAX_NAMESAKES]:
            if same_order(history[0], entry) and history[-1].origin is not entry.origin:
                history.append(entry)
                break
        else:
            histories.append([entry])
    orders = [_newest(*_whole_first(*history)) for history in histories]
    return _join(orders, labels) if labels else tuple(orders)


def _compare_age(a: Record, b: Record) -> int:
    ours, theirs = moment_of(a.rows[0].updated_on), moment_of(b.rows[0].updated_on)
    if ours and theirs and ours != theirs:
        return 1 if ours > theirs else -1
    gap = a.origin.saved - b.origin.saved
    if not gap and a.origin.hidden != b.origin.hidden:  # two sheets of one workbook
        return -1 if a.origin.hidden else 1
    # Copying a folder gives its files one time, in any order; but orders only move forward.
    if abs(gap) < _COPIED_TOGETHER_SECONDS and a.status != b.status:
        return STATUSES.index(a.status) - STATUSES.index(b.status)
    return (gap > 0) - (gap < 0)


def _whole_first(newest: Record, *older: Record) -> tuple[Record, ...]:
    """Without a final line break, only an older export can show that a file's end is missing."""
    end = newest.origin.open_end
    last = end and next((row for row in newest.rows if row.line == end.line), None)
    if not (end and last and older):
        return newest, *older
    previous, typed = older[0], bare_word(end.text)
    values = [getattr(row, end.field, "") for row in previous.rows]
    changed = getattr(last, end.field, "") not in values
    doubt = f"{newest.origin.file} ends in this order with no line break, so it may be cut short."
    if changed and typed and any(bare_word(value).startswith(typed) for value in values):
        note = f"{doubt} The older export answers until a line break is added."
        return replace(previous, notes=(*previous.notes, note)), *older[1:]
    if changed or len(newest.rows) < len(previous.rows):
        note = f"{doubt} It differs there from {previous.origin.file}."
        newest = replace(newest, notes=(*newest.notes, note))
    return newest, *older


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


def _join(orders: list[Record], labels: list[Record]) -> tuple[Record, ...]:
    """Give each label to its order. One that fits no order, or several, is shown by itself."""
    owned: list[list[Record]] = [[] for _ in orders]
    strays: list[list[Record]] = []
    for label in labels:
        fits = {n: _fit(order, label) for n, order in enumerate(orders[:MAX_NAMESAKES])}
        owners = [n for n in fits if fits[n]] or [n for n in fits if fits[n] is None]
        if len(owners) == 1:
            owned[owners[0]].append(label)
            continue
        for group in strays[:MAX_NAMESAKES]:
            if _fit(group[0], label) is not False:
                group.append(label)
                break
        else:
            strays.append([label])
    note = "Known only from a shipment export, which does not say what else was ordered."
    if orders:
        note = "A label with this order number that could not be tied to one order."
    alone = [
        _with_labels(replace(g[0], status=g[0].origin.layout.default_status, notes=(note,)), g)
        for g in strays
    ]
    for stray in alone:
        if not parcels_of(stray):  # its labels are voided, or not bought yet
            stray.status = "unknown"
    # Beside a real order, an entry without a parcel would add nothing but doubt.
    shown = filter(parcels_of, alone) if orders else alone
    return (*map(_with_labels, orders, owned), *shown)


def _fit(order: Record, label: Record) -> bool | None:
    """Whether a label is this order's; None if nothing but the number speaks for it."""
    ours, theirs = order.rows[0], label.rows[0]
    email, recipient = _alike(ours.email, theirs.email), same_recipient(order, label)
    if email or recipient:
        return True
    shipped, ordered = day_of(theirs.shipped_on), day_of(ours.ordered_on)
    if shipped and ordered and (date.fromisoformat(ordered) - date.fromisoformat(shipped)).days > 1:
        return False  # sent before this order was placed, by more than time zones explain
    if recipient is False and order.origin.folder != label.origin.folder:
        return False  # another shop's
    # Another person may be getting a gift, unless the order already says whom it goes to.
    return email if ours.other_name or order.origin.layout.kind == "shipments" else None


def same_recipient(order: Record, label: Record) -> bool | None:
    """Whether a label is for someone whom the order names; None if nothing in them tells."""
    ours, theirs = order.rows[0], label.rows[0]
    names = [name for name in (ours.customer, ours.other_name) if name]
    if names and theirs.customer:
        return any(_alike(name, theirs.customer) for name in names)
    return _alike(ours.email, theirs.email)


def _with_labels(order: Record, labels: list[Record]) -> Record:
    order = replace(order, labels=tuple(labels))
    scans = [bare_word(parcel.tracking_status or "") for parcel in parcels_of(order)]
    # Buying a label ships nothing; only the carrier's word moves an order on.
    if not any(scan.startswith(_MOVING) for scan in scans):
        return order
    from_labels_alone = order.origin.layout.kind == "shipments"
    if order.status == "shipped" or from_labels_alone:
        arrived = all(map(_ARRIVED.fullmatch, scans))
        order.status = "delivered" if arrived else "shipped"
    elif order.status in ("unknown", *WAITING) and order.status != "partially_shipped":
        order.notes += (f"The carrier has a parcel, but the order export says {order.status}.",)
        order.status = "shipped"
    return order
