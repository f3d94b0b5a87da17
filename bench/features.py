"""Every tool, resource and prompt, on both transports, at the usual size and at ten times it."""

import itertools
from collections import defaultdict

from bench.driver import StdioDriver, median_seconds, print_table
from bench.http_driver import HttpDriver
from bench.workloads import Operation
from bench.workloads.every import WORKLOADS

REPEATS = 41
SCALES = (1, 10)


def milliseconds(server: StdioDriver | HttpDriver, operation: Operation) -> str:
    uses = itertools.count()
    seconds = median_seconds(
        lambda: server.request(operation.method, operation.params(next(uses))), REPEATS
    )
    return f"{seconds * 1e3:.2f}"


def main() -> None:
    for name, workload in WORKLOADS.items():
        cells, sizes = defaultdict(list), {}
        for scale, driver in itertools.product(SCALES, (StdioDriver, HttpDriver)):
            with workload(scale) as load, driver(load.command, load.env) as server:
                sizes[scale] = load.size
                for operation in load.operations:
                    cells[operation.label].append(milliseconds(server, operation))
        header = ["Feature", "stdio", "HTTP", "stdio, large", "HTTP, large"]
        title = f"{name}, median ms (usual: {sizes[1]}; large: {sizes[10]})"
        print_table(title, header, [[label, *times] for label, times in cells.items()])


if __name__ == "__main__":
    main()
