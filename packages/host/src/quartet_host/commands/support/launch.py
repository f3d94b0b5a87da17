"""Starting the servers that the options name, and reporting those that fail."""

import argparse
import asyncio
import contextlib
import os
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import TypeVar

from quartet_host.commands.support.options import user_path
from quartet_host.config import dialects, direct, own_servers
from quartet_host.config.apps import APPS
from quartet_host.config.entry import Entry
from quartet_host.errors import HostError
from quartet_host.servers.connection import Connection, Options
from quartet_host.servers.host import Host
from quartet_host.terminal.display import show_wire
from quartet_host.terminal.keyboard import Keyboard
from quartet_host.terminal.questions import Questions
from quartet_host.terminal.screen import note
from quartet_mcp.client import Client
from quartet_mcp.wire.jsonrpc import Json

T = TypeVar("T")
_CRASH = "Traceback (most recent call last)"


@contextlib.asynccontextmanager
async def open_host(
    args: argparse.Namespace,
    target: str = "",
    keyboard: Keyboard | None = None,
    extensions: Json | None = None,
) -> AsyncIterator[Host]:
    """Start the servers, and report those that fail. A target SERVER/NAME needs only its own."""
    entries = _chosen_entries(args)
    entries = [entry for entry in entries if target.startswith(f"{entry.name}/")] or entries
    # In a script nobody can answer, and servers have a better way when they know that.
    keyboard = keyboard or (Keyboard() if os.isatty(0) else None)
    options = Options(
        args.timeout,
        on_question=Questions(keyboard).answer if keyboard else None,
        on_wire=show_wire if args.wire else None,
        extensions=extensions,
    )
    host = Host(entries, options)
    try:
        async with host:
            for server in host.servers:
                if server.failure:
                    note(f"Could not start {server.failure}", "red")
            yield host
    finally:  # only now that the servers have stopped are their logs whole
        for server in host.servers:
            log = server.unseen_stderr()
            if log and (args.wire or _CRASH in log):
                note(f"The log of {server.name}:{log}", "dim")


async def survey(
    host: Host, request: Callable[[Client], Awaitable[T]]
) -> list[tuple[Connection, T]]:
    """Ask every running server the same thing. One that fails is reported and left out."""

    async def ask(server: Connection) -> list[tuple[Connection, T]]:
        try:
            return [(server, await server.use(request))]
        except HostError as error:
            server.failure = str(error)
            note(server.failure, "red")
            return []

    return [pair for answer in await asyncio.gather(*map(ask, host.running)) for pair in answer]


def _chosen_entries(args: argparse.Namespace) -> list[Entry]:
    entries = _all_entries(args)
    names = [entry.name for entry in entries]
    for wanted in args.server or ():
        if wanted not in names:
            raise HostError(f"There is no server {wanted}. Configured: {', '.join(names)}.")
    return [entry for entry in entries if entry.name in (args.server or names)]


def _all_entries(args: argparse.Namespace) -> list[Entry]:
    # An empty value, as from a variable that is not set, must not start the user's own servers.
    if args.run is not None:
        return [direct.command_entry(args.run)]
    if args.url is not None:
        return [direct.url_entry(args.url)]
    if args.config is not None:
        return _configured(args.config)
    return own_servers.default_entries()


def _configured(file_or_host: str) -> list[Entry]:
    is_host = file_or_host in APPS
    paths = APPS[file_or_host].user_files() if is_host else [user_path(file_or_host)]
    by_name = {entry.name: entry for path in paths for entry in dialects.load(path)}
    if not by_name:
        raise HostError(f"{paths[-1]} has no enabled servers.")
    return list(by_name.values())
