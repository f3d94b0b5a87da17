"""Fill in one of a server's prompts and print its messages.

quartet prompt customer_reply order_id=1042
"""

import argparse
import json

from quartet_host.commands.support import options
from quartet_host.commands.support.arguments import parse_arguments
from quartet_host.commands.support.launch import open_host, survey
from quartet_host.commands.support.results import show_result
from quartet_host.servers.host import route
from quartet_mcp.client import Client


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("prompt", help="NAME, or SERVER/NAME to start only that server")
    parser.add_argument("arguments", nargs="*", default=[], help="NAME=VALUE, or one JSON object")
    options.add_server_options(parser)
    options.add_result_options(parser)


async def run(args: argparse.Namespace) -> int:
    arguments = {  # a prompt takes only text
        name: value if isinstance(value, str) else json.dumps(value)
        for name, value in parse_arguments(args.arguments).items()
    }
    async with open_host(args, args.prompt) as host:
        offers = await survey(host, _prompt_names)
        server, name = route(
            "prompt",
            args.prompt,
            [(server, name, (server, name)) for server, names in offers for name in names],
        )
        result = await server.use(lambda client: client.get_prompt(name, arguments))
        return show_result(result, args)


async def _prompt_names(client: Client) -> list[str]:
    return [prompt["name"] for prompt in await client.list_prompts()]
