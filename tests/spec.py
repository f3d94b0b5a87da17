"""Checking what a server sent against the specification's own JSON Schema."""

import functools
import json

import jsonschema
import pytest

from tests.support import SHARED_DATA

SCHEMAS = SHARED_DATA / "mcp-schema"
RESULTS = {
    "initialize": "InitializeResult",
    "server/discover": "DiscoverResult",
    "tools/list": "ListToolsResult",
    "tools/call": "CallToolResult",
    "prompts/list": "ListPromptsResult",
    "prompts/get": "GetPromptResult",
    "resources/list": "ListResourcesResult",
    "resources/templates/list": "ListResourceTemplatesResult",
    "resources/read": "ReadResourceResult",
    "completion/complete": "CompleteResult",
}


@functools.cache
def validator(version, name):
    schema = json.loads((SCHEMAS / f"{version}.json").read_bytes())
    section = "$defs" if "$defs" in schema else "definitions"
    return jsonschema.validators.validator_for(schema)(schema | {"$ref": f"#/{section}/{name}"})


class Recorder:
    """An `on_wire` for the client."""

    def __init__(self):
        self.methods = {}
        self.received = []

    def __call__(self, direction, line):
        message = json.loads(line)
        if direction == "<":
            self.received.append(message)
        elif "method" in message:
            self.methods[message.get("id")] = message["method"]

    def check(self, version):
        """Call this last in a test, since it skips the test where the schemas are missing."""
        if not SCHEMAS.exists():
            pytest.skip("needs the specification's schemas")
        assert self.received
        for message in self.received:
            validator(version, "JSONRPCMessage").validate(message)
            if "method" in message:
                kind = "ServerRequest" if "id" in message else "ServerNotification"
                validator(version, kind).validate(message)
            elif result := message.get("result"):
                is_question = result.get("resultType") == "input_required"
                kind = RESULTS.get(self.methods[message["id"]], "Result")
                validator(version, "InputRequiredResult" if is_question else kind).validate(result)
