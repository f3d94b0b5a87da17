"""The `quartet` command beside FastMCP's, each run whole against the same orders servers.

Run as `python -m bench.host`.
"""

import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import msgspec

from bench.driver import installed, print_table

ROUNDS = 3  # the two commands take turns, so that a busy moment slows both
CALL = ["get_order_status", "order_id=1042"]


def write_config(home: Path, servers: int) -> str:
    entries = {f"shop{n}": {"command": installed("quartet-orders")} for n in range(servers)}
    path = home / f"{servers}.json"
    path.write_bytes(msgspec.json.encode({"mcpServers": entries}))
    return str(path)


def milliseconds(home: Path, command: list[str], expected: str, times: int) -> float:
    """Run a command with none of the user's settings. A fast failure is no fast answer."""
    env = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    env |= {"HOME": str(home), "USERPROFILE": str(home), "FASTMCP_CHECK_FOR_UPDATES": "off"}
    start = time.perf_counter()
    done = subprocess.run(
        [installed(command[0]), *command[1:]],
        cwd=home,
        env=env,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    elapsed = time.perf_counter() - start
    if done.returncode or done.stdout.count(expected) < times:
        raise RuntimeError(f"{command} failed:\n{done.stdout}{done.stderr}")
    return elapsed * 1000


def compare(home: Path, ours: list[str], peer: list[str], expected: str, times: int) -> list[str]:
    rounds = [
        [milliseconds(home, command, expected, times) for command in (ours, peer)]
        for _ in range(ROUNDS)
    ]
    our_time, peer_time = map(statistics.median, zip(*rounds, strict=True))
    return [f"{our_time:,.0f}", f"{peer_time:,.0f}", f"{peer_time / our_time:.1f}x"]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        config = write_config(home, 1)
        ours = ["quartet", "call", *CALL, "--config", config]
        peer = ["fastmcp", "call", config, *CALL]
        rows = [["call a tool", *compare(home, ours, peer, "DHL", 1)]]
        for servers in (4, 40):
            config = write_config(home, servers)
            ours = ["quartet", "list", "--config", config]
            peer = ["fastmcp", "list", config, "--resources", "--prompts"]
            medians = compare(home, ours, peer, "get_order_status(", servers)
            rows.append([f"list {servers} servers", *medians])
    print_table("Host: from launch to exit", ["Median, ms", "quartet", "fastmcp", "Ratio"], rows)


if __name__ == "__main__":
    main()
