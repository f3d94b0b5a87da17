"""The notes server beside the official memory server, through stdio, on the same notes.

Run as `python -m bench.notes`, or with sizes of your own: `python -m bench.notes 1000 10000`.
"""

import asyncio
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import msgspec

from bench.driver import Json, StdioDriver, installed, print_table
from bench.peers import NODE, node_module
from bench.workloads.notes import fill, keywords, question, text, title

SIZES = (1_000, 10_000, 100_000)
PEER = [NODE, str(node_module("@modelcontextprotocol/server-memory") / "dist" / "index.js")]
ROUNDS = 3  # the two servers take turns, so that a busy moment slows both
Call = Callable[[int], tuple[str, Json]]


def entity(number: int) -> Json:
    return {"name": title(number), "entityType": "note", "observations": [text(number)]}


def comparisons(count: int) -> dict[str, tuple[Call, Call]]:
    """For each job, our nth call and the peer's."""

    def some(n: int) -> int:
        return n * 7919 % count

    def search(query: Callable[[int], str]) -> tuple[Call, Call]:
        return (
            lambda n: ("search_notes", {"query": query(some(n))}),
            lambda n: ("search_nodes", {"query": query(some(n))}),
        )

    return {
        "save": (
            lambda n: ("save_note", {"title": title(count + n), "content": text(count + n)}),
            lambda n: ("create_entities", {"entities": [entity(count + n)]}),
        ),
        "read": (
            lambda n: ("read_note", {"title": title(some(n))}),
            lambda n: ("open_nodes", {"names": [title(some(n))]}),
        ),
        "search, one word": search(lambda number: keywords(number, 1)[0]),
        "search, a question (the peer finds nothing)": search(question),
        "search, a word that is in every note": search(lambda number: "about"),
    }


def timed(server: StdioDriver, call: Call, turn: int, repeats: int) -> list[float]:
    times = []
    for n in range(turn * repeats, (turn + 1) * repeats):
        tool, arguments = call(n)
        start = time.perf_counter()
        result = server.call(tool, **arguments)
        times.append((time.perf_counter() - start) * 1000)
        if tool == "search_notes" and not result["structuredContent"]["notes"]:
            raise RuntimeError(f"nothing was found for {arguments}")
    return times


def first_result(command: list[str], env: dict[str, str], call: Call) -> float:
    with StdioDriver(command, env) as server:
        tool, arguments = call(0)
        server.call(tool, **arguments)
        return (time.perf_counter() - server.started) * 1000


def row(label: str, ours: float, peer: float) -> list[str]:
    return [label, f"{ours:,.2f}", f"{peer:,.1f}", f"{peer / ours:,.1f}x"]


def compare(count: int, folder: Path) -> list[list[str]]:
    db, graph = folder / "notes.db", folder / "memory.jsonl"
    asyncio.run(fill(db, count))
    graph.write_bytes(
        b"\n".join(msgspec.json.encode({"type": "entity", **entity(n)}) for n in range(count))
    )
    launches = (
        ([installed("quartet-notes"), "--db", str(db)], {}),
        (PEER, {"MEMORY_FILE_PATH": str(graph)}),
    )
    jobs = comparisons(count)
    repeats = (40, 5) if count <= 10_000 else (10, 1)  # the peer then takes seconds a call
    rows = []
    with StdioDriver(*launches[0]) as ours, StdioDriver(*launches[1]) as peer:
        for label, (our_call, peer_call) in jobs.items():
            our_times, peer_times = [], []
            for turn in range(ROUNDS):
                our_times += timed(ours, our_call, turn, repeats[0])
                peer_times += timed(peer, peer_call, turn, repeats[1])
            medians = statistics.median(our_times), statistics.median(peer_times)
            rows.append(row(f"{label}, ms", *medians))
        rows.append(row("memory after all that, MB", ours.megabytes(), peer.megabytes()))
        sizes = (len(msgspec.json.encode(s.request("tools/list"))) / 1000 for s in (ours, peer))
        rows.append(row("tools/list, KB", *sizes))
    starts = (
        statistics.median(first_result(*launch, call) for _ in range(ROUNDS))
        for launch, call in zip(launches, jobs["read"], strict=True)
    )
    return [*rows, row("spawn to first read, ms", *starts)]


def main() -> None:
    for count in map(int, sys.argv[1:] or SIZES):
        with tempfile.TemporaryDirectory() as folder:
            rows = compare(count, Path(folder))
        header = ["Median", "quartet-notes", "server-memory", "Ratio"]
        print_table(f"Notes: {count:,} notes of 1 KB", header, rows)


if __name__ == "__main__":
    main()
