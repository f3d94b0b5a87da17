"""A server's command line: flags, subcommands, and the choice of transport."""

import argparse
import functools
import sys
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import msgspec

from quartet_mcp import settings
from quartet_mcp.logs import log_to_stderr
from quartet_mcp.server import stdio
from quartet_mcp.server.handler import Function
from quartet_mcp.server.registry import Errors, Server
from quartet_mcp.settings import BadSetting, Option, Serving

S = TypeVar("S", bound=msgspec.Struct)


class _Parser(argparse.ArgumentParser):
    def __init__(self, **texts: Any) -> None:
        # Left to measure the terminal, argparse would import shutil at every launch.
        fixed_width = functools.partial(argparse.HelpFormatter, width=80)
        # A flag that is not given stays out of the result, so that its variable can count.
        super().__init__(**texts, formatter_class=fixed_width, argument_default=argparse.SUPPRESS)


def main(
    name: str,
    version: str,
    own_settings: type[S],
    create_server: Callable[[S], Server],
    *,
    commands: Mapping[str, Function] | None = None,
    expected_errors: Errors = (),
) -> None:
    """Serve, or run a subcommand: an async function that takes the settings, then its arguments."""
    parser = _parser(name, version, settings.options(own_settings, name), commands or {})
    given = vars(parser.parse_args())
    try:
        own, serving = settings.read(own_settings, name, given), settings.read(Serving, name, given)
        log_to_stderr(serving.log_level)
        if command := given.get("command"):
            from quartet_mcp import subcommands

            subcommands.run(command, own, given)
        else:
            server = create_server(own)
            expected_errors += server.expected_errors  # for a failure in `on_start`
            _serve(server, serving)
    except BadSetting as error:
        parser.exit(2, f"{name}: {error}\n")
    except expected_errors as error:
        sys.exit(f"{name}: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _serve(server: Server, serving: Serving) -> None:
    if serving.http is None:
        return stdio.serve(server)
    try:
        from quartet_mcp.http import serve  # deferred: a stdio launch must not pay for uvicorn
    except ModuleNotFoundError as error:
        raise BadSetting(f"--http needs the extra [http]: {error.name} is not installed") from None
    serve.serve(server, serving)


def _parser(
    name: str, version: str, own: list[Option], commands: Mapping[str, Function]
) -> argparse.ArgumentParser:
    common = settings.options(Serving, name)
    if taken := {option.name for option in own} & {"help", "version", *Serving.__struct_fields__}:
        raise TypeError(f"Every server has the setting {min(taken)}. Give yours another name.")
    parser = _Parser(
        prog=name,
        description="An MCP server. A host launches it and talks to it on stdin and stdout.",
        epilog=_about_the_environment([*own, *common]),
    )
    parser.add_argument("--version", action="version", version=f"{name} {version}")
    _add_flags(parser, [*own, *common])
    if commands:
        from quartet_mcp import subcommands

        for subparser in subcommands.add(parser, commands):
            _add_flags(subparser, own)
    return parser


def _add_flags(parser: argparse.ArgumentParser, options: list[Option]) -> None:
    for option in options:
        if option.flag is None:
            continue
        text = option.help.replace("%", "%%")
        if option.type is bool and option.default:
            parser.add_argument(option.flag, action=argparse.BooleanOptionalAction, help=text)
        elif option.type is bool:
            parser.add_argument(option.flag, action="store_true", help=text)
        elif option.repeats:
            text += " May be repeated."
            parser.add_argument(option.flag, action="append", metavar=option.metavar, help=text)
        else:
            text += f" Default: {option.default}".replace("%", "%%") if option.default else ""
            parser.add_argument(option.flag, metavar=option.metavar, help=text)


def _about_the_environment(options: list[Option]) -> str:
    example = next(option for option in options if option.flag)
    secrets = " ".join(f"{option.variable}: {option.help}" for option in options if option.secret)
    return (
        f"Each flag can be set in the environment too, as {example.flag} is by {example.variable}. "
        f"Secrets come from there only. {secrets}"
    )
