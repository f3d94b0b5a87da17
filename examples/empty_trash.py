"""A client that answers the notes server's question, on a notebook that it then throws away."""

import argparse
import asyncio
import tempfile
from pathlib import Path
from typing import Any

from quartet_mcp.client import Client
from quartet_mcp.links import Subprocess


async def main(action: str, revision: str, notebook: Path) -> None:
    wire: list[str] = []

    async def answer(question: dict[str, Any]) -> dict[str, Any]:
        """A real host shows the question to the user here."""
        if action == "accept":
            return {"action": "accept", "content": {"confirm": True}}
        return {"action": action}

    async with Client(
        Subprocess(["quartet-notes", "--db", notebook]),
        revision,
        on_question=None if action == "cannot-ask" else answer,
        on_wire=lambda direction, line: wire.append(f"{direction} {line.decode()}"),
    ) as client:
        await client.call_tool("save_note", {"title": "Draft", "content": "Not worth keeping."})
        await client.call_tool("delete_note", {"title": "Draft"})
        wire.clear()  # those two calls only put a note in the trash
        await client.call_tool("empty_trash")
        # Notifications that the notes have changed can arrive at any time. They are left out here.
        print(*(line for line in wire if "notifications/" not in line), sep="\n")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("action", choices=["accept", "decline", "cancel", "cannot-ask"])
parser.add_argument("--revision", default="2026-07-28")
given = parser.parse_args()
with tempfile.TemporaryDirectory() as folder:
    asyncio.run(main(given.action, given.revision, Path(folder, "notes.db")))
