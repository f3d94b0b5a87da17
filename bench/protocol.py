"""Launch time, memory and the cost of one call over stdio, beside one-tool servers on the SDKs.

The servers take turns within each round, so that a busy moment costs them all alike.
"""

import contextlib
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import msgspec

from bench.chart import draw_bars
from bench.driver import PACKAGES, Json, StdioDriver, installed_alone, median_seconds, print_table
from bench.peers import FLOOR, ONE_TOOL_SERVERS
from bench.workloads.web_tools import ENV
from stand_ins.web import Site, page
from tests.support import ROOT

BASELINE = "TypeScript SDK"
LOOK_UP = "get_order_status", {"order_id": "1042"}
CHART = ROOT / "docs" / "images" / "launch.svg"
LAUNCHES = 15
ROUNDS = 9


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
    shown = [name for name in medians if name not in ("Floor", "orders --source")]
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


def calls(commands: dict[str, list[str]]) -> None:
    trips, rates = defaultdict(list), defaultdict(list)
    tool, arguments = LOOK_UP
    for _ in range(ROUNDS):
        for name, command in commands.items():
            total = 500 if name in ("Python SDK", "FastMCP") else 10_000  # they need no JIT warm-up
            with StdioDriver(command) as server:
                server.calls_per_second(tool, arguments, total=total, in_flight=50)
                trip = median_seconds(lambda: server.call(tool, **arguments), total // 5)
                trips[name].append(trip)
                rates[name].append(
                    server.calls_per_second(tool, arguments, total=total, in_flight=50)
                )
    trip = {name: statistics.median(runs) for name, runs in trips.items()}
    rate = {name: statistics.median(runs) for name, runs in rates.items()}
    rows = [
        [
            name,
            f"{trip[name] * 1e6:.0f} us ({trip[BASELINE] / trip[name]:.2g}x)",
            f"{rate[name]:,.0f} ({rate[name] / rate[BASELINE]:.2g}x)",
        ]
        for name in commands
    ]
    header = ["Server", "Round trip", "Calls a second, 50 in flight"]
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
        calls({"orders": [orders]} | others)


if __name__ == "__main__":
    main()
