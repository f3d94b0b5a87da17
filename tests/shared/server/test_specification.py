"""Each kind of message that a server sends, against the JSON Schema of each revision."""

import asyncio

import pytest

from quartet_mcp import ProtocolError
from quartet_mcp.client import Client
from quartet_mcp.links import InProcess
from tests.shared.wire import VERSIONS, answering
from tests.spec import Recorder


async def use_tools(client):
    await client.list_tools()
    await client.call_tool("everything")
    await client.call_tool("receipt", {"names": ["tea"]})
    await client.call_tool("fail", {"how": "tool"})
    await client.call_tool("wait", {"seconds": 0}, lambda report: None)
    await client.call_tool("book")
    await client.call_tool("sign_in")


async def use_resources_and_prompts(client):
    await client.list_resources()
    await client.list_resource_templates()
    await client.read_resource("lab://item/one")
    with pytest.raises(ProtocolError):
        await client.read_resource("lab://item/gone")
    await client.list_prompts()
    await client.get_prompt("brief", {"topic": "tea"})
    await client.complete({"type": "ref/prompt", "name": "brief"}, "topic", "t")


@pytest.mark.parametrize("version", VERSIONS)
async def test_messages_fit_the_schema(server, version):
    notices, recorder = asyncio.Queue(), Recorder()
    async with Client(
        InProcess(server),
        version,
        on_question=answering({"extras": ["wifi"]}, "accept"),
        on_notification=lambda method, _: notices.put_nowait(method),
        on_wire=recorder,
    ) as client:
        await use_tools(client)
        await use_resources_and_prompts(client)
        await client.subscribe(lists=["resources"], uris=["lab://fixed"])
        await client.call_tool("touch", {"uri": "lab://fixed"})
        for _ in range(2):
            await notices.get()
    recorder.check(version)


@pytest.mark.parametrize("version", VERSIONS[:2])
async def test_an_error_with_no_id_fits_the_schema(peer, version):
    recorder = Recorder()
    recorder.received.append(await peer.ask(b"not JSON"))
    recorder.check(version)
