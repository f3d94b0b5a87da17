"""Every feature of the orders server, on a Shopify export with its shipments."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bench.driver import installed
from bench.workloads import Workload, prompt, resource, tool
from stand_ins.order_exports import FIRST_ORDER, save, save_shopify

USUAL_ROWS = 10_000


@contextmanager
def workload(scale: int) -> Iterator[Workload]:
    with tempfile.TemporaryDirectory() as folder:
        orders = save_shopify(Path(folder, "orders.csv"), USUAL_ROWS * scale)
        labels = (f"{FIRST_ORDER + n},1Z{FIRST_ORDER + n:016},2020-02-01\n" for n in range(orders))
        save(Path(folder, "labels.csv"), "order_id,tracking_number,eta\n" + "".join(labels))

        def number(n: int) -> int:
            return FIRST_ORDER + n * 7919 % orders  # spread over the whole shop

        yield Workload(
            command=[installed("quartet-orders"), "--source", folder],
            size=f"{orders:,} orders",
            operations=[
                tool("get_order_status", lambda n: {"order_id": f"#{number(n)}"}),
                tool(
                    "get_order_status",
                    lambda n: {"order_id": f"1Z{number(n):016}"},
                    "get_order_status, by tracking number",
                ),
                tool(
                    "find_orders",
                    lambda n: {"customer": f"customer{n % 1000}@example.com"},
                    "find_orders, by customer",
                ),
                tool(
                    "find_orders",
                    lambda n: {"status": "shipped", "since": f"2020-01-{n % 28 + 1:02}"},
                    "find_orders, by status and date",
                ),
                tool(
                    "find_orders", lambda n: {"item": f"product {n % 400}"}, "find_orders, by item"
                ),
                tool("find_orders", lambda n: {"late": True}, "find_orders, late"),
                tool("shop_summary", lambda n: {}),
                resource("orders://summary", lambda n: "orders://summary"),
                resource("orders://order/{order_id}", lambda n: f"orders://order/{number(n)}"),
                prompt("customer_reply", lambda n: {"order_id": str(number(n))}),
            ],
            troubles=[
                tool("get_order_status", lambda n: {"order_id": f"X{n}"}, "unknown order"),
                tool("find_orders", lambda n: {"cursor": f"{n}-stale"}, "stale cursor"),
                tool("find_orders", lambda n: {"since": "last week"}, "bad date"),
                resource("unknown order", lambda n: f"orders://order/X{n}"),
            ],
        )
