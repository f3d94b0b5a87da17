"""Each outside sample gives the facts that its source list states."""

import pytest

from tests.support import SHARED_DATA

FOLDER = SHARED_DATA / "orders"
pytestmark = pytest.mark.skipif(not FOLDER.is_dir(), reason="needs the outside samples")

DEMO, SHOPIFY = "shopify-ltvkit.demo.csv", "shopify-79col.made.csv"
WOO, ETSY = "woocommerce-advanced-export.made.csv", "etsy-uk-resaved.made.csv"
EBAY, AMAZON = "ebay-orders-report.made.csv", "amazon-all-orders.made.tsv"


@pytest.mark.parametrize(
    ("name", "orders"), [(DEMO, 127), (SHOPIFY, 5), (WOO, 3), (ETSY, 3), (EBAY, 3), (AMAZON, 3)]
)
def test_every_order_is_read_without_a_problem(desk, name, orders):
    summary = desk.serve(FOLDER / name).summary()
    assert (summary.orders, summary.problems) == (orders, [])


@pytest.mark.parametrize(
    ("name", "number", "status", "lines", "units", "total", "more"),
    [
        (DEMO, "1001", "unknown", 3, 3, "183.50", {"payment": "paid", "currency": "USD"}),
        (DEMO, "1007", "unknown", 1, 1, "59.00", {"payment": "paid", "refunded": "29.50"}),
        (SHOPIFY, "1042", "shipped", 2, 3, "37.50", {"shop_status": "fulfilled"}),
        (SHOPIFY, "1043", "partially_shipped", 2, 2, "60.00", {"expected_delivery": None}),
        (SHOPIFY, "1044", "cancelled", 1, 1, "17.00", {"payment": "refunded"}),
        (WOO, "501", "processing", 2, 3, "37.50", {"customer": "Ada Example"}),
        (WOO, "502", "on_hold", 1, 1, "45.00", {"currency": None}),
        (ETSY, "1000000001", "shipped", 0, 2, "29.00", {"shipped_on": "2020-09-23"}),
        (ETSY, "1000000003", "processing", 0, 3, "40.95", {"currency": "CAD"}),
        (EBAY, "11-00000-00002", "processing", 2, 2, "33.00", {"payment": "paid"}),
        (EBAY, "103", "pending", 1, 1, "9.00", {"payment": "unpaid", "currency": "$"}),
        (AMAZON, "111-0000000-0000001", "shipped", 2, 3, "40.09", {"subtotal": "32.50"}),
        (AMAZON, "111-0000000-0000003", "cancelled", 1, 1, "3.00", {"currency": "USD"}),
    ],
)
def test_listed_facts(desk, name, number, status, lines, units, total, more):
    order = desk.serve(FOLDER / name).order(number)
    assert (order.status, len(order.items), order.units, order.total) == (
        status,
        lines,
        units,
        total,
    )
    assert {field: getattr(order, field) for field in more} == more


def test_shipments_join_their_orders(desk):
    desk.serve(FOLDER / SHOPIFY, FOLDER / "pirateship-shipments.made.csv")
    parcels = desk.order("1043").parcels
    assert [parcel.tracking_number for parcel in parcels] == ["1Z0000000000000033"]
    damaged = desk.order("1046")
    assert (damaged.order_id, damaged.tracking_url) == ("#1046", None)
    assert damaged.parcels[0].tracking_damaged
