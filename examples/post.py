"""Four POSTs by hand, to the URL of `timer.py --http`: two that work and two that are refused."""

import sys
from typing import Any

import httpx

HEADERS = {
    "Accept": "application/json, text/event-stream",
    "MCP-Protocol-Version": "2026-07-28",
    "Mcp-Method": "tools/call",
    "Mcp-Name": "count",
}
META = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
}


def post(label: str, headers: dict[str, str], meta: dict[str, Any]) -> None:
    params = {"name": "count", "arguments": {"to": 2}, "_meta": meta}
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    # trust_env=False: the server is on this machine, so no proxy should be asked for it.
    response = httpx.post(sys.argv[1], headers=headers, json=body, trust_env=False)
    print(f"== {label}: {response.status_code} {response.headers['content-type']}")
    print(response.text.strip())


post("A plain call", HEADERS, META)
post("With progress", HEADERS, META | {"progressToken": "p"})
post("A header that disagrees", HEADERS | {"Mcp-Name": "greet"}, META)
post("From a web page", HEADERS | {"Origin": "https://example.com"}, META)
