"""The invented shop that answers when no source is given.

Its rows are written here, not in a file, so that a first answer loads no file readers. From
the rows onward it takes the same path as a real export.
"""

from datetime import UTC, datetime

from quartet_orders.catalog import Catalog
from quartet_orders.grouping import group
from quartet_orders.records import Layout, Origin, Row
from quartet_orders.shop import Shop


def sample_shop() -> Shop:
    saved = datetime(2026, 9, 12, 9, tzinfo=UTC).timestamp()
    origin = Origin("sample shop", "", Layout("Sample", {}), saved)
    rows = [
        _row(
            *("1040", "delivered", "A", "2026-09-01", "2", "Blue mug", "24.00"),
            carrier="Sample Post",
            tracking_number="SAMPLE1040",
        ),
        _row("1041", "cancelled", "B", "2026-09-04", "1", "Teapot", "40.00", payment="refunded"),
        _row(
            *("1042", "shipped", "C", "2026-09-09", "2", "Blue mug", "24.00"),
            carrier="DHL",
            expected_delivery="2026-09-14",
        ),
        _row(
            *("1043", "packed", "A", "2026-09-10", "1", "Teapot", "40.00"),
            expected_delivery="2026-09-16",
        ),
        _row("1044", "on hold", "D", "2026-09-10", "4", "Spoon", "12.00"),
        _row("1045", "pending", "B", "2026-09-12", "1", "Loose tea", "8.50", payment="unpaid"),
    ]
    return Shop(Catalog([group(rows, len(rows), origin)], sample=True))


def _row(
    number: str, status: str, who: str, day: str, quantity: str, item: str, total: str, **more: str
) -> Row:
    return Row(
        line=0,
        order_id=number,
        status=status,
        customer=f"Sample Customer {who}",
        email=f"{who.lower()}@example.com",
        ordered_on=day,
        quantity=quantity,
        item=item,
        total=total,
        currency="EUR",
        **{"payment": "paid", **more},
    )
