"""The rules for `x-mcp-header`, with which a tool's schema marks an argument to go in a header."""

import re
from collections.abc import Iterator

from quartet_mcp.wire.jsonrpc import Json

_MARK = "x-mcp-header"
_HEADER_NAME = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
_ALLOWED_TYPES = ("string", "integer", "boolean")
_KEYWORDS_THAT_HOLD_DATA = ("const", "default", "enum", "examples")


def invalid_mark(input_schema: Json) -> str:
    """What is wrong with the first mark that breaks a rule. Empty if none does."""
    seen = set()
    for field, is_plain_property in _marked_fields(input_schema, through_properties=True):
        name = field[_MARK]
        if not isinstance(name, str) or not _HEADER_NAME.fullmatch(name):
            return f"its {_MARK} {name!r} is not a header's name"
        if name.lower() in seen:
            return f"it uses the {_MARK} {name!r} twice"
        if not is_plain_property or not _has_allowed_type(field):
            return f"its {_MARK} {name!r} is not on a string, integer or boolean property"
        seen.add(name.lower())
    return ""


def _marked_fields(schema: object, *, through_properties: bool) -> Iterator[tuple[Json, bool]]:
    """Each marked part of a schema, and whether the way to it led through `properties` alone."""
    if isinstance(schema, list):
        for item in schema:
            yield from _marked_fields(item, through_properties=False)
    if not isinstance(schema, dict):
        return
    if _MARK in schema:
        yield schema, through_properties
    for keyword, value in schema.items():
        if keyword == "properties" and isinstance(value, dict):
            for field in value.values():
                yield from _marked_fields(field, through_properties=through_properties)
        elif keyword not in _KEYWORDS_THAT_HOLD_DATA:
            yield from _marked_fields(value, through_properties=False)


def _has_allowed_type(field: Json) -> bool:
    declared = field.get("type")
    types = declared if isinstance(declared, list) else [declared]
    besides_null = [name for name in types if name != "null"]
    return bool(besides_null) and all(name in _ALLOWED_TYPES for name in besides_null)
