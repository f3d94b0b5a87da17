"""What it takes to exercise every feature of one server, for the benchmark and the soak.

Each module here has a context manager `workload(scale)`, which makes the data and starts the
loopback stand-ins. Scale 1 is the usual size of that server's input.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from bench.driver import Json


@dataclass(frozen=True)
class Operation:
    label: str
    method: str
    params: Callable[[int], Json]
    """The params of the nth use, n = 0, 1, 2... Uses may repeat without end or overlap."""


@dataclass(frozen=True)
class Workload:
    command: list[str]
    size: str
    """The input in words, such as "10,000 orders"."""
    operations: list[Operation]
    """Every tool, resource and prompt. Each succeeds; the first is the server's everyday call."""
    troubles: list[Operation] = field(default_factory=list)
    """For the soak: calls that fail, meet a failing upstream or ask a question."""
    env: dict[str, str] = field(default_factory=dict)


def tool(name: str, arguments: Callable[[int], Json], label: str | None = None) -> Operation:
    return Operation(
        label or name, "tools/call", lambda n: {"name": name, "arguments": arguments(n)}
    )


def prompt(name: str, arguments: Callable[[int], Json]) -> Operation:
    return Operation(name, "prompts/get", lambda n: {"name": name, "arguments": arguments(n)})


def resource(label: str, uri: Callable[[int], str]) -> Operation:
    return Operation(label, "resources/read", lambda n: {"uri": uri(n)})
