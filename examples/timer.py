"""A server whose tool takes time, to show progress, cancellation and replies out of order."""

import asyncio
import sys

from quartet_mcp import Context, Server

server = Server("timer", version="1.0.0")


@server.tool(read_only=True)
async def count(ctx: Context, to: int) -> str:
    """Count slowly, five numbers a second."""
    try:
        for number in range(1, to + 1):
            await asyncio.sleep(0.2)
            ctx.progress(number, total=to)
    except asyncio.CancelledError:
        print("timer: cancelled, so I stopped counting", file=sys.stderr)
        raise
    return f"Counted to {to}."


if __name__ == "__main__":
    server.run()
