"""`requestState`: the questions asked and the answers so far, held by the client between rounds.

The server remembers nothing, so the client may retry through another process, or never.
"""

import msgspec

from quartet_mcp.server import signing
from quartet_mcp.wire.errors import INVALID_PARAMS, ProtocolError
from quartet_mcp.wire.jsonrpc import Json, read_params

SECONDS_TO_ANSWER = 600


class _Retry(msgspec.Struct, rename="camel"):
    input_responses: dict[str, Json] = {}
    request_state: str | None = None


class _Carried(msgspec.Struct, array_like=True):
    asked: dict[str, str]
    """Each open question's fingerprint, by its key."""
    answers: dict[str, Json]
    """The answers of earlier rounds, by fingerprint."""


class RequestState:
    """Valid for one server, caller, method and set of arguments."""

    def __init__(self, key: bytes, server: str, caller: str, method: str, params: Json) -> None:
        self._key = key
        self._params = params
        target = params.get("name"), params.get("uri"), params.get("arguments") or {}
        self._purpose = ["requestState", server, caller, method, target]

    def issue(self, asked: dict[str, str], answers: dict[str, Json]) -> str:
        state = _Carried(asked, answers)
        return signing.sign(self._key, state, purpose=self._purpose, lifetime=SECONDS_TO_ANSWER)

    def answers(self) -> tuple[dict[str, Json], dict[str, Json]]:
        """Answers to what we asked, by fingerprint, and answers sent with no state, by key."""
        retry = read_params(self._params, _Retry)
        responses = retry.input_responses
        if retry.request_state is None:
            return {}, responses
        try:
            signed = signing.verify(self._key, retry.request_state, purpose=self._purpose)
        except ValueError as reason:
            raise ProtocolError(INVALID_PARAMS, f"Invalid requestState: {reason}") from None
        state = _Carried(*signed)
        fresh = {state.asked[key]: responses[key] for key in state.asked if key in responses}
        return state.answers | fresh, {}
