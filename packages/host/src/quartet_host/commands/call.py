"""Call a tool and print its result.

quartet call get_order_status order_id=1042
quartet call weather/weather_forecast "city=New York" days=2
quartet call weather/weather_chart city=Oslo --open
quartet call find_orders --help
quartet call add a=1 b=2 --run "node server.js"
"""

import argparse

from quartet_host.commands.support import options
from quartet_host.commands.support.arguments import parse_arguments
from quartet_host.commands.support.launch import open_host
from quartet_host.commands.support.results import show_result
from quartet_host.servers.connection import Tool
from quartet_host.terminal.display import show_progress
from quartet_host.terminal.tool_help import show_tool_help
from quartet_mcp.wire import apps
from quartet_mcp.wire.jsonrpc import Json

_SHOWS_VIEWS = {apps.EXTENSION: {"mimeTypes": [apps.MIME_TYPE]}}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-h", "--help", action="store_true", help="show this help, or a tool's arguments"
    )
    parser.set_defaults(parser=parser)
    parser.add_argument("tool", nargs="?", help="NAME, or SERVER/NAME to start only that server")
    parser.add_argument("arguments", nargs="*", default=[], help="NAME=VALUE, or one JSON object")
    parser.add_argument(
        "--open", action="store_true", help="show the tool's view (MCP Apps) in your browser"
    )
    options.add_server_options(parser)
    options.add_result_options(parser)


async def run(args: argparse.Namespace) -> int:
    if args.tool is None:
        if not args.help:
            args.parser.error("name a tool; `quartet list` shows them")
        args.parser.print_help()
        return 0
    async with open_host(args, args.tool, extensions=_SHOWS_VIEWS if args.open else None) as host:
        tool = host.tool(args.tool)
        if args.help:
            show_tool_help(tool)
            return 0
        arguments = parse_arguments(args.arguments, tool.schema)
        if args.open:
            await _call_and_show_view(tool, arguments, args)
            return 0
        return show_result(await tool.call(arguments, show_progress), args)


async def _call_and_show_view(tool: Tool, arguments: Json, args: argparse.Namespace) -> None:
    from quartet_host.commands.support import view_page  # a plain call needs no web server

    view = await view_page.read_view(tool)  # first, so that a tool with no view is not run
    result = await tool.call(arguments, show_progress)
    show_result(result, args)
    await view_page.show_view(tool, view, arguments, result)
