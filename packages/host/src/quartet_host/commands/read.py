"""Read a resource and print it.

quartet read orders://order/1042
"""

import argparse

from quartet_host.commands.support import options
from quartet_host.commands.support.launch import open_host, survey
from quartet_host.commands.support.results import show_result
from quartet_host.errors import HostError
from quartet_host.servers.connection import Connection
from quartet_host.servers.host import Host
from quartet_mcp.client import Client


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("uri", help="as `quartet list` shows it, with any {variable} filled in")
    options.add_server_options(parser)
    options.add_result_options(parser)


async def run(args: argparse.Namespace) -> int:
    async with open_host(args) as host:
        server = await _owner(host, args.uri)
        result = await server.use(lambda client: client.read_resource(args.uri))
        return show_result(result, args)


async def _owner(host: Host, uri: str) -> Connection:
    """The server that lists the URI or a template for it, or else the one with its scheme."""
    if len(host.servers) == len(host.running) == 1:
        return host.running[0]
    offers = await survey(host, _known_uris)
    scheme = uri.partition(":")[0] + ":"
    owners = [server for server, known in offers if any(_covers(k, uri) for k in known)]
    owners = owners or [s for s, known in offers if any(k.startswith(scheme) for k in known)]
    if not owners:
        raise HostError(f"No server offers {uri}. `quartet list` shows the resources.")
    if len(owners) > 1:
        names = ", ".join(server.name for server in owners)
        raise HostError(f"Several servers offer {uri}. Pick one with --server: {names}.")
    return owners[0]


def _covers(known: str, uri: str) -> bool:
    prefix, is_template, _ = known.partition("{")
    return uri.startswith(prefix) if is_template else uri == known


async def _known_uris(client: Client) -> list[str]:
    if "resources" not in client.capabilities:
        return []
    # One page shows the scheme. All of them could be a whole notebook.
    first_page = await client.request("resources/list", {})
    templates = await client.list_resource_templates()
    return [r["uri"] for r in first_page["resources"]] + [t["uriTemplate"] for t in templates]
