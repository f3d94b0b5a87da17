"""Plain sheets whose status could be an order's or a label's. The files beside them decide."""

from msgspec.structs import replace

from quartet_orders.grouping import group
from quartet_orders.reading.table import Table
from quartet_orders.records import Export, Origin, Row, bare_word

_OF_A_LABEL = {
    *("order_id", "other_id", "status", "other_name", "updated_on", "shipped_on", "delivered_on"),
    *("expected_delivery", "carrier", "service", "tracking_number", "tracking_status"),
}


def could_list_labels(table: Table) -> bool:
    fields = table.positions.keys()
    return table.layout.name == "Plain" and "tracking_number" in fields and fields <= _OF_A_LABEL


def as_labels(rows: list[Row], origin: Origin) -> Export | None:
    """None if a row gives a status without a parcel, which can only be an order's."""
    if not all(row.tracking_number or not row.status or _says_void(row) for row in rows):
        return None
    labels = (
        replace(row, customer=row.other_name, tracking_status=row.tracking_status or row.status)
        for row in rows
    )
    layout = replace(origin.layout, name="Plain shipments", kind="shipments")
    return group(labels, len(rows), replace(origin, layout=layout))


def in_context(exports: list[Export]) -> list[Export]:
    """The exports, with each that lists the labels of another's orders read that way."""
    orders = [
        each for each in exports if each.origin.layout.kind == "orders" and not each.as_labels
    ]
    return [
        each.as_labels
        if each.as_labels and any(_belong_to(each.as_labels, other) for other in orders)
        else each
        for each in exports
    ]


def _belong_to(labels: Export, orders: Export) -> bool:
    if labels.origin.folder != orders.origin.folder:
        return False
    if labels.records.keys().isdisjoint(orders.records.keys()):
        return False
    # Beside a plain sheet it may be a newer list of the same orders, unless something is voided.
    rows = (row for records in labels.records.values() for each in records for row in each.rows)
    return orders.origin.layout.name != "Plain" or any(map(_says_void, rows))


def _says_void(row: Row) -> bool:
    return "void" in bare_word(row.status)
