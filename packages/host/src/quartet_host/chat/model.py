"""What the agent loop needs from a model, whichever API is behind it."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Protocol

from quartet_host.errors import HostError
from quartet_host.servers.parts import Binary, Part
from quartet_mcp.wire.jsonrpc import Json

MAX_RESULT_CHARACTERS = 100_000
MAX_IMAGE_BYTES = 3_750_000  # 5 MB as base64, the lower of the two APIs' limits
_IMAGE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")


@dataclass(frozen=True)
class ToolSpec:
    name: str
    description: str
    schema: Json


@dataclass
class Call:
    """One tool call that a model asked for, and then what came of it."""

    id: str
    name: str
    arguments: Json | str  # text, if the model wrote something that is not a JSON object
    # Both APIs refuse a history with an unanswered call, so each starts with an answer.
    text: str = "Not run: the turn was stopped."
    images: list[Binary] = field(default_factory=list)
    failed: bool = True

    def settle(self, parts: list[Part], *, failed: bool) -> None:
        """Record the outcome, as much of it as an API will take."""
        self.failed = failed
        self.images = [p for p in parts if isinstance(p, Binary) and _viewable(p) and not failed]
        text = "\n".join(map(str, parts))
        if len(text) > MAX_RESULT_CHARACTERS:
            text = f"{text[:MAX_RESULT_CHARACTERS]}\n[Cut by the host: {len(text):,} characters]"
        self.text = text if text.strip() else "(no output)"


def _viewable(part: Binary) -> bool:
    return part.mime_type in _IMAGE_TYPES and 0 < len(part.data) <= MAX_IMAGE_BYTES


@dataclass(frozen=True)
class Reply:
    text: str
    calls: list[Call]
    cut_short: str = ""  # the API's reason, if the model did not get to finish


@dataclass(frozen=True)
class Endpoint:
    model: str
    key: str = field(repr=False)
    base_url: str | None = None

    def failure(self, error: BaseException) -> HostError:
        """An SDK's error in one line. Some services echo the key that they refuse."""
        text = f"{error} {error.__cause__ or ''}".strip()
        if self.key:
            text = text.replace(self.key, "[hidden]")
        elif getattr(error, "status_code", None) in (401, 403):
            text += " Put this service's key in QUARTET_CHAT_API_KEY."
        return HostError(f"The request to {self.model} failed: {text}")


@contextlib.contextmanager
def reading_reply(advice: str) -> Iterator[None]:
    """The SDKs do not check what a service sends, so any field may be missing or odd."""
    try:
        yield
    except (AttributeError, LookupError, TypeError) as error:
        raise HostError(f"{advice} ({error!r})") from error


class Model(Protocol):
    """A conversation, kept in its API's own form."""

    messages: list[Any]

    def add_question(self, text: str) -> None: ...

    def add_results(self, calls: list[Call]) -> None: ...

    async def reply(self, system: str, tools: list[ToolSpec]) -> Reply:
        """Send the conversation, and add the model's reply to it."""

    async def close(self) -> None: ...
