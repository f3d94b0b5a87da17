"""The live sources: a look-up beside the bare query, searches, memory, and requests to a shop.

For PostgreSQL, run it as `.ci/postgres uv run -m bench.orders_live`. The shops are stand-ins on
loopback, so their times say little. What counts there is the number of requests.
"""

import asyncio
import itertools
import statistics
import sys
import time
from datetime import date, timedelta
from pathlib import Path

import psycopg

from bench.driver import StdioDriver, installed, median_seconds, print_table
from bench.workloads.orders_live import shops
from quartet_orders.settings import Settings
from quartet_orders.sources.sql.source import SqlSource
from stand_ins import database

SIZES = (10_000, 1_000_000)
LOOK_UPS = 2000
BARE_QUERY = "SELECT * FROM orders WHERE order_id = %s"
BARE_SERVER = [sys.executable, str(Path(__file__).parent / "peers" / "bare_query.py"), BARE_QUERY]
LAST_WEEK = str(date.today() - timedelta(7))
QUESTIONS = {
    "Tracking number": ("get_order_status", {"order_id": "1Z1000000005"}),
    "Last week": ("find_orders", {"since": LAST_WEEK}),
    "Late": ("find_orders", {"late": True}),
    "By name": ("find_orders", {"customer": "zoe buyer77"}),
    "Summary": ("shop_summary", {}),
}


async def look_up_seconds(url: str, rows: int, ours: StdioDriver) -> list[float]:
    """The medians of four ways to get an order. They take turns, and each asks for other rows."""
    source = SqlSource(Settings(database_url=url))
    numbers = (1 + n * 7919 % rows for n in itertools.count())
    with (
        psycopg.connect(url, autocommit=True) as connection,
        StdioDriver(BARE_SERVER, {"ORDERS_DATABASE_URL": url}) as bare,
    ):
        ways = [
            lambda number: connection.execute(BARE_QUERY, [number]).fetchall(),
            lambda number: source.look_up(str(number)),
            lambda number: bare.call("get_order_status", order_id=number),
            lambda number: ours.call("get_order_status", order_id=str(number)),
        ]
        times = [[] for _ in ways]
        for _ in range(LOOK_UPS // 100):
            for way, taken in zip(ways, times, strict=True):
                for number in itertools.islice(numbers, 100):
                    start = time.perf_counter()
                    answer = way(number)
                    found = (await answer).orders if asyncio.iscoroutine(answer) else answer
                    taken.append(time.perf_counter() - start)
                    assert found
    await source.close()
    return list(map(statistics.median, times))


def ask(server: StdioDriver, tool: str, arguments: dict[str, object]) -> float:
    return median_seconds(lambda: server.call(tool, **arguments), 1)


def measure_postgres() -> None:
    look_ups, searches = [], []
    for rows in SIZES:
        with database.postgres() as scratch:
            database.fill(scratch, rows)
            env = {"ORDERS_DATABASE_URL": scratch.url}
            with StdioDriver([installed("quartet-orders")], env) as server:
                bare, source, bare_tool, tool = asyncio.run(
                    look_up_seconds(scratch.url, rows, server)
                )
                times = [f"{ask(server, *each) * 1e3:,.0f}" for each in QUESTIONS.values()]
                searches.append([f"{rows:,}", *times, f"{server.megabytes():.0f}"])
        in_process = [f"{bare * 1e6:,.0f}", f"{source * 1e6:,.0f} ({source / bare:.1f}x)"]
        on_stdio = [f"{bare_tool * 1e6:,.0f}", f"{tool * 1e6:,.0f} ({tool / bare_tool:.1f}x)"]
        look_ups.append([f"{rows:,}", *in_process, *on_stdio])
    header = ["Rows", "Bare query", "Our source", "Bare query as a tool", "get_order_status"]
    print_table("Orders: a look-up in PostgreSQL, us", header, look_ups)
    header = ["Rows", *QUESTIONS, "Memory after all, MB"]
    print_table("Orders: other questions to PostgreSQL, ms", header, searches)


def measure_shops() -> None:
    questions = {"Look-up": ("get_order_status", {"order_id": "1005"}), **QUESTIONS}
    rows = []
    with shops(400) as running:
        for name, (shop, flags, env) in running.items():
            with StdioDriver([installed("quartet-orders"), *flags], env) as server:
                ask(server, *questions["Look-up"])
                counts = []
                for question in questions.values():
                    shop.requests.clear()
                    ask(server, *question)
                    counts.append(len(shop.requests))
            rows.append([name, *counts])
    print_table("Orders: requests to a shop with 400 orders", ["Shop", *questions], rows)


def main() -> None:
    measure_shops()
    if database.POSTGRES:
        measure_postgres()
    else:
        print("\nPostgreSQL was not measured. Run `.ci/postgres uv run -m bench.orders_live`.")


if __name__ == "__main__":
    main()
