"""What the official suite runs against each of its servers: call every tool that is on offer.

It is not told the revision, so it must find that as it would for a user.
"""

import asyncio
import json
import os
import sys

from quartet_mcp.client import Client
from quartet_mcp.http.link import Http

SAMPLES = {"string": "sample", "number": 2, "integer": 2, "boolean": True}


async def accept(question):
    """Fill in only the fields that have no default."""
    fields = question["requestedSchema"]["properties"]
    without_default = {name: field for name, field in fields.items() if "default" not in field}
    return {"action": "accept", "content": samples_for(without_default)}


def samples_for(fields):
    kinds = {name: field.get("type") for name, field in fields.items()}
    return {name: SAMPLES[kind] for name, kind in kinds.items() if kind in SAMPLES}


async def main(url):
    context = json.loads(os.environ.get("MCP_CONFORMANCE_CONTEXT", "{}"))
    async with Client(Http(url), on_question=accept) as client:
        calls = [
            {
                "name": tool["name"],
                "arguments": samples_for(tool["inputSchema"].get("properties", {})),
            }
            for tool in await client.list_tools()
        ]
        if os.environ.get("MCP_CONFORMANCE_SCENARIO") == "json-schema-ref-no-deref":
            return  # its server lists a tool, and has no tools/call
        for call in context.get("toolCalls", calls):
            await client.call_tool(call["name"], call["arguments"])
        for resource in await client.list_resources():
            await client.read_resource(resource["uri"])
        for prompt in await client.list_prompts():
            await client.get_prompt(prompt["name"])


if __name__ == "__main__":
    asyncio.run(main(sys.argv[-1]))
