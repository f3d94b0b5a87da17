"""The invented shop that answers when no source is given. It is also the simplest `Source`."""

from datetime import date

from quartet_orders.guidance import SAMPLE_NOTE
from quartet_orders.model.listed import matches_among, overview_of
from quartet_orders.model.order import Item, Order, Parcel, Status
from quartet_orders.model.query import Query
from quartet_orders.model.source import Lookup, Matches, Overview, Source
from quartet_orders.parsing.values.order_numbers import order_key

SAMPLE_DAY = date(2026, 9, 12)
"""In the sample shop it is always this day, so that the same orders are always late."""
_AS_OF = f"{SAMPLE_DAY}T09:00:00Z"
_ORDERS: list[tuple[str, Status, str, str, str, Item, str]] = [
    # number, status, payment, customer, day, item, total
    ("1045", "pending", "unpaid", "B", "2026-09-12", Item("Loose tea", 1), "8.50"),
    ("1044", "on_hold", "paid", "D", "2026-09-10", Item("Spoon", 4), "12.00"),
    ("1043", "packed", "paid", "A", "2026-09-10", Item("Teapot", 1), "40.00"),
    ("1042", "shipped", "paid", "C", "2026-09-09", Item("Blue mug", 2), "24.00"),
    ("1041", "cancelled", "refunded", "B", "2026-09-04", Item("Teapot", 1), "40.00"),
    ("1040", "delivered", "paid", "A", "2026-09-01", Item("Blue mug", 2), "24.00"),
]


class SampleSource(Source):
    name = "sample shop"
    deadline = None

    def __init__(self) -> None:
        self._orders = orders = {
            number: Order(
                order_id=number,
                status=status,
                shop_status=status,
                payment=payment,
                customer=f"Sample Customer {who}",
                email=f"{who.lower()}@example.com",
                ordered_on=day,
                items=[item],
                units=item.quantity,
                total=total,
                currency="EUR",
                source=self.name,
                as_of=_AS_OF,
            )
            for number, status, payment, who, day, item, total in _ORDERS
        }
        orders["1040"].parcels = [Parcel(carrier="Sample Post", tracking_number="SAMPLE1040")]
        orders["1042"].carrier, orders["1042"].expected_delivery = "DHL", "2026-09-14"
        orders["1043"].expected_delivery = "2026-09-16"
        orders["1044"].ship_by = "2026-09-11"
        orders["1045"].ship_by = "2026-09-15"
        self._by_key = orders | {"sample1040": orders["1040"]}

    async def look_up(self, number: str) -> Lookup:
        order = self._by_key.get(order_key(number))
        orders = [order] if order else []
        return Lookup(orders=orders, notes=[SAMPLE_NOTE], searched=len(self._orders))

    async def find(self, query: Query, skip: int, limit: int) -> Matches:
        found = matches_among(list(self._orders.values()), query, skip, limit, _AS_OF)
        found.notes.insert(0, SAMPLE_NOTE)
        return found

    async def summary(self, today: date) -> Overview:
        overview = overview_of(list(self._orders.values()), today, _AS_OF)
        overview.notes.insert(0, SAMPLE_NOTE)
        return overview

    async def complete(self, typed: str) -> list[str]:
        return [number for number in self._orders if number.startswith(order_key(typed))]
