"""What the agent loop needs from a model's API, and what the APIs have in common."""

import base64
import contextlib
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Protocol

from quartet_host.chat.conversation import Call, Conversation, Reply
from quartet_host.errors import HostError
from quartet_host.servers.parts import Binary
from quartet_mcp.wire.jsonrpc import Json

OnText = Callable[[str], None]
"""Gets each piece of a reply as it arrives. A piece that holds no text is an empty string."""

CONNECT_SECONDS = 10
STREAM_ENDED = "the service stopped sending"
# llama.cpp answers 500 to an image that its model cannot read. Some gateways answer 404, or 200.
_STATUSES_THAT_BLAME_THE_REQUEST = (200, 400, 404, 413, 415, 422, 500)


class Model(Protocol):
    async def reply(self, conversation: Conversation, on_text: OnText) -> Reply: ...

    async def close(self) -> None: ...


class Refused(HostError):
    """The service may have failed because of what the request holds."""


@dataclass(frozen=True)
class Endpoint:
    model: str
    key: str = field(repr=False)
    base_url: str | None = None

    @property
    def key_to_send(self) -> str:
        """With no key at all, an SDK would look for the user's own and send that."""
        return self.key or "none"

    def failure(self, cause: object, status: int | None) -> HostError:
        text = str(cause)
        if self.key:  # some services echo the key that they refuse
            text = text.replace(self.key, "[hidden]")
        elif status in (401, 403):
            text += " Put this service's key in QUARTET_CHAT_API_KEY."
        kind = Refused if status in _STATUSES_THAT_BLAME_THE_REQUEST else HostError
        return kind(f"The request to {self.model} failed: {text}")

    @contextlib.contextmanager
    def reporting(self, sdk_errors: tuple[type[Exception], ...], api: str) -> Iterator[None]:
        """Turn what can go wrong with a request into one line for the user."""
        try:
            yield
        except sdk_errors as error:
            is_event_in_stream = getattr(error, "body", None) is not None
            status = getattr(error, "status_code", 200 if is_event_in_stream else None)
            cause = f"{error} {error.__cause__ or ''}".strip() or type(error).__name__
            raise self.failure(cause, status) from error
        except (AttributeError, LookupError, RuntimeError, TypeError, ValueError) as error:
            # The SDKs do not check what a service sends, so any field may be missing or odd.
            raise self.not_understood(api, repr(error)) from error

    def not_understood(self, api: str, cause: str) -> HostError:
        advice = f"That was no reply of the {api} API. Check --base-url and --api."
        return self.failure(f"{advice} ({cause})", status=None)


def parsed_arguments(written: str) -> Json | str:
    """A call's arguments, or the text itself if it is not one JSON object."""
    try:
        arguments = json.loads(written or "{}")
    except (ValueError, RecursionError):
        return written
    return arguments if isinstance(arguments, dict) else written


def labelled_text(call: Call) -> str:
    """For the APIs that have no field to mark a failed call."""
    return f"Error: {call.text_for_model}" if call.failed else call.text_for_model


def data_url(image: Binary) -> str:
    return f"data:{image.mime_type};base64,{base64.b64encode(image.data).decode()}"
