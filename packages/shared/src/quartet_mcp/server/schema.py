"""Python types as JSON Schema that every host accepts.

Hosts and model APIs refuse `$ref`, unions, a property with no `type` and an array with no `items`.
msgspec writes all four, so its schema gets one tidying pass. An output schema is read by programs
and not by a model API, so it may keep unions and untyped values.
"""

from typing import Any

import msgspec

from quartet_mcp.wire.jsonrpc import Json

_JSON_TYPES = {str: "string", int: "integer", bool: "boolean"}
_NULL = {"type": "null"}
_MAX_DEPTH = 32


def input_schema(shape: type[msgspec.Struct]) -> Json:
    schema = msgspec.json.schema(shape)
    return _Tidier(schema.pop("$defs"), is_input=True).tidy(schema, (shape.__name__,))


def output_schema(shape: Any, place: str) -> Json:
    schema = msgspec.json.schema(shape)
    return _Tidier(schema.pop("$defs"), is_input=False).tidy(schema, (place,))


class _Tidier(msgspec.Struct):
    definitions: Json
    is_input: bool

    def tidy(self, node: Json, path: tuple[str, ...]) -> Json:
        if len(path) > _MAX_DEPTH:
            raise TypeError(f"{'.'.join(path[:2])} holds itself. Use a flat list with ids instead.")
        node = self._single_type(node)
        if self.is_input:
            _require_definite(node, ".".join(path))
        if node.get("items"):
            node["items"] = self._item(node["items"], (*path, "items"))
        if node.get("additionalProperties"):
            values = node["additionalProperties"]
            node["additionalProperties"] = self._item(values, (*path, "values"))
        for key in node.keys() & {"anyOf", "prefixItems"}:
            node[key] = [self._item(each, (*path, key)) for each in node[key]]
        if "properties" in node:
            self._tidy_fields(node, path)
        return node

    def _single_type(self, node: Json) -> Json:
        """A copy of the node, with no `$ref` and no mention of null."""
        node = {key: value for key, value in node.items() if value is not None}
        node.pop("discriminator", None)  # it holds references
        choices = [choice for choice in node.get("anyOf", ()) if choice != _NULL]
        if len(choices) == 1:
            del node["anyOf"]
            return self._single_type(choices[0] | node)
        if reference := node.pop("$ref", None):
            target = dict(self.definitions[reference.rpartition("/")[2]])
            del target["title"]  # the Python class's name means nothing to a model
            return self._single_type(target | node)
        if values := [value for value in node.get("enum", ()) if value is not None]:
            node["enum"] = values
            if len(set(map(type, values))) == 1:
                node["type"] = _JSON_TYPES[type(values[0])]
        return node

    def _item(self, node: Json, path: tuple[str, ...]) -> Json:
        """A result leaves its null fields out, but a null in a list or a dict stays."""
        tidied = self.tidy(node, path)
        return {"anyOf": [tidied, _NULL]} if _allows_null(node) and not self.is_input else tidied

    def _tidy_fields(self, node: Json, path: tuple[str, ...]) -> None:
        fields = node["properties"]
        node["properties"] = {name: self.tidy(fields[name], (*path, name)) for name in fields}
        # A field that may be None is left out when it is. So it cannot be required, and in a
        # result its absence does not mean its default.
        nullable = {name for name in fields if _allows_null(fields[name])}
        for name in () if self.is_input else nullable:
            node["properties"][name].pop("default", None)
        node["required"] = [name for name in node.get("required", ()) if name not in nullable]
        if not node["required"]:
            del node["required"]


def _allows_null(node: Json) -> bool:
    is_anything = not node.keys() & {"type", "anyOf", "enum", "$ref"}
    return is_anything or _NULL in (node, *node.get("anyOf", ())) or None in node.get("enum", ())


def _require_definite(node: Json, place: str) -> None:
    if "anyOf" in node:
        raise TypeError(f"{place} is a union. Hosts need one type, such as str or `int | None`.")
    if "type" not in node or (node["type"] == "array" and not node.get("items")):
        raise TypeError(f"{place} needs a definite type, such as str or list[str].")
