"""What a handler sees of its request: a way to report progress and to ask the user.

Asking never waits. It returns a recorded answer, or raises so that the question goes to the
client, and then the handler runs again from the top. So ask first and write last.
"""

import time
from collections.abc import Sequence
from typing import Any, TypeVar

import msgspec

from quartet_mcp.server.arguments import Arguments, BadArguments
from quartet_mcp.server.signing import fingerprint
from quartet_mcp.wire.errors import INVALID_PARAMS, MISSING_CAPABILITY, InputRequired, ProtocolError
from quartet_mcp.wire.jsonrpc import Json, Send, notification, present, read_params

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
        fields = Arguments(form)
        filled = self._form(message, fields.schema)
        if filled is None:
            return None
        known = {name: filled[name] for name in fields.schema["properties"] if name in filled}
        try:
            return fields.parse(known)
        except BadArguments as error:
            raise ProtocolError(INVALID_PARAMS, f"The answer does not fit. {error}") from None

    def choose(self, message: str, options: Sequence[str]) -> str | None:
        """Have the user pick one option. None if they would not."""
        filled = self._form(message, _one_field("choice", type="string", enum=list(options)))
        if filled is None:
            return None
        if filled.get("choice") not in options:
            raise ProtocolError(INVALID_PARAMS, "The answer is not one of the choices")
        return str(filled["choice"])

    def confirm(self, message: str, about: Any = None) -> bool:
        """True only for a clear yes. If `message` or `about` changes, the user is asked anew."""
        filled = self._form(message, _one_field("confirm", type="boolean"), about)
        return filled is not None and filled.get("confirm") is True

    def open_url(self, message: str, url: str) -> bool:
        """Send the user to a page, for what a form may not hold. True if they agreed to go."""
        return self._elicit({"mode": "url", "message": message, "url": url}) is not None

    def request(self, questions: dict[str, Json]) -> dict[str, Json]:
        """Ask anything, several things at once: `{key: {"method": ..., "params": ...}}`.

        The client may volunteer these answers unasked, so never use this to get consent.
        """
        fingerprints = {key: fingerprint(question) for key, question in questions.items()}
        for key in self.volunteered.keys() & questions.keys():
            self.answers[fingerprints[key]] = self.volunteered[key]
        return self._answered(questions, fingerprints)

    def _form(self, message: str, schema: Json, about: Any = None) -> Json | None:
        return self._elicit({"message": message, "requestedSchema": schema}, about)

    def _elicit(self, params: Json, about: Any = None) -> Json | None:
        key = fingerprint(["elicit", params, about])  # it needs no other name
        question = {"method": "elicitation/create", "params": params}
        answer = self._answered({key: question}, fingerprints={key: key})[key]
        if answer.get("action") != "accept":
            return None
        return read_params(answer.get("content") or {}, Json)

    def _answered(self, questions: dict[str, Json], fingerprints: dict[str, str]) -> Json:
        open_questions = {
            key: question
            for key, question in questions.items()
            if fingerprints[key] not in self.answers
        }
        for question in open_questions.values():
            self._require_capability(question)
        if open_questions:
            raise InputRequired(open_questions, fingerprints)
        return {key: self.answers[fingerprints[key]] for key in questions}

    def _require_capability(self, question: Json) -> None:
        family = question["method"].partition("/")[0]
        mode = question["params"].get("mode", "form") if family == "elicitation" else None
        if not self._supports(family, mode):
            required: Json = {"requiredCapabilities": {family: {mode: {}} if mode else {}}}
            raise ProtocolError(MISSING_CAPABILITY, f"The client must support {family}", required)

    def _supports(self, family: str, mode: str | None) -> bool:
        declared = self.capabilities.get(family)
        if not isinstance(declared, dict):
            return False
        # A client that names no modes dates from when forms were the only one.
        return mode is None or mode in declared or (mode == "form" and "url" not in declared)


def _one_field(name: str, **schema: Any) -> Json:
    field = {"title": name.capitalize(), **schema}
    return {"type": "object", "properties": {name: field}, "required": [name]}
