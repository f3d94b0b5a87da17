"""Sending MCP over HTTP by hand."""

import httpx

from quartet_mcp.wire import headers
from quartet_mcp.wire.revisions import is_stateless


def headers_for(message):
    is_current = isinstance(message, dict) and is_stateless(message["params"])
    mirrored = headers.write(message["method"], message["params"], {}) if is_current else {}
    return {"content-type": "application/json"} | mirrored


async def post(http, url, message, changes=None):
    return await http.post(url, json=message, headers=headers_for(message) | (changes or {}))


def direct(app, client_address="127.0.0.1"):
    """An HTTP client that calls an ASGI app with no socket between them."""
    transport = httpx.ASGITransport(app, client=(client_address, 1))
    return httpx.AsyncClient(transport=transport, base_url="http://localhost")
