"""The client's side of a handshake, for servers that do not speak the current revision."""

from collections.abc import Sequence

from quartet_mcp.client.requester import Requester
from quartet_mcp.wire import jsonrpc
from quartet_mcp.wire.errors import UNSUPPORTED_VERSION, ProtocolError
from quartet_mcp.wire.jsonrpc import Json
from quartet_mcp.wire.revisions import HANDSHAKE_VERSIONS


async def initialize(
    requester: Requester, version: str, capabilities: Json, client_info: Json, timeout: float
) -> Json:
    offer = {
        "protocolVersion": version,
        "capabilities": capabilities,
        "clientInfo": client_info,
    }
    result = await requester.call("initialize", offer, timeout)
    if (agreed := result.get("protocolVersion")) not in HANDSHAKE_VERSIONS:
        raise ProtocolError(UNSUPPORTED_VERSION, f"The server speaks an unknown revision: {agreed}")
    await requester.send(jsonrpc.notification("notifications/initialized", {}))
    return result


async def subscribe(requester: Requester, uris: Sequence[str], timeout: float) -> None:
    """Changes to lists need no request: in these revisions they come unasked."""
    for uri in uris:
        await requester.call("resources/subscribe", {"uri": uri}, timeout)
