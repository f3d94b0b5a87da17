"""A server's subcommands. Each is an async function that takes the settings, then its arguments."""

import argparse
import asyncio
import inspect
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from quartet_mcp import settings
from quartet_mcp.server import declared_types
from quartet_mcp.server.handler import Function, read_docstring


def add(
    parser: argparse.ArgumentParser, commands: Mapping[str, Function]
) -> list[argparse.ArgumentParser]:
    """Give `parser` the subcommands, and return the parser of each."""
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    for word, command in commands.items():
        summary, notes = read_docstring(command)
        subparser = subparsers.add_parser(word, help=summary, description=summary)
        subparser.set_defaults(command=command)
        hints = declared_types.of(command)
        for parameter in _parameters(command):
            kind = settings.single_type(hints.get(parameter.name, str))
            _add_parameter(subparser, parameter, kind, notes.get(parameter.name))
    return list(subparsers.choices.values())


def run(command: Function, own_settings: object, given: Mapping[str, Any]) -> None:
    arguments = {each.name: given[each.name] for each in _parameters(command) if each.name in given}
    asyncio.run(command(own_settings, **arguments))


def _parameters(command: Function) -> list[inspect.Parameter]:
    return list(inspect.signature(command).parameters.values())[1:]


def _add_parameter(
    parser: argparse.ArgumentParser, parameter: inspect.Parameter, kind: Any, text: str | None
) -> None:
    is_required = parameter.default is parameter.empty
    name = parameter.name if is_required else "--" + parameter.name.replace("_", "-")
    if kind is bool:
        parser.add_argument(name, action="store_true", help=text)
    elif kind is Path:
        parser.add_argument(name, type=lambda path: Path(path).expanduser(), help=text)
    else:
        parser.add_argument(name, type=kind, help=text)
