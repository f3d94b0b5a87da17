"""A client that starts a long call, and cancels it at the first report of progress."""

import asyncio

from timer import server

from quartet_mcp.client import Client
from quartet_mcp.links import InProcess


def show(direction: str, line: bytes) -> None:
    print(direction, line.decode(), flush=True)


async def main() -> None:
    async with Client(InProcess(server), on_wire=show) as client:
        has_begun = asyncio.Event()
        call = asyncio.create_task(
            client.call_tool("count", {"to": 1000}, on_progress=lambda _: has_begun.set())
        )
        await has_begun.wait()
        call.cancel()
        await asyncio.sleep(0.5)  # long enough for two more reports, if it were still counting


asyncio.run(main())
