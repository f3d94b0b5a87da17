"""One order as the model sees it: in full, or as a row of a list."""

from collections.abc import Callable
from datetime import date

from msgspec.structs import replace

from quartet_mcp.kit.text import fold
from quartet_orders.model.carriers import carrier_in, carrier_of_number, tracking_link
from quartet_orders.model.listed import counted
from quartet_orders.model.order import NO_LINK, UNSHIPPED, Item, Order, Parcel, due_day_of
from quartet_orders.model.privacy import (
    before_a_number,
    before_a_phone_number,
    email_alone,
    without_contact_details,
)
from quartet_orders.model.query import item_matches, item_words
from quartet_orders.results import OrderLine

_WORDS = ("shop_status", "payment", "fulfilment")
# A date that could not be read is the shop's own text, so it is a remark like the others.
_PARCEL_DATES = ("shipped_on", "expected_delivery", "delivered_on")
_ORDER_REMARKS = ("carrier", "ordered_on", "ship_by", "cancelled_on", *_PARCEL_DATES)
_PARCEL_REMARKS = ("carrier", "service", "tracking_status", *_PARCEL_DATES)
_ITEMS_IN_A_ROW = 3
_LONGEST_ITEM_IN_A_ROW = 60


def in_full(order: Order, today: date, most_listed: int) -> Order:
    parcels, notes = order.parcels or [], list(order.notes or ())
    shown = replace(
        order,
        customer=order.customer and before_a_number(order.customer),
        email=order.email and email_alone(order.email),
        items=order.items[:most_listed],
        parcels=[_linked(parcel) for parcel in parcels[:most_listed]] or None,
        days_late=_days_late(order, today),
    )
    _cut(shown, _WORDS, without_contact_details)
    _cut(shown, _ORDER_REMARKS, before_a_phone_number)
    if shown.parcels:
        first = next((each for each in shown.parcels if each.tracking_number), shown.parcels[0])
        shown.carrier, shown.tracking_url = first.carrier, first.tracking_url
        shown.tracking_number = first.tracking_number
    if shown.days_late:
        missing = "it has not shipped" if order.status in UNSHIPPED else "no delivery is recorded"
        overdue = counted(shown.days_late, "day")
        notes.insert(0, f"Late by {overdue}: it was due on {due_day_of(order)}, and {missing}.")
    if max(len(order.items), len(parcels)) > most_listed:
        counts = f"{len(order.items)} items and {len(parcels)} parcels"
        notes.append(f"Of {counts}, {most_listed} at most are shown.")
    shown.notes = notes or None
    return shown


def as_row(order: Order, today: date, wanted_item: str | None = None) -> OrderLine:
    return OrderLine(
        order_id=order.order_id,
        status=order.status,
        ordered_on=order.ordered_on and before_a_phone_number(order.ordered_on),
        customer=order.customer and before_a_number(order.customer),
        email=order.email and email_alone(order.email),
        items=_first_items(order.items, wanted_item),
        due=due_day_of(order) or None,
        days_late=_days_late(order, today),
        total=order.total,
        currency=order.currency,
    )


def item_text(item: Item) -> str:
    name = f"{item.name} ({item.variant})" if item.variant else item.name
    return name if item.quantity is None else f"{item.quantity:.15g} x {name}"


def _first_items(items: list[Item], wanted: str | None) -> str | None:
    if wanted:  # what was asked for must be among the few that are shown
        words = item_words(wanted)
        items = sorted(items, key=lambda item: not item_matches(words, fold(item.searched_text)))
    texts = [_shortened(item_text(item)) for item in items[:_ITEMS_IN_A_ROW]]
    if len(items) > _ITEMS_IN_A_ROW:
        texts.append(f"{len(items) - _ITEMS_IN_A_ROW} more")
    return "; ".join(texts) or None


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_ITEM_IN_A_ROW else text[:_LONGEST_ITEM_IN_A_ROW] + "…"


def _days_late(order: Order, today: date) -> int | None:
    due = due_day_of(order)
    return (today - date.fromisoformat(due)).days if due and due < str(today) else None


def _linked(parcel: Parcel) -> Parcel:
    number = parcel.tracking_number or ""
    named = carrier_in(parcel.carrier or "") or carrier_in(parcel.service or "")
    carrier = named or carrier_of_number(number)
    url = tracking_link(carrier, number) if parcel.tracking_url is None else parcel.tracking_url
    shown = replace(
        parcel,
        carrier=parcel.carrier or carrier or None,
        tracking_url=None if url == NO_LINK else url,
    )
    _cut(shown, _PARCEL_REMARKS, before_a_phone_number)
    return shown


def _cut(shown: Order | Parcel, fields: tuple[str, ...], rule: Callable[[str], str]) -> None:
    for field in fields:
        if text := getattr(shown, field):
            setattr(shown, field, rule(text))
