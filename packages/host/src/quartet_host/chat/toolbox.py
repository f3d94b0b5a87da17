"""Servers' tools as the model APIs want them: one flat list, with plain names and schemas."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from quartet_host.chat.conversation import ToolSpec
from quartet_host.servers.connection import Tool

MAX_NAME_LENGTH = 64
# With one of these at the root of one schema, the APIs refuse the whole request.
_REFUSED_AT_ROOT = ("oneOf", "anyOf", "allOf", "not", "enum", "$schema")


def by_model_name(tools: Sequence[Tool]) -> dict[str, Tool]:
    """A tool keeps its own name unless another server has it too."""
    uses = Counter(tool.name for tool in tools)
    named: dict[str, Tool] = {}
    for tool in tools:
        wanted = tool.name if uses[tool.name] == 1 else f"{tool.server.name}__{tool.name}"
        name = plain = re.sub(r"[^A-Za-z0-9_-]", "_", wanted)[-MAX_NAME_LENGTH:] or "_"
        number = 1
        while name in named:
            number += 1
            name = f"{plain}_{number}"[-MAX_NAME_LENGTH:]
        named[name] = tool
    return named


def spec(name: str, tool: Tool) -> ToolSpec:
    schema = {key: value for key, value in tool.schema.items() if key not in _REFUSED_AT_ROOT}
    return ToolSpec(name, tool.definition.get("description") or tool.name, _with_items(schema))


def _with_items(schema: Any) -> Any:
    """OpenAI refuses an array that does not say what it holds."""
    if isinstance(schema, list):
        return [_with_items(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    defaults: dict[str, Any] = {"items": {}} if schema.get("type") == "array" else {}
    return defaults | {key: _with_items(value) for key, value in schema.items()}
