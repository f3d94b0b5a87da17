"""Damaged replies and odd text. Either may give an error of ours, and never a crash."""

import copy
import random

import pytest

from quartet_orders.errors import SourceError
from quartet_orders.model.query import Query
from quartet_orders.sources.shopify import search
from stand_ins import shopify_search
from stand_ins.shop_api import Response
from stand_ins.shopify import fulfillment
from stand_ins.shopify import order as shopify_order
from stand_ins.woocommerce import order as woo_order
from stand_ins.woocommerce import tracked
from tests.orders.live.asking import TODAY, find, numbers, odd_texts
from tests.support import fuzz_count

ODD_VALUES = [
    *(None, True, 0, -1, 1e308, 10**30, [], {}, [None], {"a": []}),
    *("", "NaN", "Infinity", "1e999999", "-0", "\x1b[31mred\x00", "\ud800", "x" * 5000, "../../x"),
    *("0001-01-01T00:00:00Z", "9999-12-31T23:59:59-12:00", "2026-12-01T10:00:00", "9999999999"),
]


def places(value):
    """Every (container, key) in a JSON value."""
    keys = list(value) if isinstance(value, dict) else range(len(value))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def damaged(reply, chance):
    reply = copy.deepcopy(reply)
    container, key = chance.choice(list(places(reply)))
    if chance.random() < 0.1:
        del container[key]
    else:
        container[key] = chance.choice(ODD_VALUES)
    return reply


@pytest.fixture(params=["shopify", "woo"])
def shop_and_source(request):
    shop = request.getfixturevalue(request.param)
    if request.param == "shopify":
        parcel = fulfillment("DELIVERED", "1Z01", deliveredAt="2026-12-05T03:00:00Z")
        shop.orders = [shopify_order(1001, fulfillments=[parcel])]
    else:
        shop.orders = [woo_order(1001, meta=tracked("1Z01"), refunds=[{"total": "-1.00"}])]
    return shop, request.getfixturevalue(f"{request.param}_source")


async def test_a_damaged_reply_gives_clean_orders_or_an_error(shop_and_source):
    shop, source = shop_and_source
    await find(source)
    whole = shop.answer(shop.requests[0]).body
    chance, read, tries = random.Random(1), 0, fuzz_count(300)
    for _ in range(tries):
        shop.script = [Response(damaged(whole, chance))]
        try:
            found = await find(source)
        except SourceError:
            continue
        read += 1
        shown = repr(found.orders) + repr(found.totals.by_currency())
        assert "\\x1b" not in shown and len(shown) < 3000
    assert tries * 0.15 < read < tries * 0.85


async def test_odd_text_finds_nothing(shop_and_source):
    _, source = shop_and_source
    for text in odd_texts(fuzz_count(40)):
        assert numbers(await source.look_up(text)) == [], text
        assert numbers(await find(source, customer=text)) == [], text
        assert numbers(await find(source, item=text)) == [], text


def test_text_never_becomes_shopify_search_syntax():
    """The search itself must not match, even before we check its hits."""
    bystander = shopify_order(1001, cancelledAt="2026-12-02T00:00:00Z")
    for text in odd_texts(fuzz_count(1000)):
        by_name = search.for_text(Query(customer=text, today=TODAY))
        for terms in (search.for_number(text), by_name):
            assert not shopify_search.parse(terms)(bystander), terms
