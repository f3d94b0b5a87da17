"""Quartet's own four servers: where their commands are and which settings they take."""

import functools
import importlib
import os
import sysconfig

import msgspec

from quartet_host.config.entry import Entry
from quartet_mcp.links.processes import find_program
from quartet_mcp.settings import Option, options

NAMES = ("weather", "orders", "web-tools", "notes")
_ONLINE = ("weather", "orders", "web-tools")
_NETWORK_VARIABLES = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "SSL_CERT_FILE")


def command(name: str) -> str:
    """The server's command in the host's own environment, which need not be on PATH."""
    program = f"quartet-{name}"
    return find_program(program, [sysconfig.get_path("scripts")]) or program


def declaration(name: str) -> type[msgspec.Struct]:
    module = importlib.import_module(f"quartet_{name.replace('-', '_')}.settings")
    declared: type[msgspec.Struct] = module.Settings
    return declared


@functools.cache
def settings(name: str) -> list[Option]:
    return options(declaration(name), f"quartet-{name}")


def takes_folder(option: Option) -> bool:
    """A path setting takes a file, unless it is a DIR or a list of any PATH."""
    return option.metavar == "DIR" or (option.repeats and option.metavar == "PATH")


def default_entries() -> list[Entry]:
    """All four, each with its own variables from the user's environment and no other's."""
    return [Entry(name, [command(name)], _variables(name)) for name in NAMES]


def _variables(name: str) -> dict[str, str]:
    wanted = {option.variable for option in settings(name)}
    if name in _ONLINE:
        wanted.update(_NETWORK_VARIABLES)
    return {key: value for key, value in os.environ.items() if key.upper() in wanted}
