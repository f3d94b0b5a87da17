"""The servers' own flags, taken by `quartet install` and checked as the servers check them."""

import argparse
import os
from pathlib import Path
from typing import Any

from quartet_host.config import own_servers
from quartet_host.errors import HostError
from quartet_host.install.entries import Flags
from quartet_host.install.keys import without_passwords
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
    for server in own_servers.NAMES:
        if server not in servers:
            _refuse_flags_of(server, args, servers)
    if not allow_passwords:
        for flags in chosen.values():
            _refuse_passwords(flags)
    return chosen


def _refuse_flags_of(left_out: str, args: argparse.Namespace, servers: list[str]) -> None:
    taken = {option.flag for server in servers for option in own_servers.settings(server)}
    for option in own_servers.settings(left_out):
        if option.name in args and option.flag not in taken:
            raise HostError(f"{option.flag} is a setting of {left_out}, which you left out.")


def _refuse_passwords(flags: Flags) -> None:
    for flag, values in flags.items():
        if any(without_passwords(value) != value for value in values):
            raise HostError(f"{flag} holds a password, and others may read the config file.")


def _flags(server: str, given: dict[str, Any]) -> Flags:
    try:
        checked = settings.read(own_servers.declaration(server), f"quartet-{server}", given)
    except settings.BadSetting as error:
        raise HostError(f"{server}: {error}") from error
    flags = {}
    for option in own_servers.settings(server):
        value = getattr(checked, option.name)
        is_set = option.name in given or os.environ.get(option.variable, "").strip()
        if option.flag and is_set and value is not False:
            flags[option.flag] = _values(option, value)
    return flags


def _values(option: settings.Option, value: Any) -> list[str]:
    if value is True:
        return []
    values = value if option.repeats else [value]
    return [_full_path(option, each) if option.type is Path else str(each) for each in values]


def _full_path(option: settings.Option, path: Path) -> str:
    """In full, because a host starts its servers in a folder of its own choice."""
    if os.path.isdir(path) and not own_servers.takes_folder(option):
        raise HostError(f"{option.flag} must name a file, and {path} is a folder.")
    if os.path.isfile(path) and option.metavar == "DIR":
        raise HostError(f"{option.flag} must name a folder, and {path} is a file.")
    if not os.path.exists(path):
        note(f"{path.absolute()} does not exist yet.", "yellow")
    return os.path.abspath(path)
