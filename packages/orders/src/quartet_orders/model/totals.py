"""What a set of orders comes to. Currencies are never added to one another."""

from collections import Counter, defaultdict
from decimal import Decimal

import msgspec

from quartet_orders.model.order import UNDONE, Status


# `net` leaves out cancelled, returned and refunded orders, and part refunds.
class Total(msgspec.Struct, omit_defaults=True):
    orders: int
    total: str
    net: str
    currency: str | None = None


class Totals:
    """A running sum for each currency. The currency is "" where a shop does not give it."""

    def __init__(self) -> None:
        self.without_total = 0
        """How many orders had no amount to add."""
        self._orders: Counter[str] = Counter()
        self._total: defaultdict[str, Decimal] = defaultdict(Decimal)
        self._net: defaultdict[str, Decimal] = defaultdict(Decimal)

    def add(
        self,
        status: Status,
        total: str | None,
        refunded: str | None,
        currency: str | None,
        orders: int = 1,
    ) -> None:
        """Count one order, or several of one status and currency that are already added up."""
        if not total:
            self.without_total += orders
            return
        currency, amount = currency or "", Decimal(total)
        self._orders[currency] += orders
        self._total[currency] += amount
        if status not in UNDONE:
            self._net[currency] += amount - abs(Decimal(refunded)) if refunded else amount

    def include(self, other: "Totals") -> None:
        self.without_total += other.without_total
        for currency, orders in other._orders.items():
            self._orders[currency] += orders
            self._total[currency] += other._total[currency]
            self._net[currency] += other._net[currency]

    def by_currency(self) -> list[Total]:
        """The currency with the most orders comes first."""
        return [
            Total(orders, _text(self._total[code]), _text(self._net[code]), code or None)
            for code, orders in self._orders.most_common()
        ]


def _text(amount: Decimal) -> str:
    return f"{amount + Decimal('0.00'):f}"  # at least two decimals, and any further ones
