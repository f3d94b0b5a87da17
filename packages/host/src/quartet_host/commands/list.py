"""Start the servers and show their tools, resources and prompts.

quartet list
quartet list --config claude-desktop
"""

import argparse
import shutil
import textwrap
from collections.abc import Iterable

import msgspec

from quartet_host.commands.support import options
from quartet_host.commands.support.launch import open_host, survey
from quartet_host.servers.connection import Connection
from quartet_host.terminal.screen import as_json, one_line, say
from quartet_mcp.client import Client
from quartet_mcp.wire.jsonrpc import Json

_MOST_RESOURCES = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_server_options(parser)
    parser.add_argument("--json", action="store_true", help="print all of it, with the schemas")


async def run(args: argparse.Namespace) -> int:
    async with open_host(args) as host:
        listings = dict(await survey(host, _listing))
        if args.json:
            say(as_json({s.name: _as_data(s, listings.get(s)) for s in host.servers}, indent=2))
        else:
            for server, listing in listings.items():
                _show(server, listing)
        return 0 if len(listings) == len(host.servers) else 1


async def _listing(client: Client) -> Json:
    lists = {
        "resources": await client.list_resources(),
        "resourceTemplates": await client.list_resource_templates(),
        "prompts": await client.list_prompts(),
    }
    about = {"serverInfo": dict(client.server_info), "protocolVersion": client.version}
    return about | msgspec.convert(lists, dict[str, list[Json]])


def _as_data(server: Connection, listing: Json | None) -> Json:
    if listing is None:
        return {"error": server.failure}
    return listing | {"tools": [tool.definition for tool in server.tools]}


def _show(server: Connection, listing: Json) -> None:
    info = listing["serverInfo"]
    about = f"{info.get('name', '')} {info.get('version', '')}, MCP {listing['protocolVersion']}"
    say(f"{one_line(server.name)} ({one_line(about)})", "bold")
    for tool in server.tools:
        required = tool.schema.get("required") or ()
        arguments = ((name, name in required) for name in tool.schema["properties"])
        _row("tool", _signature(tool.name, arguments), tool.definition)
    for template in listing["resourceTemplates"]:
        _row("resource", template.get("uriTemplate"), template)
    for resource in listing["resources"][:_MOST_RESOURCES]:
        _row("resource", resource.get("uri"), resource)
    if (more := len(listing["resources"]) - _MOST_RESOURCES) > 0:
        say(f"            ... and {more:,} more; --json lists them all", "dim")
    for prompt in listing["prompts"]:
        arguments = ((a.get("name"), a.get("required")) for a in prompt.get("arguments") or ())
        _row("prompt", _signature(prompt.get("name"), arguments), prompt)
    say()


def _signature(name: object, arguments: Iterable[tuple[str, bool]]) -> str:
    names = (f"{argument}{'' if required else '?'}" for argument, required in arguments)
    return f"{name}({', '.join(names)})"


def _row(kind: str, name: object, item: Json) -> None:
    say(f"  {kind:<10}{one_line(name)}")
    if description := one_line(item.get("description") or "").partition(". ")[0].rstrip("."):
        width = max(shutil.get_terminal_size((100, 24)).columns, 40)
        say(" " * 14 + textwrap.shorten(f"{description}.", width - 14, placeholder="..."), "dim")
