"""Batches, which only 2025-03-26 has: an array of messages in, and one array of replies out."""

import asyncio
from collections.abc import Callable
from typing import Any

import msgspec

from quartet_mcp.wire.jsonrpc import Json, Send, encode

Accept = Callable[[Any, Send, int], asyncio.Future[Any] | None]
"""Takes one message, where to reply and its size. Gives what to wait for, if anything."""


def accept_batch(
    batch: list[Any], accept_one: Accept, reply_to: Send, size: int
) -> asyncio.Future[Any]:
    replies: list[msgspec.Raw] = []

    def collect(message: Json) -> None:
        if "method" in message:  # progress or a question, which cannot wait
            reply_to(message)
        else:  # encoded now, so that a result that cannot be fails its own call alone
            replies.append(msgspec.Raw(encode(message)))

    tasks = [task for item in batch if (task := accept_one(item, collect, size // len(batch)))]
    finished = asyncio.gather(*tasks, return_exceptions=True)
    finished.add_done_callback(lambda _: reply_to(replies) if replies else None)
    return finished
