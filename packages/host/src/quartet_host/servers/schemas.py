"""Reading the type of an argument from a tool's JSON Schema, however the server spells it."""

from quartet_mcp.wire.jsonrpc import Json

_MAX_DEPTH = 4  # a schema may refer to itself


def forms_of(field: object, root: Json, depth: int = 0) -> list[Json]:
    """The field, each alternative that it allows, and what it refers to in the `root` schema."""
    if not isinstance(field, dict) or depth > _MAX_DEPTH:
        return []
    nested = [_referred_to(field, root)]
    for keyword in ("anyOf", "oneOf", "allOf"):
        if isinstance(field.get(keyword), list):
            nested += field[keyword]
    return [field, *(form for each in nested for form in forms_of(each, root, depth + 1))]


def types_of(forms: list[Json]) -> list[str]:
    names: list[str] = []
    for form in forms:
        declared = form.get("type", [])
        names += map(str, declared if isinstance(declared, list) else [declared])
    return list(dict.fromkeys(names))


def _referred_to(field: Json, root: Json) -> object:
    """The target of a reference such as "#/$defs/Colour". Remote ones are never fetched."""
    reference = str(field.get("$ref"))
    if not reference.startswith("#/"):
        return None
    target: object = root
    for key in reference.split("/")[1:]:
        target = target.get(key) if isinstance(target, dict) else None
    return target
