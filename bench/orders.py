"""How the orders server scales: loading against a bare csv.reader, memory, and look-ups.

Everything is measured through a real server on stdio. A load is the first look-up after a file
is moved into a folder that held a tiny one, which leaves out the cost of importing the readers.
The first answer counts that too. Add --million for an export of 1,000,000 rows.
"""

import contextlib
import csv
import itertools
import statistics
import sys
import tempfile
import threading
import time
from pathlib import Path

import psutil

from bench.driver import StdioDriver, installed, median_seconds, print_table
from stand_ins.order_exports import FIRST_ORDER, save, save_shopify

REPEATS = {10_000: 3, 100_000: 3}
MILLION = {1_000_000: 1}


def serve(source: Path) -> StdioDriver:
    return StdioDriver([installed("quartet-orders"), "--source", str(source)])


def bare_pass(path: Path) -> None:
    with path.open(encoding="utf-8", newline="") as file:
        for _ in csv.reader(file):
            pass


def timed_load(server: StdioDriver) -> tuple[float, float, float]:
    """Seconds until the first order answers, the server's CPU seconds, and its peak megabytes."""
    process = psutil.Process(server.process.pid)
    idle = sum(process.cpu_times()[:2])
    peaks, done = [server.megabytes()], threading.Event()

    def watch() -> None:
        while not done.wait(0.05):
            peaks.append(server.megabytes())

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        seconds = median_seconds(lambda: server.call("get_order_status", order_id=FIRST_ORDER), 1)
    finally:
        done.set()
        watcher.join()
    return seconds, sum(process.cpu_times()[:2]) - idle, max(*peaks, server.megabytes())


def warmed_up(server: StdioDriver, source: Path) -> None:
    """Have the server read one small file and then lose it, so that the next call must wait."""
    save(source, "order_id,status\n1,packed\n")
    server.call("get_order_status", order_id="1")
    source.unlink()
    time.sleep(0.6)  # past the server's own read-ahead
    with contextlib.suppress(RuntimeError):  # "it does not exist"
        server.call("get_order_status", order_id="1")


def call_times(server: StdioDriver, orders: int) -> list[str]:
    spread = (FIRST_ORDER + n * 7919 % orders for n in itertools.count())
    calls = (
        (lambda: server.call("get_order_status", order_id=next(spread)), 1000),
        (lambda: server.call("find_orders", status="shipped", since="2020-01-05"), 11),
        (lambda: server.call("find_orders", customer="sample customer7"), 11),
        (lambda: server.call("find_orders", item="product 77"), 11),
        (lambda: server.call("find_orders", late=True), 11),
        (lambda: server.call("shop_summary"), 11),
    )
    return [f"{median_seconds(call, repeats) * 1e3:,.2f}" for call, repeats in calls]


def listing_times(path: Path) -> list[str]:
    """Spawn to the first tools/list, then the median and the worst one while the file loads."""
    with serve(path) as server:
        server.request("tools/list")
        first = time.perf_counter() - server.started
        time.sleep(0.5)  # until the server starts to read ahead
        during, end = [], time.perf_counter() + path.stat().st_size / 50e6
        while time.perf_counter() < end:
            during.append(median_seconds(lambda: server.request("tools/list"), 1))
            time.sleep(0.01)
    return [f"{seconds * 1e3:.1f}" for seconds in (first, statistics.median(during), max(during))]


def first_answers() -> list[list[str]]:
    """A small file in UTF-8, and one whose encoding has to be detected."""
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for encoding in ("utf-8", "cp1252"):
            content = "order_id,status,customer,total\n1,shipped,Zoë Example,12.50\n"
            path, times = save(Path(folder, "a.csv"), content, encoding=encoding), []
            for _ in range(7):
                with serve(path) as server:
                    server.call("get_order_status", order_id="1")
                    times.append(time.perf_counter() - server.started)
            rows.append([encoding, f"{statistics.median(times) * 1e3:.0f}"])
    return rows


def main() -> None:
    loads, calls, listings = [], [], []
    with tempfile.TemporaryDirectory() as folder:
        export, source = Path(folder, "export.csv"), Path(folder, "source.csv")
        for rows, repeats in (REPEATS | MILLION if "--million" in sys.argv else REPEATS).items():
            orders, runs = save_shopify(export, rows), []
            for run in range(repeats):
                bare = median_seconds(lambda: bare_pass(export), 1)
                with serve(source) as server:
                    warmed_up(server, source)
                    before = server.megabytes()
                    export.replace(source)
                    seconds, busy, peak = timed_load(server)
                    runs.append((bare, seconds, busy, peak - before, peak))
                    if run == 0:
                        calls.append([f"{orders:,}", *call_times(server, orders)])
                source.replace(export)
            bare, seconds, busy, added, peak = map(statistics.median, zip(*runs, strict=True))
            size = export.stat().st_size / 1e6
            loads.append(
                [
                    f"{rows:,}",
                    f"{size:.1f}",
                    f"{bare:.3f}",
                    f"{seconds:.3f} ({seconds / bare:.1f}x)",
                    f"{busy:.2f}",
                    f"{added:.0f} ({added / size:.1f}x the file)",
                    f"{peak:.0f}",
                ]
            )
            listings.append([f"{rows:,}", *listing_times(export)])
    print_table(
        "Orders: loading a 79-column Shopify export",
        ["Rows", "File, MB", "csv.reader, s", "Load, s", "CPU, s", "Peak added, MB", "In all, MB"],
        loads,
    )
    print_table("Orders: launch to the first answer", ["File", "ms"], first_answers())
    print_table(
        "Orders: round trips, ms",
        ["Orders", "One order", "By status and date", "By customer", "By item", "Late", "Summary"],
        calls,
    )
    print_table(
        "Orders: tools/list, ms",
        ["Rows", "Spawn to first", "While loading, median", "While loading, worst"],
        listings,
    )


if __name__ == "__main__":
    main()
