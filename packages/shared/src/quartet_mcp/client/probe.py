"""Finding out which revision a server speaks, by sending it `server/discover`.

A current server answers, or refuses with one of the errors that only the current revision has.
An older server does one of three things: it refuses with some other error, it says nothing, or it
crashes. The first two are told apart here. After a crash the client starts the server again.
"""

import asyncio

from quartet_mcp.client.requester import Requester
from quartet_mcp.wire.errors import (
    HEADER_MISMATCH,
    MISSING_CAPABILITY,
    UNSUPPORTED_VERSION,
    ProtocolError,
)
from quartet_mcp.wire.jsonrpc import Json
from quartet_mcp.wire.revisions import HANDSHAKE_VERSIONS, VERSION

SECONDS_TO_ANSWER = 10
SECONDS_TO_REPEAT = 3
_CURRENT_ERRORS = (HEADER_MISMATCH, MISSING_CAPABILITY, UNSUPPORTED_VERSION)


async def find_revision(requester: Requester, params: Json, timeout: float) -> Json | str:
    """What a current server says of itself, or else the revision to offer in a handshake."""
    try:
        found = await _discover(requester, params, min(SECONDS_TO_ANSWER, timeout))
    except TimeoutError:
        return HANDSHAKE_VERSIONS[0]
    except ProtocolError as error:
        if error.code not in _CURRENT_ERRORS:
            return HANDSHAKE_VERSIONS[0]
        version = _best_version_named_in(error)
        if version == VERSION:  # as when its replicas are being upgraded one by one
            return await requester.call("server/discover", params, timeout)
        return version
    return found if VERSION in found.get("supportedVersions", ()) else HANDSHAKE_VERSIONS[0]


async def _discover(requester: Requester, params: Json, timeout: float) -> Json:
    repeating = requester.spawn(_repeat(requester, params))
    try:
        return await requester.call("server/discover", params, timeout)
    finally:
        repeating.cancel()


async def _repeat(requester: Requester, params: Json) -> None:
    """A crashed server on the Python SDK 1.6 to 1.9 exits only when it reads one more line."""
    while True:
        await asyncio.sleep(SECONDS_TO_REPEAT)
        await requester.send_and_forget("server/discover", params)


def _best_version_named_in(error: ProtocolError) -> str:
    """Raises the error if it names no revision that we speak."""
    supported = error.data.get("supported") if isinstance(error.data, dict) else None
    if not isinstance(supported, list):
        raise error
    for version in (VERSION, *HANDSHAKE_VERSIONS):
        if version in supported:
            return version
    raise ProtocolError(error.code, f"The server speaks only these revisions: {supported}")
