"""An order's parcels, from its own rows and from the labels of shipment exports."""

import re

from quartet_orders.privacy import screened
from quartet_orders.records import Record, Row, bare_word, order_key, shown_date
from quartet_orders.results import Parcel
from quartet_orders.tracking import carrier_in, is_damaged, tracking_link, tracking_numbers

_VOIDED = re.compile("(label)?(void|refund|cancel)")


def parcels_of(record: Record) -> list[Parcel]:
    """An order's parcels, each once and as its newest file has it, without voided labels."""
    found: dict[object, Parcel | None] = {}
    for source in (*record.labels, record):
        is_label = source.origin.layout.kind == "shipments"
        # Overlapping exports in one file can list a label both before and after it was voided.
        for row in sorted(source.rows, key=_is_voided, reverse=True) if is_label else source.rows:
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
    # The carrier may be named only in the service ("USPS Priority") or beside the number.
    named = carrier_in(carrier) or carrier_in(row.service) or carrier_in(row.tracking_number)
    damaged = is_damaged(number)
    return Parcel(
        carrier=screened(carrier) or named or None,
        service=screened(row.service) or None,
        tracking_number=None if damaged else number,
        tracking_url=None if damaged else tracking_link(named, number),
        tracking_damaged=damaged or None,
        tracking_status=screened(row.tracking_status) or None,
        shipped_on=shown_date(row.shipped_on),
    )
