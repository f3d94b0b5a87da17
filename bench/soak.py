"""Many mixed calls to each server, with cancellations, failing upstreams and dropped questions.

It fails unless each request that was not cancelled gets exactly one reply, no reply reports a
bug, and memory, tasks and open files stay flat. Usage: python -m bench.soak [CALLS [SERVER...]]
"""

import itertools
import os
import random
import subprocess
import sys
import time
from collections import Counter
from typing import NamedTuple

import msgspec
import psutil

from bench.driver import HANDSHAKE, Json, print_table
from bench.workloads import Workload
from bench.workloads.every import WORKLOADS
from quartet_mcp.wire import jsonrpc
from quartet_mcp.wire.revisions import CAPABILITIES, VERSION, VERSION_KEY

IN_FLIGHT = 8
SHARE_OF_TROUBLE = 0.15
SHARE_CANCELLED = 0.05
CAN_ASK = {"elicitation": {}}
CURRENT = {"_meta": {VERSION_KEY: VERSION, CAPABILITIES: CAN_ASK}}


class Vitals(NamedTuple):
    megabytes: float
    tasks: int
    files: int


class Soak:
    def __init__(self, load: Workload) -> None:
        self.load = load
        self.outcomes: Counter[str] = Counter()
        self.waiting: set[int] = set()
        self.cancelled: set[int] = set()
        self.ids = itertools.count(1)
        self.uses: Counter[str] = Counter()
        self.random = random.Random(9)
        self.process = subprocess.Popen(
            [sys.executable, "-m", "bench.soak_probe", *load.command, "--log-level", "error"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | load.env,
        )
        self.request("initialize", HANDSHAKE | {"capabilities": CAN_ASK})
        self.settle()

    def run(self, calls: int) -> Vitals:
        for _ in range(calls):
            is_trouble = self.random.random() < SHARE_OF_TROUBLE
            operation = self.random.choice(
                self.load.troubles if is_trouble else self.load.operations
            )
            params = operation.params(self.uses[operation.label])
            self.uses[operation.label] += 1
            self.request(operation.method, params | self.random.choice([{}, CURRENT]))
            while len(self.waiting) >= IN_FLIGHT:
                self.receive()
            if self.waiting and self.random.random() < SHARE_CANCELLED:
                self.cancel(self.random.choice(sorted(self.waiting)))
        self.settle()
        time.sleep(1)  # for cancelled work to unwind
        self.request("tools/call", {"name": "count_tasks"})
        tasks = int(self.settle()["result"]["content"][0]["text"])
        server = psutil.Process(self.process.pid)
        return Vitals(server.memory_info().rss / 1e6, tasks, server.num_fds())

    def request(self, method: str, params: Json) -> None:
        self.waiting.add(request_id := next(self.ids))
        self.send(jsonrpc.request(request_id, method, params))

    def cancel(self, request_id: int) -> None:
        self.waiting.remove(request_id)
        self.cancelled.add(request_id)
        self.outcomes["cancelled"] += 1
        self.send(jsonrpc.notification("notifications/cancelled", {"requestId": request_id}))

    def send(self, message: Json) -> None:
        self.process.stdin.write(jsonrpc.encode(message) + b"\n")
        self.process.stdin.flush()

    def settle(self) -> Json:
        last = {}
        while self.waiting:
            last = self.receive()
        return last

    def receive(self) -> Json:
        line = self.process.stdout.readline()
        message = msgspec.json.decode(line)
        if b"The server's log has the details" in line or b"Traceback (most" in line:
            raise AssertionError(f"a bug: {message}")
        if message.get("method") == "elicitation/create":
            self.outcomes["questions"] += 1
            self.send(jsonrpc.success(message["id"], {"action": "cancel"}))
        elif "method" not in message and message["id"] in self.cancelled:
            self.cancelled.remove(message["id"])  # it crossed the cancellation, as it may, once
        elif "method" not in message:
            self.waiting.remove(message["id"])  # a second reply raises here
            result = message.get("result", {"isError": True})
            self.outcomes["errors"] += result.get("isError", False)
            self.outcomes["questions"] += "inputRequests" in result  # and we never come back
        return message


def soak(name: str, calls: int) -> list[object]:
    with WORKLOADS[name](1) as load:
        session = Soak(load)
        try:
            early, late = session.run(calls // 4), session.run(calls - calls // 4)
            leftovers, _ = session.process.communicate(timeout=60)
        finally:
            session.process.kill()
    assert (session.process.returncode, leftovers) == (0, b"")
    assert late.megabytes < 1.1 * early.megabytes + 10, (early, late)
    assert late.tasks <= early.tasks + IN_FLIGHT and late.files <= early.files + IN_FLIGHT, (
        early,
        late,
    )
    counts = [f"{session.outcomes[kind]:,}" for kind in ("cancelled", "errors", "questions")]
    return [name, *counts, *(f"{a:.0f}, {b:.0f}" for a, b in zip(early, late, strict=True))]


def main() -> None:
    calls = int(sys.argv[1]) if sys.argv[1:] else 100_000
    rows = [soak(name, calls) for name in sys.argv[2:] or WORKLOADS]
    header = ["Server", "Cancelled", "Errors", "Questions", "MB", "Tasks", "Open files"]
    print_table(f"Soak, {calls:,} calls each (after a quarter, at the end)", header, rows)


if __name__ == "__main__":
    main()
