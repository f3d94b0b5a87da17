"""Giving the labels of shipment exports to their orders.

A label has an order's number, but two shops can share a number. So a label goes to the order with
its email address or recipient or, failing that, to the only order that nothing rules out. One
that fits no order, or several, is shown by itself.

Buying a label ships nothing. Only the carrier's word moves an order on.
"""

import re
from datetime import date

from msgspec.structs import replace

from quartet_orders.model.order import UNSHIPPED
from quartet_orders.parsing.parcels import parcels_of
from quartet_orders.parsing.records import MAX_NAMESAKES, Record
from quartet_orders.parsing.values.dates import day_of
from quartet_orders.parsing.values.spelling import alike, bare_word

# Carriers also deliver to a parcel shop, a neighbour or the sender, so only known endings count.
_ARRIVED = re.compile(
    r"delivered(to|at|in|on|the|front|door|porch|mailbox|letterbox|recipient|customer|buyer"
    r"|successfully|signed|leftwithindividual|\d|[ap]m)*"
)
_MOVING = ("delivered", "intransit", "outfordelivery")
_NO_ORDER = "Known only from a shipment export, which does not say what else was ordered."
_NO_OWNER = "A label with this order number that could not be tied to one order."


def join_labels(orders: list[Record], labels: list[Record]) -> tuple[Record, ...]:
    owned: list[list[Record]] = [[] for _ in orders]
    strays = []
    for label in labels:
        fits = {n: _fit(order, label) for n, order in enumerate(orders[:MAX_NAMESAKES])}
        owners = [n for n in fits if fits[n]] or [n for n in fits if fits[n] is None]
        if len(owners) == 1:
            owned[owners[0]].append(label)
        else:
            strays.append(label)
    alone = [_as_order(each, _NO_OWNER if orders else _NO_ORDER) for each in _by_recipient(strays)]
    # Beside a real order, an entry without a parcel would add nothing but doubt.
    shown = filter(parcels_of, alone) if orders else alone
    return (*map(_with_labels, orders, owned), *shown)


def _by_recipient(labels: list[Record]) -> list[list[Record]]:
    groups: list[list[Record]] = []
    for label in labels:
        for group in groups[:MAX_NAMESAKES]:
            if _fit(group[0], label) is not False:
                group.append(label)
                break
        else:
            groups.append([label])
    return groups


def _as_order(labels: list[Record], note: str) -> Record:
    first = labels[0]
    # A label program's status and date are the label's. A plain sheet's are the order's.
    status = first.status if first.origin.layout.is_plain else first.origin.layout.default_status
    order = _with_labels(replace(first, status=status, notes=(note,)), labels)
    if not parcels_of(order):  # its labels are voided, or not bought yet
        order.status = "unknown"
    return order


def _fit(order: Record, label: Record) -> bool | None:
    """Whether a label is this order's; None if nothing but the number speaks for it."""
    ours, theirs = order.rows[0], label.rows[0]
    email, recipient = alike(ours.email, theirs.email), same_recipient(order, label)
    if email or recipient:
        return True
    shipped, ordered = day_of(theirs.shipped_on), day_of(ours.ordered_on)
    if shipped and ordered and (date.fromisoformat(ordered) - date.fromisoformat(shipped)).days > 1:
        return False  # sent before this order was placed, by more than time zones explain
    if recipient is False and order.origin.folder != label.origin.folder:
        return False  # another shop's
    # Another person may be getting a gift, unless the order already says whom it goes to.
    return email if ours.other_name or order.origin.lists_labels else None


def same_recipient(order: Record, label: Record) -> bool | None:
    """Whether a label is for someone whom the order names; None if nothing in them tells."""
    ours, theirs = order.rows[0], label.rows[0]
    names = [name for name in (ours.customer, ours.other_name) if name]
    if names and theirs.customer:
        return any(alike(name, theirs.customer) for name in names)
    return alike(ours.email, theirs.email)


def _with_labels(order: Record, labels: list[Record]) -> Record:
    order = replace(order, labels=tuple(labels))
    scans = [bare_word(parcel.tracking_status or "") for parcel in parcels_of(order)]
    if not any(scan.startswith(_MOVING) for scan in scans):
        return order
    if order.status == "shipped" or order.origin.lists_labels:
        arrived = all(map(_ARRIVED.fullmatch, scans))
        order.status = "delivered" if arrived else "shipped"
    elif order.status in ("unknown", *UNSHIPPED) and order.status != "partially_shipped":
        order.notes += (f"The carrier has a parcel, but the order export says {order.status}.",)
        order.status = "shipped"
    return order
