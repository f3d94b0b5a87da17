"""Rewriting what we send so that a client of an older revision understands it."""

from quartet_mcp.wire.content import Audio, Content, ResourceLink, Text
from quartet_mcp.wire.jsonrpc import Json, present

_LISTS = ("tools", "prompts", "resources", "resourceTemplates")


def result(current: Json, version: str) -> Json:
    if version >= "2025-06-18":
        return current
    older = _without(current, "structuredContent")
    for name in _LISTS:
        if name in older:
            older[name] = [_definition(entry, version) for entry in older[name]]
    if "content" in older:
        older["content"] = [_content(item, version) for item in older["content"]]
    if "messages" in older:
        older["messages"] = [
            message | {"content": _content(message["content"], version)}
            for message in older["messages"]
        ]
    return older


def server_capabilities(current: Json, version: str) -> Json:
    return _without(current, "completions") if version < "2025-03-26" else current


def client_capabilities(declared: Json, version: str) -> Json:
    """Only what the revision has, whatever the client claims."""
    if version < "2025-06-18":
        return _without(declared, "elicitation")
    if version < "2025-11-25" and "elicitation" in declared:
        return declared | {"elicitation": {}}
    return declared


def notification(current: Json, version: str) -> Json:
    if version < "2025-03-26" and current["method"] == "notifications/progress":
        return current | {"params": _without(current["params"], "message")}
    return current


def question(params: Json, version: str, key: str) -> Json:
    if params.get("mode") == "url":
        return params | {"elicitationId": key}
    if version >= "2025-11-25" or "requestedSchema" not in params:
        return params
    form = params["requestedSchema"]
    fields = {name: _form_field(field) for name, field in form["properties"].items()}
    return _without(params, "mode") | {"requestedSchema": form | {"properties": fields}}


def _form_field(field: Json) -> Json:
    if field["type"] == "array":  # no multiple choice yet, so the user picks one
        field = _without(field, "items", "minItems", "maxItems") | field["items"]
    return field if field["type"] == "boolean" else _without(field, "default")


def _definition(entry: Json, version: str) -> Json:
    older = _without(entry, "title", "outputSchema", "annotations", "_meta")
    if "annotations" in entry and version >= "2025-03-26":
        older["annotations"] = entry["annotations"] | present(title=entry.get("title"))
    return older


def _content(item: Content, version: str) -> Content:
    if isinstance(item, ResourceLink):
        return Text(f"{item.name}: {item.uri}")
    if isinstance(item, Audio) and version < "2025-03-26":
        return Text(f"[Audio ({item.mime_type}), which this client's protocol cannot carry]")
    return item


def _without(fields: Json, *names: str) -> Json:
    return {name: value for name, value in fields.items() if name not in names}
