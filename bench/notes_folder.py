"""The notes server on a folder, beside the least that any program must do, and beside SQLite.

Run as `python -m bench.notes_folder`, or with a number of notes of your own.
"""

import hashlib
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from bench.driver import StdioDriver, median_seconds, print_table
from bench.workloads.notes import prepare, question, text, title

NOTES = 10_000
ROUNDS = 5


def each_file(folder: str, action: Callable[[os.DirEntry], object]) -> None:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir():
                each_file(entry.path, action)
            else:
                action(entry)


def read_and_hash(entry: os.DirEntry) -> None:
    hashlib.sha256(Path(entry.path).read_bytes()).digest()


def first_read(command: list[str]) -> float:
    with StdioDriver(command) as server:
        server.call("read_note", title=title(0))
        return time.perf_counter() - server.started


def row(job: str, ours: float, baseline: str, theirs: float) -> list[str]:
    return [job, f"{ours * 1000:,.1f}", baseline, f"{theirs * 1000:,.1f}", f"{ours / theirs:.1f}x"]


def start_up_rows(folder: list[str], notebook: list[str]) -> list[list[str]]:
    bare_read = median_seconds(lambda: each_file(folder[-1], read_and_hash), 3)
    first_index = first_read(folder)
    restarts, floors = [], []
    for _ in range(ROUNDS):
        restarts.append(first_read(folder))
        stat_pass = median_seconds(lambda: each_file(folder[-1], os.DirEntry.stat), 1)
        floors.append(stat_pass + first_read(notebook))
    restart, floor = statistics.median(restarts), statistics.median(floors)
    return [
        row("launch to first read, no index yet", first_index, "read and hash", bare_read),
        row("the same, nothing changed", restart, "stat pass, plus SQLite mode", floor),
    ]


def call_rows(folder: StdioDriver, notebook: StdioDriver, count: int) -> list[list[str]]:
    jobs = {
        "read_note": lambda n: {"title": title(n * 7919 % count)},
        "search_notes": lambda n: {"query": question(n * 7919 % count)},
        "save_note": lambda n: {"title": title(count + n), "content": text(n)},
        "edit_note": lambda n: {"title": title(n * 7919 % count), "append": "More."},
    }
    rows = []
    for tool, arguments in jobs.items():
        times: dict[StdioDriver, list[float]] = {folder: [], notebook: []}
        for given in map(arguments, range(100)):
            for server, taken in times.items():
                start = time.perf_counter()
                server.call(tool, **given)
                taken.append(time.perf_counter() - start)
        ours, theirs = map(statistics.median, times.values())
        rows.append(row(tool, ours, "SQLite mode", theirs))
    return rows


def main() -> None:
    count = int(sys.argv[1]) if sys.argv[1:] else NOTES
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        folder, _ = prepare(Path(one), count, in_folder=True)
        notebook, _ = prepare(Path(other), count, in_folder=False)
        rows = start_up_rows(folder, notebook)
        with StdioDriver(folder) as on_folder, StdioDriver(notebook) as on_notebook:
            rows += call_rows(on_folder, on_notebook, count)
    header = ["Job", "With --folder, ms", "Baseline", "Baseline, ms", "Time taken"]
    print_table(f"Notes in a folder: {count:,} files of 1 KB", header, rows)


if __name__ == "__main__":
    main()
