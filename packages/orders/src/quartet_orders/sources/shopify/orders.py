"""Shopify's order as ours. Its times are in UTC, and become days on the shop's own clock."""

from collections.abc import Iterable
from datetime import MAXYEAR, MINYEAR, datetime, tzinfo
from decimal import Decimal

from quartet_orders.model.order import Item, Order, Parcel, Status
from quartet_orders.sources.shop_api.text import one_line, web_link
from quartet_orders.sources.shopify.schema import (
    MAX_ITEMS,
    Fulfillment,
    LineItem,
    ShopifyOrder,
    Tracking,
)

TEST_ORDER = "This is a test order: no money was taken."
MORE_ITEMS = f"Only the first {MAX_ITEMS} lines of this order were read."

_STATUSES: dict[str, Status] = {
    "UNFULFILLED": "processing",
    "OPEN": "processing",
    "IN_PROGRESS": "processing",
    "PENDING_FULFILLMENT": "processing",
    "SCHEDULED": "processing",
    "ON_HOLD": "on_hold",
    "REQUEST_DECLINED": "on_hold",
    "PARTIALLY_FULFILLED": "partially_shipped",
    "FULFILLED": "shipped",
}
_UNPAID = ("PENDING", "EXPIRED", "VOIDED")
_RETURN_NOTES = {
    "RETURN_REQUESTED": "The customer has asked to return some items.",
    "IN_PROGRESS": "Some items are being returned.",
    "INSPECTION_COMPLETE": "Some items were returned and inspected.",
    "RETURNED": "Some items were returned.",
    "RETURN_FAILED": "A return of some items failed.",
}


def order_from(order: ShopifyOrder, zone: tzinfo, source: str, as_of: str) -> Order:
    sent = [each for each in order.fulfillments if _was_sent(each)]
    status = _status(order, sent)
    on_the_way = [each for each in sent if not _has_arrived(each)]
    names = [each.name for each in (order.billing_address, order.shipping_address) if each]
    total, refunded = order.total_price_set.shop_money, order.total_refunded_set.shop_money
    return Order(
        order_id=one_line(order.name) or "",
        status=status,
        payment=_words(order.display_financial_status),
        fulfilment=_words(order.display_fulfillment_status),
        customer=one_line(next(filter(None, names), None)),
        email=one_line(order.email),
        ordered_on=_day(order.processed_at, zone),
        shipped_on=_last_day((each.created_at for each in sent), zone),
        expected_delivery=_last_day((each.estimated_delivery_at for each in on_the_way), zone),
        delivered_on=(
            _last_day((each.delivered_at for each in sent), zone) if status == "delivered" else None
        ),
        cancelled_on=_day(order.cancelled_at, zone),
        parcels=[parcel for each in sent for parcel in _parcels(each, zone)] or None,
        items=[_item(line, status) for line in order.line_items.nodes],
        total=_amount(total.amount),
        refunded=_amount(refunded.amount) if refunded.amount else None,
        currency=one_line(total.currency_code),
        source=source,
        as_of=as_of,
        notes=_notes(order) or None,
    )


def _status(order: ShopifyOrder, sent: list[Fulfillment]) -> Status:
    if order.cancelled_at:
        return "cancelled"
    if order.display_financial_status == "REFUNDED":
        return "returned" if order.return_status == "RETURNED" else "refunded"
    status = _STATUSES.get(order.display_fulfillment_status, "unknown")
    if status == "processing" and order.display_financial_status in _UNPAID:
        return "pending"
    return _status_of_parcels(sent) if status == "shipped" else status


def _status_of_parcels(sent: list[Fulfillment]) -> Status:
    """Shopify's order stays "fulfilled" for ever. Only its parcels say that it has arrived."""
    parcels = [each for each in sent if each.requires_shipping] or sent  # not a gift card's email
    awaited = {each.display_status for each in parcels if not _has_arrived(each)}
    if parcels and not awaited:
        return "delivered"
    return "ready_for_pickup" if awaited == {"READY_FOR_PICKUP"} else "shipped"


def _was_sent(fulfillment: Fulfillment) -> bool:
    failed = fulfillment.status in ("CANCELLED", "ERROR", "FAILURE")
    return not failed and fulfillment.display_status not in ("CANCELED", "LABEL_VOIDED")


def _has_arrived(fulfillment: Fulfillment) -> bool:
    return fulfillment.display_status in ("DELIVERED", "PICKED_UP")


def _parcels(fulfillment: Fulfillment, zone: tzinfo) -> list[Parcel]:
    untracked = [Tracking()] if fulfillment.requires_shipping else []
    return [
        Parcel(
            carrier=one_line(tracking.company),
            tracking_number=one_line(tracking.number),
            tracking_url=web_link(tracking.url),
            tracking_status=_words(fulfillment.display_status),
            shipped_on=_day(fulfillment.created_at, zone),
            expected_delivery=_day(fulfillment.estimated_delivery_at, zone),
            delivered_on=_day(fulfillment.delivered_at, zone),
        )
        for tracking in fulfillment.tracking_info or untracked
    ]


def _item(line: LineItem, order_status: Status) -> Item:
    states = []
    if order_status == "partially_shipped" and line.unfulfilled_quantity:
        states.append(f"{line.unfulfilled_quantity} not shipped")
    if line.current_quantity < line.quantity:
        states.append(f"{line.quantity - line.current_quantity} refunded or removed")
    return Item(
        name=one_line(line.title) or "",
        quantity=line.quantity,
        status=", ".join(states) or None,
        sku=one_line(line.sku),
        variant=one_line(line.variant_title),
    )


def _notes(order: ShopifyOrder) -> list[str]:
    notes = []
    if order.test:
        notes.append(TEST_ORDER)
    if order.return_status in _RETURN_NOTES:
        notes.append(_RETURN_NOTES[order.return_status])
    if order.line_items.page_info.has_next_page:
        notes.append(MORE_ITEMS)
    return notes


def _words(enum: str | None) -> str | None:
    return one_line(enum and enum.replace("_", " ").lower())


def _amount(amount: Decimal) -> str:
    return f"{amount + Decimal('0.00'):f}"  # Shopify writes 12.5


def _day(moment: datetime | None, zone: tzinfo) -> str | None:
    if moment is None or moment.year in (MINYEAR, MAXYEAR):  # apps write these for "no date"
        return None
    return str(moment.astimezone(zone).date())


def _last_day(moments: Iterable[datetime | None], zone: tzinfo) -> str | None:
    return _day(max(filter(None, moments), default=None), zone)
