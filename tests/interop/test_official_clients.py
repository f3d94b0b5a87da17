"""The official SDKs' clients list and call all four servers, on both transports."""

import contextlib
import json
import subprocess
from pathlib import Path

import httpx2
import mcp
import pytest
from mcp.client.streamable_http import streamable_http_client

from tests.shared.wire import LAB
from tests.support import NODE, listening

TOKEN = "a-token-for-these-tests"


@contextlib.contextmanager
def reachable(command, transport):
    """The command itself for stdio, or the URL of it running."""
    if transport == "stdio":
        yield command
    else:
        with listening(command, {"QUARTET_TOKEN": TOKEN}) as process:
            yield process.url


def python_client(target, mode, **options):
    if isinstance(target, list):
        target = mcp.StdioServerParameters(command=target[0], args=target[1:])
    else:
        http = httpx2.AsyncClient(headers={"authorization": f"Bearer {TOKEN}"})
        target = streamable_http_client(target, http_client=http)
    return mcp.Client(target, mode=mode, **options)


@pytest.mark.parametrize("transport", ["stdio", "http"])
@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_python(case, mode, transport):
    command, tool, arguments, words = case
    with reachable(command, transport) as target:
        async with python_client(target, mode) as client:
            assert client.protocol_version == ("2026-07-28" if mode == "auto" else "2025-11-25")
            assert tool in [each.name for each in (await client.list_tools()).tools]
            assert (await client.list_prompts()).prompts
            result = await client.call_tool(tool, arguments)
    assert not result.is_error
    assert words in result.content[0].text


@pytest.mark.parametrize("transport", ["stdio", "http"])
@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_python_answers_questions(mode, transport):
    answers = [{"confirm": True}, {"choice": "slow"}]

    async def user(context, params):
        return mcp.types.ElicitResult(action="accept", content=answers.pop(0))

    with reachable(LAB, transport) as target:
        async with python_client(target, mode, elicitation_callback=user) as client:
            result = await client.call_tool("erase", {"what": "all"})
    assert result.content[0].text == "erased all slow"


@pytest.mark.node
@pytest.mark.parametrize("transport", ["stdio", "http"])
@pytest.mark.parametrize("flavour", ["sdk", "client", "client-auto"])
def test_typescript(case, flavour, transport):
    command, tool, arguments, words = case
    call = json.dumps({"name": tool, "arguments": arguments})
    with reachable(command, transport) as target:
        script = Path(__file__).with_name("client.mjs")
        seen = json.loads(
            subprocess.check_output([NODE, script, flavour, json.dumps(target), call, TOKEN])
        )
    assert tool in [each["name"] for each in seen["tools"]]
    assert seen["prompts"]
    assert not seen["result"].get("isError")
    assert words in seen["result"]["content"][0]["text"]
