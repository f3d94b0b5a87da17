"""The current revision's date and `_meta` keys, which both ends of the wire need."""

from quartet_mcp.jsonrpc import Json

VERSION = "2026-07-28"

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
