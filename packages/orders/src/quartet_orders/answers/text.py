"""Results as text, for hosts that show the model no structured content."""

from datetime import UTC, datetime

from quartet_orders.answers.shown import item_text
from quartet_orders.guidance import SAMPLE_NOTE
from quartet_orders.model.listed import counted
from quartet_orders.model.order import Item, Order, Parcel
from quartet_orders.model.source import FileRead
from quartet_orders.model.totals import Total
from quartet_orders.results import OrderLine, OrderPage, OrderStatus, Summary


def order_text(answer: OrderStatus) -> str:
    if not answer.matches:
        return _order(answer)
    return "\n\n".join(["\n".join(answer.notes or ()), *map(_order, answer.matches)])


def page_text(page: OrderPage) -> str:
    count = page.total_matches if page.complete else f"at least {page.total_matches}"
    lines = [f"Matching orders: {count}. Showing {len(page.orders)}, newest first."]
    lines += map(_row, page.orders)
    if page.next_cursor:
        lines.append(f'For more, repeat the search with cursor "{page.next_cursor}".')
    return "\n".join([*lines, *map(_total, page.totals or ()), *_ending(page)])


def summary_text(summary: Summary) -> str:
    counts = (f"{count} {status.replace('_', ' ')}" for status, count in summary.by_status.items())
    lines = [f"Orders: {summary.orders} ({_joined(*counts)})", f"Late: {summary.late}"]
    lines += map(_total, summary.totals)
    if summary.waiting_longest:
        lines += ["Not shipped, oldest first:", *map(_row, summary.waiting_longest)]
    lines += map(_file, summary.files)
    lines += (f"Problem: {problem}" for problem in summary.problems)
    return "\n".join([*lines, *_ending(summary)])


def _ending(result: OrderPage | Summary) -> list[str]:
    notes = (f"Note: {note}" for note in result.notes or ())
    return [f"Newest data: {_age(result.as_of, result.notes)}", *notes]


def _order(order: Order) -> str:
    facts = [
        (f"Order {order.order_id or 'without a number'}", order.status.replace("_", " ")),
        ("The shop says", order.shop_status != order.status and order.shop_status),
        ("Payment", order.payment),
        ("Fulfilment", order.fulfilment),
        ("Customer", _joined(order.customer, order.email)),
        ("Ordered", order.ordered_on),
        ("Ship by", order.ship_by),
        ("Shipped", order.shipped_on),
        ("Expected delivery", order.expected_delivery),
        ("Delivered", order.delivered_on),
        ("Cancelled", order.cancelled_on),
        ("Carrier", not order.parcels and order.carrier),
        *(("Parcel", _parcel(parcel)) for parcel in order.parcels or ()),
        ("Tracking number", not order.parcels and "none on file"),
        ("Items", "; ".join(map(_item, order.items))),
        ("Units", not order.items and order.units),
        ("Subtotal", order.subtotal != order.total and _money(order.subtotal, order.currency)),
        ("Total", _money(order.total, order.currency)),
        ("Refunded", _money(order.refunded, order.currency)),
        ("Data", f"{order.source}, {_age(order.as_of, order.notes)}"),
        *(("Note", note) for note in order.notes or ()),
    ]
    return "\n".join(f"{label}: {value}" for label, value in facts if value)


def _row(order: OrderLine) -> str:
    facts = _joined(
        order.status.replace("_", " "),
        order.ordered_on,
        order.customer,
        order.email,
        order.items,
        _money(order.total, order.currency),
        order.due and f"due {order.due}",
        f"{counted(order.days_late, 'day')} late" if order.days_late else None,
    )
    origin = _joined(order.source, order.as_of and f"as of {order.as_of}")
    return f"{order.order_id}: {facts} ({origin})" if origin else f"{order.order_id}: {facts}"


def _total(total: Total) -> str:
    text = f"Total of {counted(total.orders, 'order')}: {_money(total.total, total.currency)}"
    if total.net == total.total:
        return text
    return f"{text}, or {total.net} after cancellations, returns and refunds"


def _file(file: FileRead) -> str:
    text = f"File: {file.file}, {file.layout}, {counted(file.rows, 'row')}, as of {file.as_of}"
    return f"{text}. Not read: {_joined(*file.unread_columns)}" if file.unread_columns else text


def _parcel(parcel: Parcel) -> str:
    return _joined(
        parcel.carrier,
        parcel.service,
        "tracking number damaged" if parcel.tracking_damaged else parcel.tracking_number,
        parcel.shipped_on and f"dated {parcel.shipped_on}",
        parcel.tracking_status,
        parcel.expected_delivery and f"expected {parcel.expected_delivery}",
        parcel.delivered_on and f"delivered {parcel.delivered_on}",
        parcel.tracking_url,
    )


def _item(item: Item) -> str:
    details = _joined(item.sku and f"SKU {item.sku}", item.status)
    return f"{item_text(item)} ({details})" if details else item_text(item)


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
