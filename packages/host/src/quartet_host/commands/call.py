"""Call a tool and print its result.

quartet call get_order_status order_id=1042
quartet call weather/weather_forecast '{"city": "Oslo", "days": 2}'
"""

import argparse

from quartet_host.commands.support import options
from quartet_host.commands.support.arguments import parse_arguments
from quartet_host.commands.support.launch import open_host
from quartet_host.commands.support.results import show_result
from quartet_host.terminal.display import show_progress


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tool", help="NAME, or SERVER/NAME to start only that server")
    parser.add_argument("arguments", nargs="*", default=[], help="NAME=VALUE, or one JSON object")
    options.add_server_options(parser)
    options.add_result_options(parser)


async def run(args: argparse.Namespace) -> int:
    async with open_host(args, args.tool) as host:
        tool = host.tool(args.tool)
        arguments = parse_arguments(args.arguments, tool.schema["properties"])
        return show_result(await tool.call(arguments, show_progress), args)
