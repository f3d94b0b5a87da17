"""What the server answers with. One order is described in `model.order`."""

import msgspec

from quartet_orders.model.order import Order, Status
from quartet_orders.model.source import FileRead
from quartet_orders.model.totals import Total


class OrderStatus(Order, omit_defaults=True, kw_only=True):
    """One order or, where several share the number, status `unknown` and each in `matches`."""

    matches: list[Order] | None = None


# `source` is given where orders come from several, and `as_of` where it is not the list's own day.
class OrderLine(msgspec.Struct, omit_defaults=True, kw_only=True):
    order_id: str
    status: Status
    ordered_on: str | None = None
    customer: str | None = None
    email: str | None = None
    items: str | None = None
    due: str | None = None
    days_late: int | None = None
    total: str | None = None
    currency: str | None = None
    source: str | None = None
    as_of: str | None = None


class OrderPage(msgspec.Struct, omit_defaults=True, kw_only=True):
    orders: list[OrderLine]
    total_matches: int
    complete: bool = True
    totals: list[Total] | None = None
    as_of: str
    next_cursor: str | None = None
    notes: list[str] | None = None


class Summary(msgspec.Struct, omit_defaults=True, kw_only=True):
    orders: int
    by_status: dict[Status, int]
    late: int
    totals: list[Total]
    waiting_longest: list[OrderLine]
    files: list[FileRead]
    problems: list[str]
    as_of: str
    notes: list[str] | None = None
