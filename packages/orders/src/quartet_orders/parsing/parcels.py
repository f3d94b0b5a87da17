"""An order's parcels, from its own rows and from the labels of shipment exports."""

import re

from quartet_orders.model.carriers import carrier_in
from quartet_orders.model.order import NO_LINK, Parcel
from quartet_orders.parsing.records import Record, Row
from quartet_orders.parsing.values.dates import shown_date
from quartet_orders.parsing.values.order_numbers import order_key
from quartet_orders.parsing.values.spelling import bare_word
from quartet_orders.parsing.values.tracking_numbers import (
    is_damaged,
    may_be_rounded,
    tracking_numbers,
)

_VOIDED = re.compile("(label)?(void|refund|cancel)")


def parcels_of(record: Record) -> list[Parcel]:
    """An order's parcels, each once and as its newest file has it, without voided labels."""
    found: dict[object, Parcel | None] = {}
    for source in (*record.labels, record):
        is_label = source.origin.lists_labels
        # Overlapping exports in one file can list a label both before and after it was voided.
        rows = sorted(source.rows, key=_is_voided, reverse=True) if is_label else source.rows
        for row in (row for row in rows if row.tracking_number):
            carrier = row.carrier or ("" if is_label else source.rows[0].carrier)
            for number in tracking_numbers(row.tracking_number):
                parcel = None if is_label and _is_voided(row) else _parcel(row, number, carrier)
                if not is_damaged(number):
                    found.setdefault(order_key(number), parcel)
                elif parcel:  # ruined numbers collide, so one cannot void another
                    found.setdefault((number, row.shipped_on), parcel)
    return [parcel for parcel in found.values() if parcel]


def _is_voided(row: Row) -> bool:
    return any(_VOIDED.match(bare_word(word)) for word in (row.status, row.tracking_status))


def _parcel(row: Row, number: str, carrier: str) -> Parcel:
    damaged = is_damaged(number)
    return Parcel(
        # The carrier may be named only in the service ("USPS Priority") or beside the number.
        carrier=carrier or carrier_in(row.service) or carrier_in(row.tracking_number) or None,
        service=row.service or None,
        tracking_number=None if damaged else number,
        tracking_url=NO_LINK if may_be_rounded(number) else None,
        tracking_damaged=damaged or None,
        tracking_status=row.tracking_status or None,
        shipped_on=shown_date(row.shipped_on),
    )
