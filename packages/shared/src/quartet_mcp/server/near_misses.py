"""Arguments that are not exact: understanding those with one meaning, and explaining the rest.

Claude sends numbers and arrays as strings, Cursor sends "" for what is unset, and models send
null for what is optional. Gemini CLI and n8n add arguments of their own.
"""

from typing import Any, TypeVar

import msgspec

from quartet_mcp.wire.errors import BadArguments
from quartet_mcp.wire.jsonrpc import Json

T = TypeVar("T", bound=msgspec.Struct)

_ADDED_BY_GEMINI = {"wait_for_previous"}
_ADDED_BY_N8N = {"toolCallId", "sessionId", "chatInput"}
_ALSO_ADDED_BY_N8N = {"action", "tool"}  # ordinary words, which alone are a model's mistake


def parse(sent: Json, shape: type[T], schema: Json) -> T:
    fields = schema["properties"]
    from_host = _added_by_host(sent)
    if unknown := [name for name in sent if name not in fields and name not in from_host]:
        names = ", ".join(fields) or "none"
        raise BadArguments(f"Unknown argument {unknown[0][:80]!r}. The arguments are: {names}.")
    meant = _object_as_meant({name: sent[name] for name in sent if name in fields}, fields)
    if missing := [name for name in schema.get("required", ()) if name not in meant]:
        raise BadArguments(f"Missing required argument: {', '.join(missing)}.")
    try:
        return msgspec.convert(meant, shape)
    except msgspec.ValidationError as error:
        raise BadArguments(_explain(str(error), fields)) from None


def _added_by_host(sent: Json) -> set[str]:
    is_n8n = bool(sent.keys() & _ADDED_BY_N8N)
    return _ADDED_BY_GEMINI | (_ADDED_BY_N8N | _ALSO_ADDED_BY_N8N if is_n8n else set())


def _as_meant(value: Any, schema: Json) -> Any:
    kind = schema["type"]
    if isinstance(value, str) and kind != "string":
        value = _from_text(value, kind)
    if isinstance(value, float) and value.is_integer():
        value = int(value)

    if kind == "string":
        return _text_as_meant(value, schema.get("enum", ()))
    if kind == "array":
        items = value if isinstance(value, list) else [value]
        return [_as_meant(item, schema["items"]) for item in items]
    if isinstance(value, dict) and "properties" in schema:
        return _object_as_meant(value, schema["properties"])
    if isinstance(value, dict) and (values := schema.get("additionalProperties")):
        return {key: _as_meant(item, values) for key, item in value.items()}
    return value


def _text_as_meant(value: Any, choices: list[str]) -> Any:
    if type(value) in (int, float):
        return str(value)
    if isinstance(value, str):
        for choice in choices:
            if choice.casefold() == value.strip().casefold():
                return choice
    return value


def _object_as_meant(sent: Json, fields: Json) -> Json:
    meant = {}
    for name, value in sent.items():
        if not _is_unset(value, fields.get(name, {})):
            meant[name] = _as_meant(value, fields[name]) if name in fields else value
    return meant


def _from_text(text: str, kind: str) -> Any:
    if kind == "array" and not text.lstrip().startswith("["):
        return text  # one item, not a list in a string
    try:
        return msgspec.json.decode(text.lower() if kind == "boolean" else text)
    except (ValueError, RecursionError):
        return text


def _is_unset(value: Any, schema: Json) -> bool:
    is_free_text = schema.get("type") == "string" and not {"enum", "format"} & schema.keys()
    return value is None or (value in ("", "null") and not is_free_text)


def _explain(problem: str, fields: Json) -> str:
    """Turn msgspec's "Expected `int` >= 1 - at `$.days`" into a sentence about `days`."""
    cause, _, location = problem.rpartition(" - at `$.")
    if not cause:
        return f"Invalid arguments: {problem[:200]}."
    name = location.rstrip("`")
    field = fields.get(name.partition("[")[0], {})
    choices = field.get("items", field).get("enum")
    hint = f" Use one of: {', '.join(map(str, choices))}." if choices else ""
    return f"Invalid argument {name[:80]}: {cause[:200].replace(' | null', '')}.{hint}"
