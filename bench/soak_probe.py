"""Runs a server's own command with one tool added, since tasks cannot be counted from outside."""

import asyncio
import runpy
import sys

from quartet_mcp import Server
from quartet_mcp.server import stdio

serve = stdio.serve


async def count_tasks() -> str:
    return str(len(asyncio.all_tasks()))


def serve_with_probe(server: Server) -> None:
    server.tool(read_only=True)(count_tasks)
    serve(server)


if __name__ == "__main__":
    stdio.serve = serve_with_probe
    del sys.argv[0]
    runpy.run_path(sys.argv[0], run_name="__main__")
