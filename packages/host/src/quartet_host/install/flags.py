"""The servers' own flags, taken by `quartet install` and checked as the servers check them."""

import argparse
import os
from pathlib import Path
from typing import Any

from quartet_host.config import own_servers
from quartet_host.errors import HostError
from quartet_host.install.entries import Flags, without_passwords
from quartet_host.terminal.screen import note
from quartet_mcp import settings


def add_to(parser: argparse.ArgumentParser) -> None:
    """A flag that two servers have is added once, and goes to both."""
    added = set()
    for server in own_servers.NAMES:
        group = parser.add_argument_group(f"settings of {server}")
        for option in own_servers.settings(server):
            if option.flag is None or option.flag in added:
                continue
            added.add(option.flag)
            how: dict[str, Any] = {"metavar": option.metavar}
            if option.type is bool:
                how = {"action": "store_true"}
            elif option.repeats:
                how["action"] = "append"
            text = option.help.replace("%", "%%")
            group.add_argument(option.flag, help=text, default=argparse.SUPPRESS, **how)


def by_server(
    args: argparse.Namespace, servers: list[str], *, allow_passwords: bool
) -> dict[str, Flags]:
    """What the command line or the flags' environment twins set, for each chosen server."""
    chosen = {server: _flags(server, vars(args)) for server in servers}
    taken = {flag for flags in chosen.values() for flag in flags}
    for server in own_servers.NAMES:
        for option in own_servers.settings(server):
            if option.name in args and option.flag not in taken:
                raise HostError(f"{option.flag} is a setting of {server}, which you left out.")
    for flags in chosen.values():
        for flag, values in flags.items():
            if not allow_passwords and any(without_passwords(v) != v for v in values):
                raise HostError(f"{flag} holds a password, and others may read the config file.")
    return chosen


def _flags(server: str, given: dict[str, Any]) -> Flags:
    try:
        checked = settings.read(own_servers.declaration(server), f"quartet-{server}", given)
    except settings.BadSetting as error:
        raise HostError(f"{server}: {error}") from error
    flags: dict[str, list[str]] = {}
    for option in own_servers.settings(server):
        value = getattr(checked, option.name)
        is_set = option.name in given or os.environ.get(option.variable, "").strip()
        if option.flag and is_set and value is not False:
            values = value if option.repeats else [value]
            flags[option.flag] = [] if value is True else [_text(option, v) for v in values]
    return flags


def _text(option: settings.Option, value: object) -> str:
    if not isinstance(value, Path):
        return str(value)
    if os.path.isdir(value) and not option.repeats:  # only a list of sources takes folders
        raise HostError(f"{option.flag} must name a file, and {value} is a folder.")
    if not os.path.exists(value):
        note(f"{value.absolute()} does not exist yet.", "yellow")
    return os.path.abspath(value)  # a host starts its servers in a folder of its own choice
