"""A WooCommerce shop: its orders, its plugins' parcels, and its failures."""

import codecs
import json
from datetime import date, datetime, timedelta

import pytest

from quartet_orders.model.order import Item, Parcel
from quartet_orders.model.totals import Total
from quartet_orders.sources.woocommerce import source as woocommerce_source
from stand_ins.shop_api import Response
from stand_ins.woocommerce import KEY, SECRET, WooCommerce, error, order, tracked
from tests.orders.live.asking import TODAY, failure_of, find, numbers, the_order
from tests.support import SHARED_DATA

RECORDINGS = SHARED_DATA / "woocommerce"


def hourly_orders(count):
    times = (datetime(2026, 11, 1) + timedelta(hours=n) for n in range(count))
    return [order(n, date_created=time.isoformat()) for n, time in enumerate(times, 1)]


async def test_a_look_up_is_one_request_without_keys_in_its_url(woo, woo_source):
    lines = [{"name": "Salt &amp; pepper<span> - </span>Large", "quantity": 2, "sku": ""}]
    refunds = [{"total": "-2.50"}]
    woo.orders = [order(7, "completed", meta=tracked("1Z07"), line_items=lines, refunds=refunds)]
    found = await the_order(woo_source, "#7")
    assert (found.status, found.shop_status, found.refunded) == ("shipped", "completed", "2.50")
    assert found.items == [Item("Salt & pepper - Large", 2)]
    assert found.parcels == [Parcel("ups", tracking_number="1Z07", shipped_on="2026-12-02")]
    (request,) = woo.requests
    assert KEY not in str(request.params) and SECRET not in str(request.params)


async def test_no_address_or_phone_is_sent_to_us(woo, woo_source):
    woo.orders = [order(7, meta={"_delivery_phone": "555-0199"})]
    await woo_source.look_up("7")
    reply = str(woo.answer(woo.requests[0]).body)
    assert "Sample" in reply and "Example Street" not in reply and "555-01" not in reply


async def test_the_number_counts_and_not_the_id(woo, woo_source):
    woo.orders = [order(7, number="1001"), order(1001, number="1995")]
    assert (await the_order(woo_source, "1001")).email == "buyer7@example.org"
    assert numbers(await woo_source.look_up("7")) == []


async def test_a_basket_is_no_order(woo, woo_source):
    woo.orders = [order(1), order(2, "checkout-draft")]
    assert numbers(await woo_source.look_up("2")) == []
    assert numbers(await find(woo_source)) == ["1"]
    assert (await woo_source.summary(TODAY)).by_status == {"processing": 1}


@pytest.mark.parametrize(
    "meta",
    [
        tracked("AB123456789", "dpd"),
        {
            "_wc_shipment_tracking_items": {
                "1": {"tracking_number": "AB123456789", "custom_tracking_provider": "dpd"}
            }
        },
        {"_aftership_tracking_items": [{"tracking_number": "AB123456789", "slug": "dpd"}]},
        {"ywot_tracking_code": "AB123456789", "ywot_carrier_name": "dpd"},
        {"ywot_tracking_code": "AB123456789", **tracked("AB123456789", "dpd")},
    ],
)
async def test_each_plugin_gives_its_parcel(woo, woo_source, meta):
    woo.orders = [order(1, meta=meta), order(2)]
    found = await the_order(woo_source, "ab 123 456 789")
    assert [(each.carrier, each.tracking_number) for each in found.parcels] == [
        ("dpd", "AB123456789")
    ]
    assert "not marked it as shipped" in found.notes[0]


async def test_only_a_web_link_is_shown(woo, woo_source):
    woo.orders = [order(1, meta={"ywot_tracking_code": "A1", "ywot_carrier_url": "javascript:x"})]
    assert (await the_order(woo_source, "1")).parcels == [Parcel(tracking_number="A1")]


async def test_a_missed_tracking_number_says_how_far_we_looked(woo, woo_source):
    woo.orders = hourly_orders(520)
    assert "the newest 500 orders" in (await woo_source.look_up("1Z999AA10123")).hints[0]
    woo.requests.clear()
    assert (await woo_source.look_up("999")).hints == []
    assert len(woo.requests) == 3


async def test_a_search_counts_every_page(woo, woo_source):
    woo.orders = hourly_orders(250)
    found = await find(woo_source, skip=238, since=date(2026, 11, 1), until=date(2026, 11, 10))
    assert (numbers(found), found.count, found.complete) == (["2", "1"], 240, True)
    assert found.totals.by_currency() == [Total(240, "3000.00", "3000.00", "USD")]


async def test_the_latest_orders_need_one_page(woo, woo_source):
    woo.orders = hourly_orders(250)
    found = await find(woo_source, limit=2)
    assert (numbers(found), found.complete, len(woo.requests)) == (["250", "249"], False, 1)


async def test_an_order_placed_between_two_pages_repeats_none(woo, woo_source):
    woo.orders = hourly_orders(150)
    woo.script = [None, lambda: woo.orders.append(order(999))]
    assert (await find(woo_source, since=date(2026, 1, 1))).count == 150


async def test_a_status_of_the_shops_own_is_counted_as_unknown(woo, woo_source):
    woo.orders = [order(1, "on-hold"), order(2, "engraving"), order(3, "completed")]
    found = await find(woo_source, status="unshipped")
    assert numbers(found) == ["1"]
    assert "1 order whose status is unknown" in found.notes[0]


async def test_a_status_that_the_shop_does_not_have_finds_nothing(woo, woo_source):
    woo.orders = [order(1)]
    found = await find(woo_source, status="delivered")
    assert (found.count, found.complete) == (0, True)


async def test_the_late_filter_says_that_it_cannot_apply(woo, woo_source):
    woo.orders = [order(1)]
    found = await find(woo_source, late=True)
    assert found.orders == [] and "cannot tell which orders are late" in found.notes[0]


async def test_an_old_order_is_found_by_the_shops_search(woo, woo_source):
    woo.orders = hourly_orders(150)
    woo.orders[0]["billing"] |= {"first_name": "Zoë", "last_name": "Müller"}
    assert numbers(await find(woo_source, customer="Müller, Zoë")) == ["1"]
    assert numbers(await find(woo_source, customer="buyer2@example.org")) == ["2"]


async def test_with_a_first_day_every_order_is_checked_by_us(woo, woo_source):
    woo.orders = hourly_orders(150)
    found = await find(woo_source, item="mug-b")
    assert (found.count, found.complete) == (100, False)
    assert "give since and until" in found.notes[0]
    found = await find(woo_source, item="mug-b", since=date(2026, 1, 1))
    assert (found.count, found.complete, found.notes) == (150, True, [])


async def test_a_large_shop_is_summed_up_from_its_own_counts(woo, woo_source, monkeypatch):
    monkeypatch.setattr(woocommerce_source, "MAX_ORDERS_SCANNED", 100)
    woo.orders = hourly_orders(150)
    summary = await woo_source.summary(TODAY)
    assert summary.by_status == {"processing": 150}
    assert [each.order_id for each in summary.waiting_longest] == list(map(str, range(1, 11)))
    assert "totals are left out" in " ".join(summary.notes)


@pytest.mark.parametrize("path", ["/", "/wp-json/wc/v3", "/wp-admin/admin.php"])
async def test_an_address_copied_from_the_admin_works(woo, woo_with, path):
    woo.orders = [order(1)]
    assert numbers(await woo_with(path=path).look_up("1")) == ["1"]


async def test_a_byte_order_mark_before_the_reply_is_skipped(woo, woo_source):
    woo.script = [Response(codecs.BOM_UTF8 + json.dumps([order(1)]).encode())]
    assert numbers(await woo_source.look_up("1")) == ["1"]


@pytest.mark.parametrize(
    ("how", "cause"),
    [
        ({"secret": None}, "needs a key"),
        ({"key": "hunter2"}, "does not know WOOCOMMERCE_KEY"),
        ({"secret": "hunter2\né"}, "refused WOOCOMMERCE_SECRET"),
        ({"path": "/blog"}, "No WooCommerce API answers"),
    ],
)
async def test_a_wrong_setting_is_named_and_not_quoted(woo_with, how, cause):
    message = await failure_of(woo_with(**how))
    assert cause in message and "hunter2" not in message


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (error("woocommerce_rest_cannot_view", "Sorry", 403), "may not read orders"),
        (Response(b"<html>Blocked</html>", 403), "firewall"),
        (Response(b"", 429, {"Retry-After": "60"}), "Try again in 60 seconds"),
        (Response(b"", 500), "is down (HTTP 500)"),
        (Response(b"<html>Coming soon</html>"), "not JSON"),
        (Response({"orders": []}), "unexpected form"),
    ],
)
async def test_each_failure_has_its_own_error(woo, woo_source, response, cause):
    woo.script = [response] * 3
    assert cause in await failure_of(woo_source)


async def test_keys_do_not_follow_a_redirect(woo, woo_source):
    with WooCommerce() as elsewhere:
        woo.script = [Response(b"", 301, {"Location": elsewhere.url})]
        assert "redirect" in await failure_of(woo_source)
    assert elsewhere.requests == []


def recorded(name):
    """A reply of a real WooCommerce. The file holds the request line, the head and the body."""
    text = (RECORDINGS / name).read_text(encoding="utf-8")
    _, head, body = text.split("\n\n", 2)
    return Response(body.encode(), int(head.split()[1]))


@pytest.mark.skipif(not RECORDINGS.is_dir(), reason="needs ../shared/data/woocommerce")
async def test_recorded_replies_are_read(woo, woo_source):
    woo.script = [recorded("list.http"), recorded("wrong-secret.http")]
    found = await find(woo_source)
    assert "refused WOOCOMMERCE_SECRET" in await failure_of(woo_source)
    assert (found.count, found.orders[0].order_id, found.orders[0].total) == (6, "18", "87.50")
    assert any(each.parcels for each in found.orders)
