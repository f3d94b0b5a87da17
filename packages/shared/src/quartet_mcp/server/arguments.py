"""Checking what a client sent against a Struct, forgiving the ways real hosts bend values.

Claude sends numbers and arrays as strings, Cursor sends "" for what is unset, and models send
null for what is optional. Each has one possible meaning, so each is understood.
"""

from typing import Any, Generic, TypeVar

import msgspec

from quartet_mcp.server.schema import portable_schema
from quartet_mcp.wire.jsonrpc import Json

T = TypeVar("T", bound=msgspec.Struct)


class BadArguments(Exception):
    """The message says what is wrong in words that a model can act on."""


class Arguments(Generic[T]):
    def __init__(self, shape: type[T]) -> None:
        self._shape = shape
        self.schema = portable_schema(shape)

    def parse(self, sent: Json) -> T:
        try:
            return msgspec.convert(sent, self._shape)
        except msgspec.ValidationError:
            pass  # most calls are exact, so only the others pay for a second look
        fields = self.schema["properties"]
        if unknown := [name for name in sent if name not in fields]:
            names = ", ".join(fields) or "none"
            raise BadArguments(f"Unknown argument {unknown[0][:80]!r}. The arguments are: {names}.")
        meant = _as_meant(sent, self.schema)
        if missing := [name for name in self.schema.get("required", ()) if name not in meant]:
            raise BadArguments(f"Missing required argument: {', '.join(missing)}.")
        try:
            return msgspec.convert(meant, self._shape)
        except msgspec.ValidationError as error:
            raise BadArguments(_explain(str(error), fields)) from None


def _as_meant(value: Any, schema: Json) -> Any:
    kind = schema["type"]
    if isinstance(value, str) and kind != "string":
        value = _from_text(value, kind)
    if isinstance(value, float) and value.is_integer():
        value = int(value)

    if kind == "string" and type(value) in (int, float):
        return str(value)
    if kind == "string" and isinstance(value, str):
        spelling = value.strip().casefold()
        return next((name for name in schema.get("enum", ()) if name.casefold() == spelling), value)
    if kind == "array":
        items = value if isinstance(value, list) else [value]
        return [_as_meant(item, schema["items"]) for item in items]
    if isinstance(value, dict) and (fields := schema.get("properties")):
        return {
            name: _as_meant(item, fields[name]) if name in fields else item
            for name, item in value.items()
            if not _is_unset(item, fields.get(name, {}))
        }
    return value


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
