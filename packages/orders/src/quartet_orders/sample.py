"""The invented shop that answers when no source is given.

Its rows are written here, not in a file, so that a first answer loads no file readers. From
the rows onward it takes the same path as a real export.
"""

from datetime import UTC, datetime

from quartet_orders.catalog import Catalog
from quartet_orders.grouping import group
from quartet_orders.records import Layout, Origin, Row
from quartet_orders.shop import Shop

_ORDERS = [
    # number, status, payment, customer, day, quantity, item, total
    ("1040", "delivered", "paid", "A", "2026-09-01", "2", "Blue mug", "24.00"),
    ("1041", "cancelled", "refunded", "B", "2026-09-04", "1", "Teapot", "40.00"),
    ("1042", "shipped", "paid", "C", "2026-09-09", "2", "Blue mug", "24.00"),
    ("1043", "packed", "paid", "A", "2026-09-10", "1", "Teapot", "40.00"),
    ("1044", "on hold", "paid", "D", "2026-09-10", "4", "Spoon", "12.00"),
    ("1045", "pending", "unpaid", "B", "2026-09-12", "1", "Loose tea", "8.50"),
]
_SHIPPING = {
    "1040": {"carrier": "Sample Post", "tracking_number": "SAMPLE1040"},
    "1042": {"carrier": "DHL", "expected_delivery": "2026-09-14"},
    "1043": {"expected_delivery": "2026-09-16"},
}


def sample_shop() -> Shop:
    saved = datetime(2026, 9, 12, 9, tzinfo=UTC).timestamp()
    origin = Origin("sample shop", "", Layout("Sample", {}), saved)
    rows = [
        Row(
            line=0,
            order_id=number,
            status=status,
            payment=payment,
            customer=f"Sample Customer {who}",
            email=f"{who.lower()}@example.com",
            ordered_on=day,
            quantity=quantity,
            item=item,
            total=total,
            currency="EUR",
            **_SHIPPING.get(number, {}),
        )
        for number, status, payment, who, day, quantity, item, total in _ORDERS
    ]
    return Shop(Catalog([group(rows, len(rows), origin)], sample=True))
