"""Turning NAME=VALUE words into a tool's arguments."""

import json
from collections.abc import Sequence

from quartet_host.errors import HostError
from quartet_host.servers.schemas import forms_of, types_of
from quartet_mcp.wire.jsonrpc import Json


def parse_arguments(words: Sequence[str], schema: Json | None = None) -> Json:
    """NAME=VALUE words, or one JSON object. A value is text unless the schema says otherwise."""
    if len(words) == 1 and words[0].lstrip().startswith("{"):
        try:
            return dict(json.loads(words[0]))
        except (ValueError, RecursionError) as error:
            raise HostError(f"The arguments are not valid JSON: {error}.") from error
    schema = schema or {"properties": {}}
    arguments = {}
    for word in words:
        name, equals, text = word.partition("=")
        if not name or not equals:
            raise HostError(f"Write each argument as NAME=VALUE, not as {word!r}.")
        if name in arguments:
            raise HostError(f'{name} is given twice. For a list, write "{name}=[a,b]".')
        arguments[name] = _typed(text, schema["properties"].get(name), schema)
    return arguments


def _typed(text: str, field: object, root: Json) -> object:
    forms = forms_of(field, root)
    types = types_of(forms)
    if not forms or "string" in types:
        return text
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        value = text  # the server's own error will say what it wanted
    if "array" in types and not isinstance(value, list):
        item_field = next((form["items"] for form in forms if "items" in form), None)
        return [_typed(item, item_field, {}) for item in _items(text)]
    return value


def _items(text: str) -> list[str]:
    """A list without quotes, as a shell leaves ["a","b"], or else one item."""
    if text.startswith("[") and text.endswith("]"):
        return [item.strip() for item in text[1:-1].split(",")]
    return [text]
