"""Python types as JSON Schema that every host accepts.

Hosts and model APIs choke on `$ref`, on unions with null, on a property with no `type` and on
an array with no `items`. msgspec writes all four, so its schema gets one tidying pass.
"""

import msgspec

from quartet_mcp.wire.jsonrpc import Json

_JSON_TYPES = {str: "string", int: "integer", bool: "boolean"}


def portable_schema(shape: type[msgspec.Struct]) -> Json:
    schema = msgspec.json.schema(shape)
    return _tidy(schema, schema.pop("$defs"), path=(shape.__name__,))


def _tidy(node: Json, definitions: Json, path: tuple[str, ...]) -> Json:
    node = dict(node)
    if len(path) > 32:
        raise TypeError(f"{path[0]} holds itself, which no schema without $ref can say")
    if choices := _besides_null(node):
        if len(choices) > 1:
            raise TypeError(f"{'.'.join(path)} is a union; hosts need a single type")
        node.pop("anyOf")
        return _tidy(choices[0] | node, definitions, path)
    if reference := node.pop("$ref", None):
        target = dict(definitions[reference.rpartition("/")[2]])
        del target["title"]  # the Python class's name means nothing to a model
        return _tidy(target | node, definitions, path)

    if "default" in node and node["default"] is None:
        del node["default"]
    if "enum" in node:
        node["enum"] = [value for value in node["enum"] if value is not None]
        node["type"] = _JSON_TYPES[type(node["enum"][0])]
    if "type" not in node or (node["type"] == "array" and not node.get("items")):
        raise TypeError(f"{'.'.join(path)} needs a definite type, such as str or list[str]")

    for key in ("items", "additionalProperties"):
        if node.get(key):
            node[key] = _tidy(node[key], definitions, (*path, key))
    if fields := node.get("properties"):
        # A field that may be None is left out when it is, so it cannot be required.
        node["required"] = [name for name in node["required"] if not _besides_null(fields[name])]
        node["properties"] = {
            name: _tidy(field, definitions, (*path, name)) for name, field in fields.items()
        }
    if node.get("required") == []:
        del node["required"]
    return node


def _besides_null(node: Json) -> list[Json]:
    """The members of a union, other than null. Empty for anything but a union."""
    return [choice for choice in node.get("anyOf", ()) if choice != {"type": "null"}]
