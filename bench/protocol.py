"""Launch time, memory and the cost of one call over stdio, beside one-tool servers on the SDKs.

The servers take turns within each round, so that a busy moment costs them all alike.
"""

import contextlib
import itertools
import random
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import msgspec

from bench.chart import draw_bars
from bench.driver import PACKAGES, Json, StdioDriver, installed_alone, median_seconds, print_table
from bench.peers import FLOOR, ONE_TOOL_SERVERS
from bench.workloads.web_tools import ENV
from stand_ins.order_exports import FIRST_ORDER, save_shopify
from stand_ins.web import Site, page
from tests.support import ROOT

BASELINE = "TypeScript SDK"
LOOK_UP = "get_order_status", {"order_id": "1042"}
CHART = ROOT / "docs" / "images" / "launch.svg"
LAUNCHES = 15
ROUNDS = 7


def launches(servers: dict[str, tuple[list[str], str, Json]]) -> None:
    samples = defaultdict(list)
    for _ in range(LAUNCHES):
        for name, (command, tool, arguments) in servers.items():
            with StdioDriver(command) as server:
                tools = server.request("tools/list")
                listed = time.perf_counter() - server.started
                megabytes = server.megabytes()
            with StdioDriver(command, ENV) as server:
                server.request("tools/list")
                server.call(tool, **arguments)
                answered = time.perf_counter() - server.started
            samples[name].append((listed, answered, megabytes, len(msgspec.json.encode(tools))))
    medians = {
        name: list(map(statistics.median, zip(*runs, strict=True)))
        for name, runs in samples.items()
    }
    base = medians[BASELINE]
    shown = [name for name in medians if name not in ("Quartet", "Floor", "orders --source")]
    bars = {name: (medians[name][0] * 1e3, medians[name][2]) for name in shown}
    CHART.write_text(draw_bars(["Launch to tools/list, ms", "Idle memory, MB"], bars), "utf-8")
    rows = [
        [
            name,
            f"{listed * 1e3:.0f} ms ({base[0] / listed:.1f}x)",
            f"{answered * 1e3:.0f} ms ({base[1] / answered:.1f}x)",
            f"{megabytes:.1f} MB ({base[2] / megabytes:.1f}x)",
            f"{size:,.0f}",
        ]
        for name, (listed, answered, megabytes, size) in medians.items()
    ]
    header = ["Server", "To `tools/list`", "To first result", "Idle memory", "`tools/list` bytes"]
    print_table(f"Launch (times better than the {BASELINE})", header, rows)


class CallCosts(NamedTuple):
    round_trip: float
    cpu: float
    """Seconds for each call, when calls come one at a time."""
    rate: float


def measure_calls(command: list[str], order_ids: list[str], total: int) -> CallCosts:
    tool, _ = LOOK_UP
    arguments = itertools.cycle({"order_id": order_id} for order_id in order_ids)
    with StdioDriver(command) as server:
        server.calls_per_second(tool, arguments, total=total, in_flight=50)  # warming up
        cpu_before = server.cpu_seconds()
        round_trip = median_seconds(lambda: server.call(tool, **next(arguments)), total)
        cpu = (server.cpu_seconds() - cpu_before) / total
        rate = server.calls_per_second(tool, arguments, total=total, in_flight=50)
    return CallCosts(round_trip, cpu, rate)


def calls(servers: dict[str, tuple[list[str], list[str]]]) -> None:
    """`servers` holds each one's command, and the orders to ask it for in turn."""
    samples = defaultdict(list)
    for _ in range(ROUNDS):
        for name, (command, order_ids) in servers.items():
            total = 500 if name in ("Python SDK", "FastMCP") else 10_000  # they need no JIT warm-up
            samples[name].append(measure_calls(command, order_ids, total))
    medians = {
        name: CallCosts(*map(statistics.median, zip(*runs, strict=True)))
        for name, runs in samples.items()
    }
    base = medians[BASELINE]
    rows = [
        [
            name,
            f"{cost.round_trip * 1e6:.0f} us ({base.round_trip / cost.round_trip:.2g}x)",
            f"{cost.cpu * 1e6:.0f} us ({base.cpu / cost.cpu:.2g}x)",
            f"{cost.rate:,.0f} ({cost.rate / base.rate:.2g}x)",
        ]
        for name, cost in medians.items()
    ]
    header = ["Server", "Round trip", "CPU a call", "Calls a second, 50 in flight"]
    print_table(f"`get_order_status` over stdio (times better than the {BASELINE})", header, rows)


def main() -> None:
    others = ONE_TOOL_SERVERS | {"Floor": FLOOR}
    tea = page("<h1>Tea</h1><p>Steep the leaves for three minutes, then pour.</p>")
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        site = stack.enter_context(Site({"/tea": tea}))
        orders, notes, weather, web_tools = (
            stack.enter_context(installed_alone(PACKAGES / name, f"quartet-{name}"))
            for name in ("orders", "notes", "weather", "web-tools")
        )
        (folder / "orders.csv").write_bytes(b"order_id,status\n1042,shipped\n")
        note = {"title": "Tea", "content": "Steep for three minutes."}
        fetch = "web_fetch", {"url": f"{site.url}/tea"}
        ours = {
            "orders": ([orders], *LOOK_UP),
            "orders --source": ([orders, "--source", str(folder / "orders.csv")], *LOOK_UP),
            "notes": ([notes, "--db", str(folder / "notes.db")], "save_note", note),
            "weather": ([weather, "--demo"], "weather_forecast", {"city": "London"}),
            "web-tools": ([web_tools, "--allow-host", "127.0.0.1"], *fetch),
        }
        launches(ours | {name: (command, *LOOK_UP) for name, command in others.items()})
        export = folder / "shop.csv"
        order_ids = [str(FIRST_ORDER + n) for n in range(save_shopify(export, 100_000))]
        random.Random(1).shuffle(order_ids)
        calls(
            {name: (command, ["1042"]) for name, command in others.items()}
            | {"orders, a new order each time": ([orders, "--source", str(export)], order_ids)}
        )


if __name__ == "__main__":
    main()
