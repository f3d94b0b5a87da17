"""MCP content as the two things that a terminal or a model can use: text and bytes."""

import base64
import json
from typing import NamedTuple

from quartet_mcp.wire.jsonrpc import Json


class Binary(NamedTuple):
    mime_type: str
    data: bytes

    def __str__(self) -> str:
        return f"[{self.mime_type}, {len(self.data):,} bytes]"


Part = str | Binary


def parts_of(result: Json) -> list[Part]:
    """What a tool call, a resource or a prompt gave."""
    try:
        items = [
            *(result.get("content") or ()),
            *(result.get("contents") or ()),
            *(message["content"] for message in result.get("messages") or ()),
        ]
        parts = [_part(item) for item in items]
    except (LookupError, TypeError, AttributeError, ValueError) as error:
        return [f"[The server's result does not follow the protocol: {error!r}]"]
    if "structuredContent" in result and not any(isinstance(part, str) for part in parts):
        parts.append(json.dumps(result["structuredContent"], ensure_ascii=False))
    return parts


def _part(item: Json) -> Part:
    if item.get("type") == "resource_link":
        return f"{item.get('name', 'Resource')}: {item['uri']}"
    body = item.get("resource", item)
    if "text" in body:
        return str(body["text"])
    if (encoded := body.get("data", body.get("blob"))) is not None:
        return Binary(body.get("mimeType", "application/octet-stream"), base64.b64decode(encoded))
    return f"[content of the unknown type {item.get('type')}]"
