"""A handshake-era server with bad manners: it ignores cancellation and asks out of turn."""

import json
import sys


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def ask(name):
    params = {"message": name, "requestedSchema": {"type": "object", "properties": {}}}
    send(id=name, method="elicitation/create", params=params)


print("A banner that is not JSON")
for message in map(json.loads, sys.stdin):
    method, id = message.get("method"), message.get("id")
    if method == "initialize":
        send(id=id, result={"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}})
    elif method == "tools/list":
        schema = "none" if "bad-list" in sys.argv else {}
        send(id=id, result={"tools": [{"name": "nag", "inputSchema": schema}]})
    elif method == "tools/call":
        ask("first")
    elif id == "first":
        ask("second")
    elif method and id is not None:
        send(id=id, error={"code": -32601, "message": "Unknown method"})
