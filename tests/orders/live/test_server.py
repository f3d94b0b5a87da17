"""The live sources as a host sees them."""

import threading

import pytest

from quartet_mcp.client import Client
from quartet_mcp.links import InProcess, Subprocess
from quartet_orders import service
from quartet_orders.server import create_server
from quartet_orders.settings import Settings, shopify_url
from quartet_orders.sources.shopify.source import ShopifySource
from stand_ins import database
from stand_ins.shop_api import Response
from stand_ins.shopify import TOKEN, fulfillment
from stand_ins.shopify import order as shopify_order
from stand_ins.woocommerce import KEY, SECRET
from stand_ins.woocommerce import order as woo_order
from tests.support import installed


@pytest.fixture
def settings(shopify, woo, tmp_path):
    shopify.orders = [shopify_order(n) for n in range(1001, 1016)]
    woo.orders = [woo_order(n) for n in range(1015, 1030)]
    scratch = database.sqlite(tmp_path)
    scratch.create("order_id integer, status text", *((n, "packed") for n in range(1, 16)))
    return Settings(
        shopify=shopify.url,
        shopify_access_token=TOKEN,
        woocommerce=woo.url,
        woocommerce_key=KEY,
        woocommerce_secret=SECRET,
        database_url=scratch.url,
    )


async def call(settings, tool, **arguments):
    async with Client(InProcess(create_server(settings))) as client:
        return await client.call_tool(tool, arguments)


def error_of(result):
    assert result["isError"]
    return result["content"][0]["text"]


async def test_a_number_in_two_shops_gives_both(settings):
    answer = (await call(settings, "get_order_status", order_id="1015"))["structuredContent"]
    assert [order["source"] for order in answer["matches"]] == ["Shopify", "WooCommerce"]


async def test_pages_run_through_every_source(settings):
    seen, more = [], {}
    for _ in range(3):
        page = (await call(settings, "find_orders", **more))["structuredContent"]
        seen += [(order["source"], order["order_id"]) for order in page["orders"]]
        more = {"cursor": page.get("next_cursor")}
    assert (len(seen), len(set(seen)), more) == (45, 45, {"cursor": None})


async def test_a_failed_shop_is_never_no_such_order(settings, shopify):
    shopify.script = [Response(b"", 503)] * 6
    found = (await call(settings, "get_order_status", order_id="7"))["structuredContent"]
    assert found["status"] == "packed" and "Shopify could not be reached" in found["notes"][0]
    missed = error_of(await call(settings, "get_order_status", order_id="1001"))
    assert "Shopify could not be reached" in missed and "No order" not in missed


async def test_not_found_mentions_the_window_of_shopify(settings):
    assert "last 60 days" in error_of(await call(settings, "get_order_status", order_id="999"))


async def test_a_silent_shop_ends_at_the_deadline(shopify, monkeypatch):
    monkeypatch.setattr(ShopifySource, "deadline", 0.2)
    released = threading.Event()
    shopify.script = [lambda: released.wait(30) and None]
    settings = Settings(shopify=shopify.url, shopify_access_token=TOKEN)
    result = await call(settings, "get_order_status", order_id="1042")
    released.set()
    assert "Shopify did not answer within 0.2 seconds" in error_of(result)


async def test_a_database_without_the_extra_says_how_to_install_it(settings, monkeypatch):
    monkeypatch.setattr(service, "find_spec", lambda name: None)
    assert "orders[sql]" in error_of(await call(settings, "shop_summary"))


@pytest.mark.parametrize(
    "typed", ["my-shop", "My-Shop.myshopify.com", "https://admin.shopify.com/store/my-shop/orders"]
)
def test_a_shopify_shop_can_be_named_as_its_admin_shows_it(typed):
    assert shopify_url(typed) == "https://my-shop.myshopify.com"


@pytest.mark.parametrize("flag", ["shopify", "woocommerce"])
@pytest.mark.parametrize(
    "url", ["http://shop.example", "http://127.0.0.1.example", "https://key:secret@shop.example"]
)
def test_an_address_that_would_expose_the_keys_is_refused(flag, url):
    with pytest.raises(ValueError, match=f"--{flag} must be"):
        Settings(**{flag: url})


async def test_the_command_answers_and_logs_no_key(settings, shopify):
    shopify.orders = [shopify_order(77, fulfillments=[fulfillment("IN_TRANSIT", "1Z77")])]
    keys = {"SHOPIFY_ACCESS_TOKEN": TOKEN, "WOOCOMMERCE_KEY": KEY, "WOOCOMMERCE_SECRET": SECRET}
    flags = ["--shopify", settings.shopify, "--woocommerce", settings.woocommerce]
    command = [installed("quartet-orders"), *flags, "--log-level", "debug"]
    link = Subprocess(command, env=keys)
    async with Client(link) as client:
        result = await client.call_tool("get_order_status", {"order_id": "77"})
    assert result["structuredContent"]["tracking_url"] == "https://track.example/1Z77"
    log = link.stderr
    assert "get_order_status" in log
    assert [key for key in keys.values() if key in log + str(result)] == []
