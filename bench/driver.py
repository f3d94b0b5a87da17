"""The one raw stdio driver that times every server, ours and the peers', the same way.

It is synchronous and speaks the 2025-11-25 handshake, which every peer understands, so
that as little as possible of what is measured is the driver itself.
"""

import contextlib
import itertools
import os
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import msgspec
import psutil

Json = dict[str, Any]
PACKAGES = Path(__file__).parent.parent / "packages"
HANDSHAKE = {
    "protocolVersion": "2025-11-25",
    "capabilities": {},
    "clientInfo": {"name": "bench", "version": "1"},
}


def installed(command: str) -> str:
    """The path of a command in this environment, so that no launcher is timed."""
    return str(Path(sysconfig.get_path("scripts"), command))


@contextlib.contextmanager
def installed_alone(requirement: str | Path, name: str) -> Iterator[str]:
    """A command from `uv tool install`. Beside the workspace's click and rich, httpx loads both."""
    with tempfile.TemporaryDirectory() as folder:
        places = {"UV_TOOL_DIR": f"{folder}/tools", "UV_TOOL_BIN_DIR": folder}
        install = ["uv", "tool", "install", "-q", "--compile-bytecode", "--python", sys.executable]
        subprocess.run([*install, requirement], env=os.environ | places, check=True)
        yield str(Path(folder, name))


def median_seconds(action: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def print_table(title: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Print Markdown, ready for docs/performance.md."""
    print(f"\n### {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


def checked(reply: Json) -> Json:
    """The result of a reply. A fast failure must never pass for a fast answer."""
    if "error" in reply or reply["result"].get("isError"):
        raise RuntimeError(f"the server failed: {reply}")
    result: Json = reply["result"]
    return result


class StdioDriver:
    """A launched and initialised server."""

    def __init__(self, command: Sequence[str], env: Mapping[str, str] | None = None) -> None:
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, **(env or {})},
        )
        assert self.process.stdin and self.process.stdout
        self._input, self._output = self.process.stdin, self.process.stdout
        self._last_id = 0
        self.request("initialize", HANDSHAKE)
        self._input.write(b'{"jsonrpc":"2.0","method":"notifications/initialized"}\n')

    def request(self, method: str, params: Json | None = None) -> Json:
        self._send(method, params or {})
        self._input.flush()
        return self._receive()

    def call(self, tool: str, /, **arguments: object) -> Json:
        return self.request("tools/call", {"name": tool, "arguments": arguments})

    def calls_per_second(
        self, tool: str, arguments: Json | Iterator[Json], *, total: int, in_flight: int
    ) -> float:
        """Send `in_flight` calls at once, wait for all their replies, and repeat."""
        each = itertools.repeat(arguments) if isinstance(arguments, dict) else arguments
        rounds = total // in_flight
        start = time.perf_counter()
        for _ in range(rounds):
            for _ in range(in_flight):
                self._send("tools/call", {"name": tool, "arguments": next(each)})
            self._input.flush()
            for _ in range(in_flight):
                self._receive()
        return rounds * in_flight / (time.perf_counter() - start)

    def cpu_seconds(self) -> float:
        """What the server has used so far, in all its threads."""
        times = psutil.Process(self.process.pid).cpu_times()
        return times.user + times.system

    def megabytes(self) -> float:
        """Resident memory, child processes included."""
        server = psutil.Process(self.process.pid)
        return sum(p.memory_info().rss for p in [server, *server.children(recursive=True)]) / 1e6

    def _send(self, method: str, params: Json) -> None:
        self._last_id += 1
        request = {"jsonrpc": "2.0", "id": self._last_id, "method": method, "params": params}
        self._input.write(msgspec.json.encode(request) + b"\n")

    def _receive(self) -> Json:
        while "method" in (message := msgspec.json.decode(self._output.readline())):
            pass  # a notification
        return checked(message)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.process.terminate()
        self.process.communicate()
