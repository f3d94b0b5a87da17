"""The ways a request can end without a normal result."""

from typing import Any

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603
HEADER_MISMATCH = -32020
MISSING_CAPABILITY = -32021
UNSUPPORTED_VERSION = -32022
# Our own codes lie outside the range that JSON-RPC reserves.
RATE_LIMITED = 1429
UNAVAILABLE = 1503  # too busy, or shutting down: the request itself was fine


def encodable(text: str) -> str:
    """An error may quote a file name that is not valid Unicode, and must still be sendable."""
    return text.encode(errors="replace").decode()


class ProtocolError(Exception):
    """The request itself is wrong. It becomes a JSON-RPC error, which the host deals with."""

    def __init__(self, code: int, message: str, data: Any = None) -> None:
        super().__init__(message)
        self.code = code
        self.message = encodable(message)
        self.data = data


class ResourceNotFound(ProtocolError):
    """It has a class of its own because older revisions give it another code."""

    def __init__(self, uri: str, message: str) -> None:
        super().__init__(INVALID_PARAMS, message, {"uri": uri})


class ToolError(Exception):
    """The tool could not do the job. The model reads the message, so say what to try instead."""


class BadArguments(ToolError):
    """The arguments do not fit the function. The message says what to send instead."""


class NotFound(ToolError, LookupError):
    """What a tool or a URI names does not exist. For a resource, the protocol has a code for it."""


class InputRequired(BaseException):
    """The handler needs answers from the client, and will run again once they are in.

    Like CancelledError it is no Exception, so a handler's `except Exception` lets it pass.
    """

    def __init__(self, questions: dict[str, dict[str, Any]], fingerprints: dict[str, str]) -> None:
        self.questions = questions
        self.fingerprints = fingerprints
