"""Not a server: the least that any Python server on asyncio and msgspec could cost.

It gives every request the same reply, with no checks, no tasks and no event loop.
"""

import asyncio  # noqa: F401 (its import is most of the floor's launch time)
import os

import msgspec

with open(os.path.join(os.path.dirname(__file__), "order.json"), "rb") as file:
    RESULT = msgspec.Raw(msgspec.json.format(file.read(), indent=-1))

encoder = msgspec.json.Encoder()
while data := os.read(0, 2**16):
    requests = [each for each in map(msgspec.json.decode, data.splitlines()) if "id" in each]
    replies = [{"jsonrpc": "2.0", "id": each["id"], "result": RESULT} for each in requests]
    os.write(1, encoder.encode_lines(replies))
