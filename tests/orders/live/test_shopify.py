"""What a Shopify shop's orders come to: look-ups, searches and the summary."""

from datetime import date, datetime, timedelta

import pytest

from quartet_orders.model.order import Item, Parcel, timestamp
from quartet_orders.model.totals import Total
from quartet_orders.sources.shop_api import source as api_source
from stand_ins.shopify import fulfillment, line, money, order
from tests.orders.live.asking import TODAY, find, numbers, the_order


def hourly_orders(count, **fields):
    start = datetime(2026, 11, 1, 12)
    times = (f"{start + timedelta(hours=n):%Y-%m-%dT%H:%M:%SZ}" for n in range(count))
    return [order(1001 + n, processedAt=time, **fields) for n, time in enumerate(times)]


async def test_a_look_up_is_one_request_and_gives_each_parcel(shopify, shopify_source):
    parcels = [
        fulfillment("DELIVERED", "1Z01", deliveredAt="2026-12-05T03:00:00Z"),
        fulfillment("IN_TRANSIT", "1Z02", estimatedDeliveryAt="2026-12-09T20:00:00Z"),
        fulfillment("CANCELED", "1Z03", status="CANCELLED"),
    ]
    mugs = line(quantity=2, variantTitle="Large")
    shopify.orders = [order(1001, fulfillments=parcels, lineItems=[mugs]), order(10011)]
    before = timestamp()

    found = await the_order(shopify_source, "1001")

    assert len(shopify.requests) == 1
    assert (found.order_id, found.status, found.customer) == ("#1001", "shipped", "Ann Sample")
    assert (found.total, found.currency, found.refunded) == ("12.50", "USD", None)
    assert found.items == [Item("Blue mug", 2, sku="MUG-B", variant="Large")]
    assert found.expected_delivery == "2026-12-09"
    assert [parcel.tracking_status for parcel in found.parcels] == ["delivered", "in transit"]
    assert found.parcels[0] == Parcel(
        carrier="UPS",
        tracking_number="1Z01",
        tracking_url="https://track.example/1Z01",
        tracking_status="delivered",
        shipped_on="2026-12-02",
        delivered_on="2026-12-04",  # in New York
    )
    assert before <= found.as_of <= timestamp()


async def test_no_address_or_phone_is_sent_to_us(shopify, shopify_source):
    shopify.orders = [order(1001)]
    await shopify_source.look_up("1001")
    reply = str(shopify.answer(shopify.requests[0]).body)
    assert "Ann Sample" in reply
    assert "Example Street" not in reply and "555-0100" not in reply


@pytest.mark.parametrize("typed", ["#1001", "Order 1001", " 1001 ", "x1001qz", "1Z999AA10123"])
async def test_an_order_is_found_by_each_of_its_numbers(shopify, shopify_source, typed):
    parcel = fulfillment("IN_TRANSIT", "1Z999AA10123")
    shopify.orders = [order(1001, fulfillments=[parcel]), order(1002)]
    assert (await the_order(shopify_source, typed)).order_id == "#1001"


async def test_a_tracking_number_is_found_on_a_later_page(shopify, shopify_source):
    shopify.orders, shopify.page_limit = hourly_orders(30), 10
    shopify.orders[0]["fulfillments"] = [fulfillment("IN_TRANSIT", "1Z999AA10123")]
    assert (await the_order(shopify_source, "1z 999 aa1 0123")).order_id == "#1001"


async def test_an_ignored_filter_gives_no_wrong_order(shopify, shopify_source):
    shopify.orders, shopify.ignored_filters = hourly_orders(30), ("name", "processed_at")
    assert (await the_order(shopify_source, "1002")).order_id == "#1002"
    assert numbers(await shopify_source.look_up("77")) == []
    assert (await find(shopify_source, until=date(2026, 11, 1))).count == 17


async def test_not_found_mentions_the_window_only_if_there_is_one(shopify, shopify_source):
    assert "last 60 days" in (await shopify_source.look_up("1001")).hints[0]
    shopify.scopes.append("read_all_orders")
    assert (await shopify_source.look_up("1001")).hints == []


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({}, "processing"),
        ({"displayFinancialStatus": "PENDING"}, "pending"),
        ({"displayFulfillmentStatus": "ON_HOLD"}, "on_hold"),
        ({"displayFulfillmentStatus": "PARTIALLY_FULFILLED"}, "partially_shipped"),
        ({"displayFulfillmentStatus": "FULFILLMENT_NOT_REQUIRED"}, "unknown"),
        ({"fulfillments": [fulfillment(None)]}, "shipped"),
        ({"fulfillments": [fulfillment("READY_FOR_PICKUP")]}, "ready_for_pickup"),
        ({"fulfillments": [fulfillment("PICKED_UP")]}, "delivered"),
        ({"fulfillments": [fulfillment("DELIVERED"), fulfillment("DELAYED")]}, "shipped"),
        ({"displayFinancialStatus": "REFUNDED"}, "refunded"),
        ({"displayFinancialStatus": "REFUNDED", "returnStatus": "RETURNED"}, "returned"),
        (
            {"displayFinancialStatus": "REFUNDED", "cancelledAt": "2026-12-03T12:00:00Z"},
            "cancelled",
        ),
    ],
)
async def test_a_search_by_status_finds_what_a_look_up_shows(
    shopify, shopify_source, fields, status
):
    shopify.orders = [order(1001, **fields)]
    assert (await the_order(shopify_source, "1001")).status == status
    assert numbers(await find(shopify_source, status=status)) == ["#1001"]


async def test_a_test_order_and_a_cut_list_of_items_say_so(shopify, shopify_source):
    shopify.orders = [order(1001, test=True, lineItems=[line()] * 101)]
    notes = " ".join((await the_order(shopify_source, "1001")).notes)
    assert "test order" in notes and "first 100 lines" in notes
    assert "1 test order" in " ".join((await find(shopify_source)).notes)


async def test_days_are_those_of_the_shop(shopify, shopify_source):
    times = ["2026-12-01T04:59:59Z", "2026-12-01T05:00:00Z", "2026-12-02T04:59:59Z"]
    shopify.orders = [order(n, processedAt=time) for n, time in enumerate(times, 1)]
    day = date(2026, 12, 1)
    assert numbers(await find(shopify_source, since=day, until=day)) == ["#3", "#2"]
    assert (await find(shopify_source, since=date.min, until=date.max)).count == 3


async def test_a_search_counts_every_page(shopify, shopify_source):
    shopify.orders, shopify.page_limit = hourly_orders(25), 10
    shopify.orders[0]["totalRefundedSet"] = money("2.5")
    found = await find(shopify_source, skip=20, status="unshipped")
    assert numbers(found) == ["#1005", "#1004", "#1003", "#1002", "#1001"]
    assert (found.count, found.complete) == (25, True)
    assert found.totals.by_currency() == [Total(25, "312.50", "310.00", "USD")]


async def test_a_search_that_stops_early_says_how_far_it_got(shopify, shopify_source, monkeypatch):
    monkeypatch.setattr(api_source, "MAX_ORDERS", 20)
    shopify.orders, shopify.page_limit = hourly_orders(50), 10
    found = await find(shopify_source, status="unshipped")
    assert (found.count, found.complete) == (20, False)
    assert "the newest 20 orders, back to 2026-11-02" in found.notes[0]

    summary = await shopify_source.summary(TODAY)
    assert summary.waiting_longest[0].order_id == "#1001"
    assert "the newest 20 orders" in " ".join(summary.notes)


async def test_names_are_checked_by_us_in_new_orders_and_by_shopify_in_old(shopify, shopify_source):
    shopify.orders, shopify.page_limit = hourly_orders(30), 10
    shopify.orders[0]["billingAddress"] = {"name": "Soren Old"}
    shopify.orders[-1]["billingAddress"] = {"name": "Søren New"}
    found = await find(shopify_source, customer="soren")
    assert numbers(found) == ["#1030", "#1001"]
    assert not found.complete and "own search" in found.notes[0]


async def test_an_email_address_is_matched_in_the_whole_shop(shopify, shopify_source):
    shopify.orders, shopify.page_limit = hourly_orders(30), 10
    found = await find(shopify_source, customer="Buyer1002@example.org")
    assert (numbers(found), found.complete, len(shopify.requests)) == (["#1002"], True, 1)


async def test_late_orders_are_those_past_the_estimate(shopify, shopify_source):
    def due(number, state, day):
        parcel = fulfillment(state, estimatedDeliveryAt=f"2026-12-{day}T20:00:00Z")
        return order(number, fulfillments=[parcel])

    shopify.orders = [due(1, "DELAYED", 19), due(2, "IN_TRANSIT", 20), due(3, "DELIVERED", 10)]
    shopify.orders.append(order(4))
    found = await find(shopify_source, late=True)
    assert numbers(found) == ["#1"]
    assert "1 order still open with no due date" in found.notes[0]

    summary = await shopify_source.summary(TODAY)
    assert summary.by_status == {"shipped": 2, "delivered": 1, "processing": 1}
    assert summary.late == 1
