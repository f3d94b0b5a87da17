"""Turning NAME=VALUE words into a tool's arguments."""

import json
from collections.abc import Sequence

from quartet_host.errors import HostError
from quartet_mcp.wire.jsonrpc import Json


def parse_arguments(words: Sequence[str], properties: Json | None = None) -> Json:
    """NAME=VALUE words, or one JSON object. A value is text unless its schema says otherwise."""
    if len(words) == 1 and words[0].lstrip().startswith("{"):
        try:
            return dict(json.loads(words[0]))
        except (ValueError, RecursionError) as error:
            raise HostError(f"The arguments are not valid JSON: {error}.") from error
    arguments = {}
    for word in words:
        name, equals, text = word.partition("=")
        if not name or not equals:
            raise HostError(f"Write each argument as NAME=VALUE, not as {word!r}.")
        if name in arguments:
            raise HostError(f'{name} is given twice. For a list, write {name}=\'["a", "b"]\'.')
        arguments[name] = _typed(text, (properties or {}).get(name))
    return arguments


def _typed(text: str, schema: object) -> object:
    if not isinstance(schema, dict):
        return text
    variants = [schema, *schema.get("anyOf", ()), *schema.get("oneOf", ())]
    kinds = [variant.get("type", []) for variant in variants if isinstance(variant, dict)]
    if any("string" in kind for kind in kinds):  # a kind is one type's name, or a list of them
        return text
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        value = text  # the server's own error will say what it wanted
    if any("array" in kind for kind in kinds) and not isinstance(value, list):
        items = next((v["items"] for v in variants if isinstance(v, dict) and "items" in v), None)
        if text.startswith("[") and text.endswith("]"):  # the shell ate the quotes of ["a","b"]
            return [_typed(item.strip(), items) for item in text[1:-1].split(",")]
        return [_typed(text, items)]
    return value
