"""The revisions' dates, and the current one's `_meta` keys."""

from quartet_mcp.wire.jsonrpc import Json

VERSION = "2026-07-28"
HANDSHAKE_VERSIONS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
"""The older revisions, newest first. Being dates, they compare as strings."""

VERSION_KEY = "io.modelcontextprotocol/protocolVersion"
CAPABILITIES = "io.modelcontextprotocol/clientCapabilities"
CLIENT_INFO = "io.modelcontextprotocol/clientInfo"
SERVER_INFO = "io.modelcontextprotocol/serverInfo"
SUBSCRIPTION_ID = "io.modelcontextprotocol/subscriptionId"
LOG_LEVEL = "io.modelcontextprotocol/logLevel"


def is_stateless(params: Json) -> bool:
    """`_meta` alone proves nothing, since older clients put a progress token there."""
    meta = params.get("_meta")
    return isinstance(meta, dict) and (VERSION_KEY in meta or CAPABILITIES in meta)
