"""A tool's description and arguments, as `quartet call TOOL --help` shows them."""

import inspect
import textwrap

from quartet_host.servers.connection import Tool
from quartet_host.servers.schemas import forms_of, types_of
from quartet_host.terminal.screen import as_json, one_line, say
from quartet_mcp.wire.jsonrpc import Json

_WIDTH = 96
_MAX_DEPTH = 3  # a schema may refer to itself
_RULES = {
    "enum": "one of",
    "minimum": "at least",
    "maximum": "at most",
    "format": "format",
    "default": "default",
}


def show_tool_help(tool: Tool) -> None:
    fields: Json = tool.schema["properties"]
    required = tool.schema.get("required") or ()
    words = [f"{name}=..." if name in required else f"[{name}=...]" for name in fields]
    say(one_line(" ".join(["quartet call", tool.full_name, *words])), "bold")
    if description := tool.definition.get("description"):
        say("\n" + textwrap.indent(inspect.cleandoc(description), "  "))
    say()
    _show_fields(tool.schema, tool.schema, depth=1)


def _show_fields(holder: Json, root: Json, depth: int) -> None:
    """The properties of an object, and under each, those of the objects that it holds."""
    margin = "    " * depth
    for name, field in (holder.get("properties") or {}).items():
        forms = forms_of(field, root)
        facts = [_type_in_words(forms, root), *_rules(forms)]
        if name in (holder.get("required") or ()):
            facts.append("required")
        say(f"{margin[2:]}{one_line(name)} ({one_line('; '.join(facts))})", "cyan")
        descriptions = [form["description"] for form in forms if "description" in form]
        if descriptions:
            lines = textwrap.fill(one_line(descriptions[0]), _WIDTH - len(margin) - 2)
            say(textwrap.indent(lines, margin + "  "))
        if depth < _MAX_DEPTH:
            for form in forms + _items_of(forms, root):
                _show_fields(form, root, depth + 1)


def _items_of(forms: list[Json], root: Json) -> list[Json]:
    return [item for form in forms for item in forms_of(form.get("items"), root)]


def _type_in_words(forms: list[Json], root: Json) -> str:
    words = " or ".join(name for name in types_of(forms) if name != "null") or "any value"
    if item_types := types_of(_items_of(forms, root)):
        return words.replace("array", f"list of {' or '.join(item_types)}")
    return words


def _rules(forms: list[Json]) -> list[str]:
    return [
        f"{label} {as_json(form[keyword])}"
        for form in forms
        for keyword, label in _RULES.items()
        if form.get(keyword) not in (None, "", [])
    ]
