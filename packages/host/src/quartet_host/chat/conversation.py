"""A conversation, in a form that does not depend on the model's API."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from quartet_host.servers.parts import Binary, Part
from quartet_mcp.wire.jsonrpc import Json

MAX_RESULT_CHARACTERS = 100_000
MAX_IMAGE_BYTES = 3_750_000  # 5 MB as base64, the lowest of the APIs' limits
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
    # The APIs refuse a history with an unanswered call, so each starts with an answer.
    text: str = "Not run: the turn was stopped."
    images: list[Binary] = field(default_factory=list)
    failed: bool = True
    most_characters: int = MAX_RESULT_CHARACTERS

    @property
    def text_for_model(self) -> str:
        return shortened(self.text, self.most_characters)

    def record(self, parts: list[Part], *, failed: bool) -> None:
        self.failed = failed
        binaries = [part for part in parts if isinstance(part, Binary)]
        self.images = [] if failed else list(filter(_is_viewable, binaries))
        text = "\n".join(map(str, parts))
        self.text = text if text.strip() else "(no output)"

    def without_images(self) -> Self:
        if not self.images:
            return self
        return replace(self, images=[], text=f"{self.text}\n[The host left the image out.]")


@dataclass(frozen=True)
class Reply:
    text: str
    calls: list[Call]
    # The reply in its API's own form. It goes back unchanged, because it may hold signed thoughts.
    as_received: list[Any]
    cut_short: str = ""  # the reason, if the model did not get to finish
    tokens_read: int | None = None  # of the request, if the service says so


@dataclass
class Exchange:
    """One question, and the model's replies to it. All but the last of them call tools."""

    question: str
    replies: list[Reply] = field(default_factory=list)

    @property
    def calls(self) -> list[Call]:
        return [call for reply in self.replies for call in reply.calls]


@dataclass
class Conversation:
    system: str
    tools: list[ToolSpec]
    exchanges: list[Exchange] = field(default_factory=list)

    @property
    def calls(self) -> list[Call]:
        return [call for exchange in self.exchanges for call in exchange.calls]

    def without_images(self) -> Self:
        def text_only(reply: Reply) -> Reply:
            return replace(reply, calls=[call.without_images() for call in reply.calls])

        exchanges = [Exchange(e.question, list(map(text_only, e.replies))) for e in self.exchanges]
        return replace(self, exchanges=exchanges)


def shortened(text: str, most_characters: int) -> str:
    """The end is kept too, because tools put their warnings there."""
    if len(text) <= most_characters:
        return text
    end = most_characters // 5
    notice = f"[Cut by the host: {len(text) - most_characters:,} characters are missing here.]"
    return f"{text[: most_characters - end]}\n{notice}\n{text[len(text) - end :]}"


def _is_viewable(part: Binary) -> bool:
    return part.mime_type in _IMAGE_TYPES and 0 < len(part.data) <= MAX_IMAGE_BYTES
