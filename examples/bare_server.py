"""An MCP server on the standard library alone: one tool, over stdio, in revision 2026-07-28."""

import json
import sys
from typing import Any

VERSION = "2026-07-28"
SCHEMA = {"type": "object", "properties": {"name": {"type": "string"}}, "required": ["name"]}
GREET = {"name": "greet", "description": "Greet someone by name.", "inputSchema": SCHEMA}
CACHEABLE = {"ttlMs": 60_000, "cacheScope": "public"}


def result(**fields: Any) -> dict[str, Any]:
    identity = {"io.modelcontextprotocol/serverInfo": {"name": "bare", "version": "1.0.0"}}
    return {"result": {"resultType": "complete", **fields, "_meta": identity}}


def answer(method: str, params: dict[str, Any]) -> dict[str, Any]:
    if params.get("_meta", {}).get("io.modelcontextprotocol/protocolVersion") != VERSION:
        return {"error": {"code": -32602, "message": f"Send version {VERSION} in _meta"}}
    match method, params:
        case "server/discover", _:
            return result(supportedVersions=[VERSION], capabilities={"tools": {}}, **CACHEABLE)
        case "tools/list", _:
            return result(tools=[GREET], **CACHEABLE)
        case "tools/call", {"name": "greet", "arguments": {"name": str(name)}}:
            return result(content=[{"type": "text", "text": f"Hello, {name}!"}])
        case "tools/call", {"name": "greet"}:
            return result(content=[{"type": "text", "text": "Give a name."}], isError=True)
        case "tools/call", _:
            return {"error": {"code": -32602, "message": "Unknown tool"}}
    return {"error": {"code": -32601, "message": "Method not found"}}


for line in sys.stdin.buffer:  # bytes, because the wire is UTF-8 whatever the system's default
    message = json.loads(line)
    if "id" in message:  # a notification has no id, and gets no reply
        reply = answer(message["method"], message.get("params", {}))
        # Without the flush, the reply would sit in a buffer while the host waits for it.
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], **reply}), flush=True)
