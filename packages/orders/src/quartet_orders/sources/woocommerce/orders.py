"""WooCommerce's order as ours. Its dates are already on the shop's own clock."""

import html
import re
from decimal import Decimal

import msgspec

from quartet_orders.model.order import UNSHIPPED, Item, Order, Status, iso_day
from quartet_orders.parsing.values.statuses import meaning
from quartet_orders.sources.shop_api.text import is_money, one_line
from quartet_orders.sources.woocommerce.tracking import parcels_in

NOT_ORDERS = ("checkout-draft", "auto-draft", "trash")
"""A checkout draft is a basket that nobody has ordered."""

# Where WooCommerce or a common plugin means something other than the everyday word.
_STATUSES: dict[str, Status] = {
    "failed": "pending",
    "completed": "shipped",
    "partial-shipped": "partially_shipped",
    "updated-tracking": "shipped",
    "ready-pickup": "ready_for_pickup",
}

FIELDS = (
    *("id", "number", "status", "currency", "total", "refunds", "line_items", "meta_data"),
    *("date_created", "date_paid", "date_completed"),
    *("billing.first_name", "billing.last_name", "billing.email"),
    *("shipping.first_name", "shipping.last_name"),
)


class _Person(msgspec.Struct, frozen=True):
    first_name: str | None = None
    last_name: str | None = None
    email: str | None = None

    @property
    def name(self) -> str | None:
        return _plain(f"{self.first_name or ''} {self.last_name or ''}")


class _Line(msgspec.Struct):
    name: str
    quantity: float
    sku: str | None = None


class _Refund(msgspec.Struct):
    total: Decimal


class _Meta(msgspec.Struct):
    key: str
    value: object = None


class WooOrder(msgspec.Struct, kw_only=True):
    id: int
    number: str | int
    """What the customer sees. It is the id, unless a plugin numbers the orders."""
    status: str
    currency: str
    total: Decimal
    date_created: str | None
    date_paid: str | None = None
    date_completed: str | None = None
    billing: _Person = _Person()
    shipping: _Person = _Person()
    line_items: list[_Line] = []
    refunds: list[_Refund] = []
    meta_data: list[_Meta] = []

    def __post_init__(self) -> None:
        if not all(map(is_money, [self.total, *(refund.total for refund in self.refunds)])):
            raise ValueError("a total is not an amount")


def status_of(slug: str) -> Status:
    return _STATUSES.get(slug) or meaning(slug) or "unknown"


def order_from(order: WooOrder, source: str, as_of: str) -> Order:
    status = status_of(order.status)
    parcels = parcels_in({each.key: each.value for each in order.meta_data})
    sent_on = max((parcel.shipped_on or "" for parcel in parcels), default="")
    refunded = sum(abs(refund.total) for refund in order.refunds)
    notes = []
    if parcels and status in UNSHIPPED and status != "partially_shipped":
        notes.append("The order has a tracking number, but the shop has not marked it as shipped.")
    return Order(
        order_id=one_line(str(order.number)) or str(order.id),
        status=status,
        shop_status=one_line(order.status),
        # Cash on delivery has no payment date until the end, so none does not mean unpaid.
        payment="paid" if order.date_paid and not refunded else None,
        customer=order.billing.name or order.shipping.name,
        email=one_line(order.billing.email),
        ordered_on=_day(order.date_created),
        shipped_on=None if status in UNSHIPPED else sent_on or _day(order.date_completed),
        parcels=parcels or None,
        items=[
            Item(_plain(line.name) or "", line.quantity, sku=one_line(line.sku))
            for line in order.line_items
        ],
        total=f"{order.total:f}",
        refunded=f"{refunded:f}" if refunded else None,
        currency=one_line(order.currency),
        source=source,
        as_of=as_of,
        notes=notes or None,
    )


def _plain(text: str) -> str | None:
    """WordPress stores names as HTML, such as `Salt &amp; pepper<span> - </span>Large`."""
    return one_line(html.unescape(re.sub(r"</?[a-z][^<>]*>", "", text)))


def _day(moment: str | None) -> str | None:
    return iso_day((moment or "")[:10]) or None
