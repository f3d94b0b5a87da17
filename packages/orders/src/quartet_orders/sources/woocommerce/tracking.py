"""WooCommerce has no tracking of its own. Plugins store it with the order, each in its own way."""

import html
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import NamedTuple

from quartet_orders.model.order import Parcel, iso_day
from quartet_orders.sources.shop_api.text import one_line, web_link


class Plugin(NamedTuple):
    """A plugin's names for each fact. The first name that has a value is used."""

    number: str
    carrier: tuple[str, ...]
    link: tuple[str, ...] = ()
    shipped_on: tuple[str, ...] = ()


# These keep a list of parcels under one key.
_LISTS = {
    # Shipment Tracking, and Advanced Shipment Tracking.
    "_wc_shipment_tracking_items": Plugin(
        "tracking_number",
        ("custom_tracking_provider", "tracking_provider"),
        ("custom_tracking_link",),
        ("date_shipped",),
    ),
    "_aftership_tracking_items": Plugin("tracking_number", ("slug",)),
}
# YITH Order & Shipment Tracking keeps one parcel, with a key for each fact.
_YITH = Plugin(
    "ywot_tracking_code",
    ("ywot_carrier_name", "ywot_carrier_id"),
    ("ywot_carrier_url",),
    ("ywot_pick_up_date",),
)
META_KEYS = (*_LISTS, _YITH.number, *_YITH.carrier, *_YITH.link, *_YITH.shipped_on)


def parcels_in(meta: Mapping[str, object]) -> list[Parcel]:
    parcels = [
        _parcel(entry, plugin)
        for key, plugin in _LISTS.items()
        for entry in _entries(meta.get(key))
    ]
    by_number: dict[str, Parcel] = {}  # a shop that changed plugins has each parcel twice
    for parcel in [*parcels, _parcel(meta, _YITH)]:
        if parcel.tracking_number:
            by_number.setdefault(parcel.tracking_number, parcel)
    return list(by_number.values())


def _entries(stored: object) -> list[Mapping[str, object]]:
    if isinstance(stored, dict):  # PHP writes a list as an object once an entry has been removed
        stored = list(stored.values())
    return [each for each in stored if isinstance(each, dict)] if isinstance(stored, list) else []


def _parcel(entry: Mapping[str, object], plugin: Plugin) -> Parcel:
    def first(*names: str) -> str:
        values = (entry.get(name) for name in names)
        texts = (str(value) for value in values if value and isinstance(value, str | int))
        return next(texts, "")

    return Parcel(
        carrier=one_line(html.unescape(first(*plugin.carrier))),
        tracking_number=one_line(first(plugin.number)),
        tracking_url=web_link(first(*plugin.link).replace("&amp;", "&")),
        shipped_on=_day(first(*plugin.shipped_on)),
    )


def _day(stored: str) -> str | None:
    if re.fullmatch(r"[0-9]{9,10}", stored):  # Unix time: the chosen day's midnight, in UTC
        return str(datetime.fromtimestamp(int(stored), UTC).date())
    return iso_day(stored) or None
