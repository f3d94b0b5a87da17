"""The dice server through a real client, in both eras."""

import pytest

from quartet_dice.server import create_server
from quartet_dice.settings import Settings
from quartet_mcp.client import Client
from quartet_mcp.links import InProcess


@pytest.mark.parametrize("revision", ["2026-07-28", "2025-11-25"])
async def test_a_roll_adds_up_and_a_bad_one_is_explained(revision):
    async with Client(InProcess(create_server(Settings())), revision) as client:
        roll = (await client.call_tool("roll_dice", {"dice": "99d6"}))["structuredContent"]
        refusal = await client.call_tool("roll_dice", {"dice": "100d6"})
    assert len(roll["faces"]) == 99
    assert set(roll["faces"]) <= {1, 2, 3, 4, 5, 6}
    assert roll["total"] == sum(roll["faces"])
    assert refusal["isError"]
    assert "up to 99 dice" in refusal["content"][0]["text"]
