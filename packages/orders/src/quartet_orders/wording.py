"""Results as text, for hosts that show the model no structured content."""

from datetime import UTC, datetime

from quartet_orders.answers import SAMPLE_NOTE
from quartet_orders.results import Item, Order, OrderLine, OrderPage, OrderStatus, Parcel


def order_text(answer: OrderStatus) -> str:
    if not answer.matches:
        return _order(answer)
    return "\n\n".join(["\n".join(answer.notes or ()), *map(_order, answer.matches)])


def page_text(page: OrderPage) -> str:
    lines = [f"Matching orders: {page.total_matches}. Showing {len(page.orders)}, newest first."]
    lines += map(_line, page.orders)
    if page.next_cursor:
        lines.append(f'For more, repeat the search with cursor "{page.next_cursor}".')
    lines.append(f"Newest data: {_age(page.as_of, page.notes)}")
    return "\n".join([*lines, *(f"Note: {note}" for note in page.notes or ())])


def _order(order: Order) -> str:
    facts = [
        (f"Order {order.order_id or 'without a number'}", order.status.replace("_", " ")),
        ("The shop says", order.shop_status != order.status and order.shop_status),
        ("Payment", order.payment),
        ("Customer", _joined(order.customer, order.email)),
        ("Ordered", order.ordered_on),
        ("Shipped", order.shipped_on),
        ("Expected delivery", order.expected_delivery),
        ("Delivered", order.delivered_on),
        ("Cancelled", order.cancelled_on),
        ("Carrier", not order.parcels and order.carrier),
        *(("Parcel", _parcel(parcel)) for parcel in order.parcels or ()),
        ("Tracking number", not order.parcels and "none on file"),
        ("Items", "; ".join(map(_item, order.items))),
        ("Units", not order.items and order.units),
        ("Subtotal", _money(order.subtotal, order.currency)),
        ("Total", _money(order.total, order.currency)),
        ("Refunded", _money(order.refunded, order.currency)),
        ("Data", f"{order.source}, {_age(order.as_of, order.notes)}"),
        *(("Note", note) for note in order.notes or ()),
    ]
    return "\n".join(f"{label}: {value}" for label, value in facts if value)


def _line(order: OrderLine) -> str:
    facts = (order.ordered_on, order.customer, order.email, _money(order.total, order.currency))
    source = f"{order.source}, {order.as_of[:10]}"
    return f"{order.order_id}: {_joined(order.status.replace('_', ' '), *facts)} ({source})"


def _parcel(parcel: Parcel) -> str:
    return _joined(
        parcel.carrier,
        parcel.service,
        parcel.tracking_number or "tracking number damaged",
        parcel.shipped_on and f"dated {parcel.shipped_on}",
        parcel.tracking_status,
        parcel.tracking_url,
    )


def _item(item: Item) -> str:
    text = item.name if item.quantity is None else f"{item.quantity} x {item.name}"
    return f"{text} ({item.status})" if item.status else text


def _money(amount: str | None, currency: str | None) -> str | None:
    return f"{amount} {currency}" if amount and currency else amount


def _joined(*parts: str | None) -> str:
    return ", ".join(filter(None, parts))


def _age(as_of: str, notes: list[str] | None) -> str:
    if notes and SAMPLE_NOTE in notes:  # the sample's day never ends
        return f"as of {as_of}"
    hours = int((datetime.now(UTC) - datetime.fromisoformat(as_of)).total_seconds() // 3600)
    if hours < 2:
        return f"as of {as_of} ({'over' if hours == 1 else 'under'} an hour old)"
    return f"as of {as_of} ({f'{hours} hours' if hours < 48 else f'{hours // 24} days'} old)"
