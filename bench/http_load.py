"""Requests a second and p99 for one process over HTTP, beside the two official SDKs."""

import statistics
from collections import defaultdict

from bench.driver import print_table
from bench.http_driver import HttpDriver
from bench.peers import ONE_TOOL_SERVERS

CALL = "tools/call", {"name": "get_order_status", "arguments": {"order_id": "1042"}}
PEERS = ["TypeScript SDK", "Python SDK"]
SECONDS = 1.5
ROUNDS = 3


def rate_and_p99(latencies: list[float]) -> str:
    p99 = statistics.quantiles(latencies, n=100)[-1]
    return f"{len(latencies) / SECONDS / ROUNDS:,.0f}/s, {p99 * 1e3:.1f} ms"


def main() -> None:
    commands = {name: ONE_TOOL_SERVERS[name] for name in ["Quartet", *PEERS]}
    runs = defaultdict(lambda: defaultdict(list))
    for _ in range(ROUNDS):
        for name, command in commands.items():
            with HttpDriver(command) as server:
                for revision in ("2026-07-28", "2025-11-25"):
                    if revision == "2025-11-25":
                        server.shake_hands()
                    server.load(*CALL, 8, SECONDS)  # warming up
                    for connections in (1, 64):
                        runs[revision, connections][name] += server.load(
                            *CALL, connections, SECONDS
                        )
    rows = []
    for case, latencies in runs.items():
        cells = map(rate_and_p99, latencies.values())
        ratio = len(latencies["Quartet"]) / max(len(latencies[name]) for name in PEERS)
        rows.append([*case, *cells, f"{ratio:.1f}x"])
    header = ["Revision", "Connections", *commands, "Against the faster"]
    print_table("`get_order_status` over HTTP: requests a second, p99", header, rows)


if __name__ == "__main__":
    main()
