"""Asking the client: building a question, and finding its answer among those recorded.

An answer is filed under its question's fingerprint. So if a rerun handler asks something else,
an earlier yes does not count for it.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import msgspec

from quartet_mcp.server.arguments import Arguments
from quartet_mcp.server.signing import fingerprint
from quartet_mcp.wire.errors import (
    INVALID_PARAMS,
    MISSING_CAPABILITY,
    BadArguments,
    InputRequired,
    ProtocolError,
)
from quartet_mcp.wire.jsonrpc import Json, read_params

Form = TypeVar("Form", bound=msgspec.Struct)


class Questions(msgspec.Struct):
    """The work behind the methods of the same names on `Context`."""

    supports: Callable[[str, str | None], bool]
    answers: dict[str, Json]
    volunteered: dict[str, Json]

    def ask(self, message: str, form: type[Form]) -> Form | None:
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
        filled = self._form(message, _one_field("choice", type="string", enum=list(options)))
        if filled is None:
            return None
        if filled.get("choice") not in options:
            raise ProtocolError(INVALID_PARAMS, "The answer is not one of the choices")
        return str(filled["choice"])

    def confirm(self, message: str, about: Any) -> bool:
        filled = self._form(message, _one_field("confirm", type="boolean"), about)
        return filled is not None and filled.get("confirm") is True

    def open_url(self, message: str, url: str) -> bool:
        return self._elicit({"mode": "url", "message": message, "url": url}) is not None

    def request(self, questions: dict[str, Json]) -> dict[str, Json]:
        fingerprints = {key: fingerprint(question) for key, question in questions.items()}
        for key in self.volunteered.keys() & questions.keys():
            self.answers[fingerprints[key]] = self.volunteered[key]
        return self._answered(questions, fingerprints)

    def _form(self, message: str, schema: Json, about: Any = None) -> Json | None:
        return self._elicit({"message": message, "requestedSchema": schema}, about)

    def _elicit(self, params: Json, about: Any = None) -> Json | None:
        key = fingerprint(["elicit", params, about])  # the question needs no other name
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
        if not self.supports(family, mode):
            required: Json = {"requiredCapabilities": {family: {mode: {}} if mode else {}}}
            raise ProtocolError(MISSING_CAPABILITY, f"The client must support {family}", required)


def _one_field(name: str, **schema: Any) -> Json:
    field = {"title": name.capitalize(), **schema}
    return {"type": "object", "properties": {name: field}, "required": [name]}
