"""What a handler sees of its request: a way to report progress and to ask the user.

Asking never waits. It returns a recorded answer, or raises so that the question goes to the
client, and then the handler runs again from the top. So ask first and write last.
"""

import asyncio
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from quartet_mcp.wire.jsonrpc import Json, Send, notification, present

if TYPE_CHECKING:
    from quartet_mcp.server.questions import Questions

Form = TypeVar("Form", bound=msgspec.Struct)

_SECONDS_BETWEEN_REPORTS = 0.02


class Context(msgspec.Struct):
    capabilities: Json
    """What the client says that it can do."""
    meta: Json
    """The request's `_meta`."""
    caller: str
    """The subject of the caller's OAuth token, or "" where there is none."""
    _send: Send
    answers: dict[str, Json] = {}
    """Answers to questions that we asked, by the question's fingerprint."""
    volunteered: dict[str, Json] = {}
    """Answers by key, with no proof of what was asked. Only `request` accepts them."""
    _reported: float = float("-inf")
    _reported_at: float = float("-inf")

    def progress(self, done: float, total: float | None = None, message: str | None = None) -> None:
        """Report progress, if the client wants it. Reports that come too fast are dropped."""
        token = self.meta.get("progressToken")
        now = time.monotonic()
        is_due = done == total or now - self._reported_at >= _SECONDS_BETWEEN_REPORTS
        if type(token) in (int, str) and done > self._reported and is_due:
            self._reported, self._reported_at = done, now
            report = present(progressToken=token, progress=done, total=total, message=message)
            self.notify("notifications/progress", report)

    def notify(self, method: str, params: Json) -> None:
        """Send any notification that belongs to this request."""
        self._send(notification(method, params))

    def for_thread(self) -> "Context":
        """A copy that a thread can use, since only the event loop may send."""
        call_on_loop = asyncio.get_running_loop().call_soon_threadsafe
        return msgspec.structs.replace(self, _send=lambda sent: call_on_loop(self._send, sent))

    @property
    def extensions(self) -> Json:
        """The extensions that the client supports: the settings of each, by its name."""
        declared = self.capabilities.get("extensions")
        return declared if isinstance(declared, dict) else {}

    @property
    def can_ask(self) -> bool:
        """Whether `ask`, `choose` and `confirm` can reach the user."""
        return self._supports("elicitation", "form")

    @property
    def can_open_url(self) -> bool:
        return self._supports("elicitation", "url")

    def ask(self, message: str, form: type[Form]) -> Form | None:
        """Have the user fill in a flat form, never with secrets. None if they would not."""
        return self._questions().ask(message, form)

    def choose(self, message: str, options: Sequence[str]) -> str | None:
        """Have the user pick one option. None if they would not."""
        return self._questions().choose(message, options)

    def confirm(self, message: str, about: Any = None) -> bool:
        """True only for a clear yes. If `message` or `about` changes, the user is asked anew."""
        return self._questions().confirm(message, about)

    def open_url(self, message: str, url: str) -> bool:
        """Send the user to a page, for what a form may not hold. True if they agreed to go."""
        return self._questions().open_url(message, url)

    def request(self, questions: dict[str, Json]) -> dict[str, Json]:
        """Ask anything, several things at once: `{key: {"method": ..., "params": ...}}`.

        The client may volunteer these answers unasked, so never use this to get consent.
        """
        return self._questions().request(questions)

    def _questions(self) -> "Questions":
        from quartet_mcp.server.questions import Questions  # most servers never ask

        return Questions(self._supports, self.answers, self.volunteered)

    def _supports(self, family: str, mode: str | None) -> bool:
        declared = self.capabilities.get(family)
        if not isinstance(declared, dict):
            return False
        # A client that names no modes dates from when forms were the only one.
        return mode is None or mode in declared or (mode == "form" and "url" not in declared)
