"""Rewrite the reference tables in each README from the servers themselves.

Run `uv run scripts/write_reference.py` after changing a tool or a setting. A test fails until then.
"""

import importlib
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from quartet_mcp.server.registry import Offer
from quartet_mcp.settings import Option, Serving, options
from quartet_mcp.wire.jsonrpc import Json

PACKAGES = Path(__file__).parent.parent / "packages"
SERVERS = ("weather", "orders", "web-tools", "notes")
BLOCK = re.compile(r"(?<=<!-- reference:start -->\n).*?(?=<!-- reference:end -->)", re.DOTALL)


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(
        "| " + " | ".join(" ".join(cell.split()).replace("|", r"\|") for cell in line) + " |"
        for line in lines
    )


def values(field: Json) -> str:
    if "enum" in field:
        return ", ".join(f"`{choice}`" for choice in field["enum"])
    if field["type"] == "array":
        return f"list of {values(field['items'])}"
    kind = field.get("format", field["type"])
    if "minimum" in field and "maximum" in field:
        return f"{kind}, {field['minimum']} to {field['maximum']}"
    return kind


def offer_section(kind: str, offer: Offer) -> Iterator[str]:
    definition, schema = offer.definition, offer.handler.input_schema
    name = definition.get("uri") or definition.get("uriTemplate") or definition["name"]
    yield f"### {kind} `{name}`"
    is_read_only = definition.get("annotations", {}).get("readOnlyHint")
    yield definition["description"] + (" Read-only." if is_read_only else "")
    rows = []
    for argument, field in schema["properties"].items():
        default = f"`{json.dumps(field['default'])}`" if "default" in field else ""
        default = "required" if argument in schema.get("required", ()) else default
        rows.append([f"`{argument}`", values(field), default, field.get("description", "")])
    if rows and kind != "Resource":
        yield table(["Argument", "Values", "Default", "Meaning"], rows)


def settings_table(settings: list[Option]) -> str:
    def row(option: Option) -> list[str]:
        flag = " ".join(filter(None, [option.flag, option.metavar]))
        meaning = option.help + (" Repeatable." if option.repeats else "")
        meaning += f" Default: `{option.default}`." if option.default else ""
        return [f"`{flag}`" if flag else "", f"`{option.variable}`", meaning]

    return table(["Flag", "Variable", "Meaning"], map(row, settings))


def server_reference(name: str) -> Iterator[str]:
    module = importlib.import_module(f"quartet_{name.replace('-', '_')}.server")
    server = module.create_server(module.Settings())
    kinds = {"Tool": server.tools, "Resource": server.resources, "Prompt": server.prompts}
    for kind, offers in kinds.items():
        for offer in offers.values():
            yield from offer_section(kind, offer)
    yield "### Settings"
    yield settings_table(options(module.Settings, server.name))
    yield "It also takes [the settings of every server](../shared/README.md#settings)."


def current_readmes() -> Iterator[tuple[Path, str]]:
    """Each README's path, and what it should hold."""
    blocks = {name: "\n\n".join(server_reference(name)) for name in SERVERS}
    blocks["shared"] = settings_table(options(Serving, "NAME"))
    for name, block in blocks.items():
        path = PACKAGES / name / "README.md"
        before, after = BLOCK.split(path.read_text(encoding="utf-8"))
        yield path, f"{before}\n{block}\n\n{after}"


if __name__ == "__main__":
    for readme, text in current_readmes():
        readme.write_text(text, encoding="utf-8", newline="\n")
