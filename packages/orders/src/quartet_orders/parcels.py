"""Tracking numbers: splitting them, spotting ruined ones, linking them and listing parcels."""

import re
from urllib.parse import quote

from quartet_orders.records import Record, Row, order_key, shown_date
from quartet_orders.results import Parcel
from quartet_orders.statuses import bare_word

_LINKS = {
    "ups": "https://wwwapps.ups.com/WebTracking/track?track=yes&trackNums={}",
    "usps": "https://tools.usps.com/go/TrackConfirmAction?tLabels={}",
    "fedex": "https://www.fedex.com/apps/fedextrack/?tracknumbers={}",
    "dpd": "https://www.dpdgroup.com/nl/mydpd/my-parcels/track?lang=en&parcelNumber={}",
    "dhl": "https://www.dhl.com/global-en/home/tracking.html?tracking-id={}",
    "royalmail": "https://www.royalmail.com/track-your-item#/tracking-results/{}",
}
_CARRIER = re.compile(r"(?<![a-z])(usps|ups|fed ?ex|dpd|dhl|royal[ _]?mail)(?![a-z])", re.I | re.A)
# A spreadsheet shows a long number as 9.40011E+21, or keeps 15 digits and zeroes the rest.
_DAMAGED = re.compile(r"\d(?:[.,]\d+E\+?|E\+)\d+|[1-9]\d{14}0{4,}(?:[.,]0+)?", re.I)
_IN_THOUSANDS = re.compile(r"\d{1,3}(?:[,.]\d{3}){2,}")
_VOIDED = ("void", "refund", "cancel")


def is_damaged(number: str) -> bool:
    return _DAMAGED.fullmatch(number) is not None


def tracking_numbers(cell: str) -> list[str]:
    """The numbers in one cell. Short groups, as in `9400 1000 0000`, are one number."""
    if _IN_THOUSANDS.fullmatch(cell):
        cell = re.sub("[,.]", "", cell)
    if is_damaged(cell):
        return [cell]
    numbers: list[str] = []
    for part in re.split("[,;|]", cell):
        groups = part.split()
        numbers += groups if all(len(group) >= 10 for group in groups) else ["".join(groups)]
    return [number.removesuffix(".0") for number in numbers if any(map(str.isdigit, number))]


def parcels_of(record: Record) -> list[Parcel]:
    """An order's parcels, each once and as its newest file has it, without voided labels."""
    found: dict[object, Parcel | None] = {}
    for source in (*record.labels, record):
        is_label = source.origin.layout.kind == "shipments"
        for row in source.rows:
            carrier = row.carrier or ("" if is_label else source.rows[0].carrier)
            for number in tracking_numbers(row.tracking_number):
                parcel = None if is_label and _is_voided(row) else _parcel(row, number, carrier)
                if not is_damaged(number):
                    found.setdefault(order_key(number), parcel)
                elif parcel:  # ruined numbers collide, so one cannot void another
                    found.setdefault((number, row.shipped_on), parcel)
    return [parcel for parcel in found.values() if parcel]


def _is_voided(row: Row) -> bool:
    return any(bare_word(word).startswith(_VOIDED) for word in (row.status, row.tracking_status))


def _parcel(row: Row, number: str, carrier: str) -> Parcel:
    parcel = Parcel(
        carrier=carrier or None,
        service=row.service or None,
        tracking_status=row.tracking_status or None,
        shipped_on=shown_date(row.shipped_on),
    )
    # Some exports name the carrier only in the service, as in "USPS Ground Advantage".
    named = _CARRIER.search(carrier) or _CARRIER.search(row.service)
    if named and not carrier:
        parcel.carrier = named[1]
    if is_damaged(number):
        parcel.tracking_damaged = True
    else:
        parcel.tracking_number = number
        if named and number.replace("-", "").isalnum():
            parcel.tracking_url = _LINKS[bare_word(named[1])].format(quote(number, safe=""))
    return parcel
