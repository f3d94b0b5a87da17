"""The orders server with Shopify, WooCommerce and a SQLite database on at once."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

from bench.driver import installed
from bench.workloads import Workload, tool
from stand_ins import database, shopify, woocommerce
from stand_ins.shop_api import LoopbackShop

USUAL_ORDERS = 30


class Running(NamedTuple):
    shop: LoopbackShop
    flags: list[str]
    env: dict[str, str]


@contextmanager
def shops(orders: int) -> Iterator[dict[str, Running]]:
    """Both stand-ins, with orders 1001, 1002... that were placed over the last 50 days."""
    with shopify.Shopify() as one, woocommerce.WooCommerce() as other:
        for n in range(1, orders + 1):
            placed = f"{date.today() - timedelta((orders - n) * 50 // orders)}T12:00:00"
            name, parcel = f"Zoë Buyer{n}", f"1Z{1_000_000_000 + n}"
            sent = [shopify.fulfillment("IN_TRANSIT", parcel)]
            one.orders.append(
                shopify.order(1000 + n, name, processedAt=f"{placed}Z", fulfillments=sent)
            )
            meta = woocommerce.tracked(parcel)
            other.orders.append(
                woocommerce.order(1000 + n, "completed", name, meta, date_created=placed)
            )
        app = {
            "SHOPIFY_CLIENT_ID": shopify.CLIENT_ID,
            "SHOPIFY_CLIENT_SECRET": shopify.CLIENT_SECRET,
        }
        key = {"WOOCOMMERCE_KEY": woocommerce.KEY, "WOOCOMMERCE_SECRET": woocommerce.SECRET}
        yield {
            "Shopify": Running(one, ["--shopify", one.url], app),
            "WooCommerce": Running(other, ["--woocommerce", other.url], key),
        }


@contextmanager
def workload(scale: int) -> Iterator[Workload]:
    orders = USUAL_ORDERS * scale
    with tempfile.TemporaryDirectory() as folder, shops(orders) as running:
        scratch = database.sqlite(Path(folder))
        database.fill(scratch, 1000 + orders)
        command, env = [installed("quartet-orders")], {"ORDERS_DATABASE_URL": scratch.url}
        for each in running.values():
            each.shop.recording = False
            command, env = command + each.flags, env | each.env
        yield Workload(
            command=command,
            env=env,
            size=f"{orders:,} orders in each shop",
            operations=[
                tool("get_order_status", lambda n: {"order_id": str(1001 + n % orders)}),
                tool("find_orders", lambda n: {"customer": f"zoe buyer{1 + n % orders}"}),
                tool("shop_summary", lambda n: {}),
            ],
            troubles=[
                tool("get_order_status", lambda n: {"order_id": f"1Z9{n:09}"}, "unknown order"),
                tool("find_orders", lambda n: {"cursor": f"{n}-stale"}, "stale cursor"),
            ],
        )
