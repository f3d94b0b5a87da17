"""Rewriting what we send so that a client of an older revision understands it."""

from quartet_mcp.wire.content import Audio, Content, ResourceLink, Text
from quartet_mcp.wire.jsonrpc import Json, present

_LISTS = ("tools", "prompts", "resources", "resourceTemplates")


def result(current: Json, version: str) -> Json:
    if version >= "2025-06-18":
        return current
    older = without(current, "structuredContent")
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
    return without(current, "completions") if version < "2025-03-26" else current


def client_capabilities(declared: Json, version: str) -> Json:
    """Only what the revision has, whatever the client claims."""
    if version < "2025-06-18":
        return without(declared, "elicitation")
    if version < "2025-11-25" and "elicitation" in declared:
        return declared | {"elicitation": {}}
    return declared


def notification(current: Json, version: str) -> Json:
    if version < "2025-03-26" and current["method"] == "notifications/progress":
        return current | {"params": without(current["params"], "message")}
    return current


def _definition(entry: Json, version: str) -> Json:
    older = without(entry, "title", "outputSchema", "annotations", "_meta")
    if "annotations" in entry and version >= "2025-03-26":
        older["annotations"] = entry["annotations"] | present(title=entry.get("title"))
    return older


def _content(item: Content, version: str) -> Content:
    if isinstance(item, ResourceLink):
        return Text(f"{item.name}: {item.uri}")
    if isinstance(item, Audio) and version < "2025-03-26":
        return Text(f"[Audio ({item.mime_type}), which this client's protocol cannot carry]")
    return item


def without(fields: Json, *names: str) -> Json:
    return {name: value for name, value in fields.items() if name not in names}
