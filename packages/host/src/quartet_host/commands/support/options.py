"""The command-line options that several commands have."""

import argparse
import math
import os
from pathlib import Path

from quartet_host.config.apps import APPS
from quartet_host.config.direct import TOKEN_VARIABLE
from quartet_host.servers.connection import Options


def user_path(text: str) -> Path:
    return Path(os.path.expanduser(text))


def seconds(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise ValueError(text)
    return float(text)


def add_wire_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--wire", action="store_true", help="print each message on stderr")


def add_server_options(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "--config",
        metavar="FILE",
        help=f"a config file, or the host whose file to read: {', '.join(APPS)} "
        "(default: Quartet's four servers)",
    )
    source.add_argument(
        "--run", metavar="COMMAND", help='launch this one server, such as "node server.js"'
    )
    source.add_argument(
        "--url",
        help=f"use this one Streamable HTTP server; a bearer token goes in {TOKEN_VARIABLE}",
    )
    parser.add_argument(
        "--server", action="append", metavar="NAME", help="start only this server (repeatable)"
    )
    parser.add_argument(
        "--timeout",
        type=seconds,
        default=Options.timeout,
        metavar="SECONDS",
        help="how long to wait for a server's reply or progress (default: %(default)s)",
    )
    add_wire_option(parser)


def add_result_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the whole result as JSON")
    parser.add_argument(
        "--output",
        type=user_path,
        metavar="FILE",
        help="save the result's image or other binary part, or else its exact text",
    )
