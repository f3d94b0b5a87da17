"""Questions to a client that began with a handshake.

A current client carries a question's answer back in a new request. An older one expects the
server to send it a request and wait, so the session does that and then reruns the handler.
"""

import asyncio
import os

from quartet_mcp.server.legacy.downgrade import without
from quartet_mcp.server.request_state import SECONDS_TO_ANSWER
from quartet_mcp.wire import jsonrpc
from quartet_mcp.wire.errors import INTERNAL_ERROR, ProtocolError
from quartet_mcp.wire.jsonrpc import Json, Message, Send


async def ask(
    question: Json, waiting: dict[object, asyncio.Future[Message | None]], send: Send
) -> Json:
    """The client's answer. The session puts it, or None at its end, in the future in `waiting`."""
    # Random, so that an answer meant for another replica or an earlier process fits nothing.
    question_id = f"question-{os.urandom(8).hex()}"
    arrival = waiting[question_id] = asyncio.Future[Message | None]()
    try:
        send(jsonrpc.request(question_id, question["method"], question["params"]))
        await asyncio.wait([arrival], timeout=SECONDS_TO_ANSWER)
    finally:
        del waiting[question_id]
        if not arrival.done():
            send(jsonrpc.notification("notifications/cancelled", {"requestId": question_id}))
    reply = arrival.result() if arrival.done() else None
    if reply is None or reply.result is None:
        cause = f": {reply.error.message}" if reply and reply.error else ""
        raise ProtocolError(INTERNAL_ERROR, f"The client did not answer our question{cause}")
    return reply.result


def for_revision(question: Json, version: str, key: str) -> Json:
    params = question["params"]
    if params.get("mode") == "url":
        params = params | {"elicitationId": key}
    elif version < "2025-11-25" and "requestedSchema" in params:
        form = params["requestedSchema"]
        fields = {name: _older_field(field) for name, field in form["properties"].items()}
        params = without(params, "mode") | {"requestedSchema": form | {"properties": fields}}
    return question | {"params": params}


def _older_field(field: Json) -> Json:
    if field["type"] == "array":  # no multiple choice yet, so the user picks one
        field = without(field, "items", "minItems", "maxItems") | field["items"]
    return field if field["type"] == "boolean" else without(field, "default")
