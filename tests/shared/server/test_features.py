"""Tools, resources, prompts and changes, through the client, in every revision."""

import asyncio
import json

import msgspec
import pytest

from quartet_mcp import NotFound, ProtocolError, Server, expand_uri
from quartet_mcp.client import Client
from quartet_mcp.links import InProcess
from quartet_mcp.server.listing import PAGE_SIZE
from quartet_mcp.server.subscriptions import MAX_WATCHED_URIS
from quartet_mcp.wire.revisions import VERSION
from tests.shared.wire import VERSIONS, text_of


@pytest.fixture(params=VERSIONS)
async def client(server, request):
    notices = asyncio.Queue()
    async with Client(
        InProcess(server),
        request.param,
        on_notification=lambda method, params: notices.put_nowait((method, params.get("uri"))),
    ) as client:
        client.notices = notices
        yield client


async def test_tool_definitions_hold_only_what_the_revision_has(client):
    echo, receipt, *_ = await client.list_tools()
    assert receipt["inputSchema"]["properties"]["count"]["description"] == "How many, in all."
    assert ("outputSchema" in receipt) == ("title" in echo) == (client.version >= "2025-06-18")
    assert ("annotations" in echo) == (client.version >= "2025-03-26")
    if client.version == "2025-03-26":
        assert echo["annotations"] == {"readOnlyHint": True, "title": "Echo"}


async def test_structured_results_leave_out_none(client):
    result = await client.call_tool("receipt", {"names": ["tea"]})
    assert text_of(result) == "A receipt"
    expected = {"count": 1, "lines": [{"name": "tea"}]} if client.version >= "2025-06-18" else None
    assert result.get("structuredContent") == expected


async def test_content_is_downgraded_to_text(client):
    content = (await client.call_tool("everything"))["content"]
    audio = "audio" if client.version >= "2025-03-26" else "text"
    link = "resource_link" if client.version >= "2025-06-18" else "text"
    assert [item["type"] for item in content] == ["text", "image", audio, "resource", link]
    assert content[1]["data"] == "iVBORw=="
    assert "lab://fixed" in json.dumps(content[4])


async def test_progress(client):
    reports = []
    await client.call_tool("wait", {"seconds": 0}, reports.append)
    assert [report["progress"] for report in reports] == [0, 2]
    assert ("message" in reports[0]) == (client.version >= "2025-03-26")


async def test_resources(client):
    assert [each["name"] for each in await client.list_resources()] == ["fixed", *"0123"]
    (template,) = await client.list_resource_templates()
    uri = expand_uri(template["uriTemplate"], name="a/b ü%")
    (contents,) = (await client.read_resource(uri))["contents"]
    assert contents == {"uri": uri, "mimeType": "application/json", "text": '{"name":"a/b ü%"}'}


@pytest.mark.parametrize("uri", ["lab://item/gone", "lab://item/a/b", "file:///etc/passwd"])
async def test_a_missing_resource_has_the_code_of_its_era(client, uri):
    with pytest.raises(ProtocolError) as raised:
        await client.read_resource(uri)
    assert raised.value.code == (-32602 if client.version == VERSION else -32002)
    assert raised.value.data == {"uri": uri}


async def test_prompts_and_completion(client):
    (prompt,) = await client.list_prompts()
    assert [argument["required"] for argument in prompt["arguments"]] == [True, False]
    messages = (await client.get_prompt("brief", {"topic": "Tea", "words": "5"}))["messages"]
    assert messages[0] == {"role": "user", "content": {"type": "text", "text": "Tea in 5 words"}}
    reference = {"type": "ref/prompt", "name": "brief"}
    assert await client.complete(reference, "topic", "t") == [f"t{n}" for n in range(100)]
    assert await client.complete(reference, "words", "") == []
    template = {"type": "ref/resource", "uri": "lab://item/{name}"}
    assert (await client.complete(template, "name", "x"))[0] == "x0"


async def test_subscribers_hear_only_of_what_they_watch(client, server):
    await client.subscribe(uris=["lab://fixed"], lists=["resources"])
    await server.wait_for_subscriber()
    await client.call_tool("touch", {"uri": "lab://item/1"})
    await client.call_tool("touch", {"uri": "lab://fixed"})
    assert [client.notices.get_nowait() for _ in range(client.notices.qsize())] == [
        ("notifications/resources/list_changed", None),
        ("notifications/resources/updated", "lab://fixed"),
        ("notifications/resources/list_changed", None),
    ]


@pytest.mark.parametrize("version", VERSIONS[:2])
async def test_the_limit_on_watched_uris(server, version):
    uris = [f"lab://item/{n}" for n in range(MAX_WATCHED_URIS + 1)]
    async with Client(InProcess(server), version) as client:
        await client.subscribe(uris[:-1])
        with pytest.raises(ProtocolError, match="At most"):
            await client.subscribe(uris)
    assert not server.watched_uris()


async def test_long_lists_come_in_pages():
    server = Server("many", version="1")
    names = [f"tool_{n}" for n in range(2 * PAGE_SIZE + 1)]
    for name in names:

        async def function():
            pass

        function.__name__ = name
        server.tool()(function)
    async with Client(InProcess(server)) as client:
        assert len((await client.request("tools/list"))["tools"]) == PAGE_SIZE
        assert [tool["name"] for tool in await client.list_tools()] == names
        assert await client.list_prompts() == []


async def test_background_work_and_clean_up_follow_the_servers_life(server):
    @server.background
    async def watch():
        try:
            await asyncio.Future()
        finally:
            server.events.append("stopped")

    @server.on_close
    async def close():
        server.events.append("closed")

    async with Client(InProcess(server)):
        assert server.events == []
    assert server.events == ["stopped", "closed"]


class Item(msgspec.Struct):
    name: str


@pytest.mark.parametrize(
    ("value", "text"),
    [(3, "3"), (False, "false"), ({"a": 1.5}, '{"a":1.5}'), ([Item("é")], '[{"name":"é"}]')],
)
async def test_plain_data_is_returned_as_json(value, text):
    server = Server("plain", version="1")

    async def give():
        return value

    server.tool()(server.resource("plain://value")(give))
    async with Client(InProcess(server)) as client:
        assert text_of(await client.call_tool("give")) == text
        assert (await client.read_resource("plain://value"))["contents"][0]["text"] == text


@pytest.mark.parametrize(("version", "code"), [(VERSION, -32602), ("2025-11-25", -32002)])
async def test_a_struct_resource_is_json_and_can_be_missing(version, code):
    server = Server("shelf", version="1")

    @server.resource("shelf://{name}")
    async def item(name: str) -> Item:
        if name != "salt":
            raise NotFound(f"There is no {name}.")
        return Item(name)

    async with Client(InProcess(server), version) as client:
        (found,) = (await client.read_resource("shelf://salt"))["contents"]
        with pytest.raises(ProtocolError, match="no sugar") as raised:
            await client.read_resource("shelf://sugar")
    assert (found["mimeType"], raised.value.code) == ("application/json", code)
