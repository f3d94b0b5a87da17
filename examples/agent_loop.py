"""The agent loop over the real orders server. A few rules stand in for the model."""

import asyncio
import re
import sys
from typing import Any

from quartet_mcp.client import Client
from quartet_mcp.links import Subprocess

Json = dict[str, Any]
ALLOWED = {"get_order_status"}  # the user's choice, never the server's or the model's
MAX_STEPS = 5


def stand_in_model(conversation: list[Json], tools: list[Json]) -> Json:
    """A real model reads the tools' descriptions and the conversation. This looks for numbers."""
    results = [turn["text"] for turn in conversation if turn["role"] == "tool"]
    numbers = re.findall(r"\d+", conversation[0]["text"])
    if len(results) < len(numbers):
        name = next(tool["name"] for tool in tools if "Look up one order" in tool["description"])
        return {"role": "model", "tool": name, "arguments": {"order_id": numbers[len(results)]}}
    summary = "; ".join(re.split(r"[.\n]", result)[0] for result in results)
    return {"role": "model", "text": f"In the sample shop: {summary or 'which order?'}"}


async def answer(client: Client, question: str) -> str:
    tools = await client.list_tools()
    conversation = [{"role": "user", "text": question}]
    for _ in range(MAX_STEPS):
        reply = stand_in_model(conversation, tools)
        conversation.append(reply)
        if "tool" not in reply:
            return str(reply["text"])
        print("The model asks for", reply["tool"], reply["arguments"])
        if reply["tool"] in ALLOWED:
            result = await client.call_tool(reply["tool"], reply["arguments"])
            text = "\n".join(part["text"] for part in result["content"] if part["type"] == "text")
        else:
            text = "The user did not allow this call."
        conversation.append({"role": "tool", "text": text})
    return f"Stopped after {MAX_STEPS} steps."


async def main() -> None:
    async with Client(Subprocess(["quartet-orders"])) as client:
        print(await answer(client, " ".join(sys.argv[1:])))


asyncio.run(main())
