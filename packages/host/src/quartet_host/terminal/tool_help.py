"""A tool's description and arguments, as `quartet call TOOL --help` shows them."""

import inspect
import textwrap

from quartet_host.servers.connection import Tool
from quartet_host.servers.schemas import forms_of, types_of
from quartet_host.terminal.screen import as_json, one_line, say
from quartet_mcp.wire.jsonrpc import Json

_WIDTH = 96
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
    for name, field in fields.items():
        forms = forms_of(field, tool.schema)
        facts = [_type_in_words(forms, tool.schema), *_rules(forms)]
        if name in required:
            facts.append("required")
        say(f"  {one_line(name)} ({one_line('; '.join(facts))})", "cyan")
        if description := next(
            (form["description"] for form in forms if "description" in form), ""
        ):
            say(textwrap.indent(textwrap.fill(one_line(description), _WIDTH - 6), " " * 6))


def _type_in_words(forms: list[Json], root: Json) -> str:
    words = " or ".join(name for name in types_of(forms) if name != "null") or "any value"
    items = [item for form in forms for item in forms_of(form.get("items"), root)]
    if item_types := types_of(items):
        return words.replace("array", f"list of {' or '.join(item_types)}")
    return words


def _rules(forms: list[Json]) -> list[str]:
    return [
        f"{label} {as_json(form[keyword])}"
        for form in forms
        for keyword, label in _RULES.items()
        if form.get(keyword) not in (None, "", [])
    ]
