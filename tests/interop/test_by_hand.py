"""The by-hand conversation in examples/, and what all four servers send in each revision."""

import json
import subprocess

import pytest

from quartet_mcp.client import Client
from quartet_mcp.links import Subprocess
from tests.shared.wire import VERSIONS, text_of
from tests.spec import Recorder
from tests.support import ROOT, installed


def test_the_example_session():
    with (ROOT / "examples" / "session.jsonl").open("rb") as session:
        output = subprocess.check_output([installed("quartet-orders")], stdin=session)
    hello, tools, good, failed, *errors = map(json.loads, output.splitlines())
    assert hello["result"]["serverInfo"]["name"] == "quartet-orders"
    assert tools["result"]["tools"][0]["name"] == "get_order_status"
    assert good["result"]["structuredContent"]["carrier"] == "DHL"
    assert failed["result"]["isError"]
    assert [reply["error"]["code"] for reply in errors] == [-32602, -32601, -32700]
    assert errors[0]["error"]["message"] == "Unknown tool: cancel_order"


@pytest.mark.parametrize("version", VERSIONS)
async def test_each_server_speaks_each_revision(case, version):
    command, tool, arguments, words = case
    async with Client(Subprocess(command), version, on_wire=(recorder := Recorder())) as client:
        tools = await client.list_tools()
        assert words in text_of(await client.call_tool(tool, arguments))
        for resource in await client.list_resources():
            assert (await client.read_resource(resource["uri"]))["contents"]
        await client.list_resource_templates()
        assert await client.list_prompts()
    for unportable in ('"$ref"', '"anyOf"', '"oneOf"', "null"):
        assert unportable not in json.dumps(tools)
    recorder.check(version)
