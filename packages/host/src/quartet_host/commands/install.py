"""Add Quartet's servers to a desktop host's config, each started once to prove its entry.

quartet install claude-desktop
quartet install cursor orders --source ~/exports --project
quartet install codex notes --folder ~/Notes

Keys, such as BRAVE_API_KEY, are taken from your environment.
"""

import argparse
import contextlib
from collections.abc import Iterator
from pathlib import Path

from quartet_host.commands.support import options
from quartet_host.config import own_servers
from quartet_host.config.apps import APPS, App
from quartet_host.config.file import ConfigFile
from quartet_host.errors import HostError
from quartet_host.install import editing, entries, flags, saving, trial
from quartet_host.install.entries import Flags, entry_name
from quartet_host.install.keys import Keys, masked
from quartet_host.install.places import places
from quartet_host.terminal.screen import note, say
from quartet_mcp.wire.jsonrpc import Json


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("host", choices=APPS, metavar="HOST", help=", ".join(APPS))
    parser.add_argument(
        "servers",
        nargs="*",
        default=[],
        metavar="SERVER",
        help=f"{', '.join(own_servers.NAMES)} (default: all)",
    )
    place = parser.add_mutually_exclusive_group()
    place.add_argument("--project", action="store_true", help="for this folder only")
    place.add_argument("--config", type=options.user_path, metavar="FILE", help="edit this file")
    parser.add_argument("--print", action="store_true", help="show the entries; change nothing")
    parser.add_argument("--remove", action="store_true", help="take the entries out again")
    flags.add_to(parser)


async def run(args: argparse.Namespace) -> int:
    servers = _chosen_servers(args.servers)
    files = places(APPS[args.host], args.config, for_project=args.project)
    if args.remove:
        for app, path in files:
            _remove(app, path, servers, only_show=args.print)
    else:
        await _add(*files[0], servers, args)
    return 0


def _chosen_servers(names: list[str]) -> list[str]:
    wanted = [name.removeprefix("quartet-") for name in names] or own_servers.NAMES
    for name in wanted:
        if name not in own_servers.NAMES:
            raise HostError(f"There is no server {name}. Choose: {', '.join(own_servers.NAMES)}.")
    return [name for name in own_servers.NAMES if name in wanted]


async def _add(app: App, path: Path, servers: list[str], args: argparse.Namespace) -> None:
    keys = Keys(app, path, for_project=args.project)
    given = flags.by_server(args, servers, allow_passwords=not keys.why_unsafe)
    with _showing_entries_on_failure(app, path, _plan(keys, given, existing={})):
        planned = _plan(keys, given, editing.entries_in(saving.read_when_still(path), app.section))
    if args.print:
        note(f"For {path}:", "dim")
        say(_snippet(app, path, planned))
    else:
        await trial.start_each(planned, path)
        with _showing_entries_on_failure(app, path, planned):
            _save(app, path, planned)
    for server in servers:
        keys.explain(server, planned[entry_name(server)])
    if app.advice:
        note(app.advice, "yellow")


def _plan(keys: Keys, given: dict[str, Flags], existing: Json) -> Json:
    planned = {}
    for server, its_flags in given.items():
        entry = entries.build(keys.app, server, its_flags, existing)
        planned[entry_name(server)] = keys.added_to(server, entry)
    return planned


@contextlib.contextmanager
def _showing_entries_on_failure(app: App, path: Path, planned: Json) -> Iterator[None]:
    """If we cannot edit the file, the user can still paste the entries into it."""
    try:
        yield
    except HostError as error:
        say(_snippet(app, path, planned))
        raise HostError(f"{error}\nNothing was changed. The entries are above.") from error


def _snippet(app: App, path: Path, planned: Json) -> str:
    shown = {name: masked(entry) for name, entry in planned.items()}
    return editing.edited(ConfigFile(path), app.section, shown).text.strip()


def _save(app: App, path: Path, planned: Json) -> None:
    old = saving.read_when_still(path)  # again: a running host may have saved it meanwhile
    existing = editing.entries_in(old, app.section)
    changes = {name: entry for name, entry in planned.items() if existing.get(name) != entry}
    if not changes:
        say(f"{path} is up to date.")
        return
    backup = saving.replace(old, editing.edited(old, app.section, changes))
    _report(f"Wrote {path}.", app, backup)


def _remove(app: App, path: Path, servers: list[str], *, only_show: bool) -> None:
    old = saving.read_when_still(path)
    existing = editing.entries_in(old, app.section)
    names = []
    for server in servers:
        name = entry_name(server)
        if entries.is_ours(server, existing.get(name)):
            names.append(name)
        elif name in existing:
            note(f'Quartet did not write the entry "{name}", so it stays.', "yellow")
    if not names:
        say(f"{path} has nothing to remove.")
    elif only_show:
        say(f"Would remove {', '.join(names)} from {path}.")
    else:
        backup = saving.replace(old, editing.edited(old, app.section, dict.fromkeys(names)))
        _report(f"Removed {', '.join(names)} from {path}.", app, backup)


def _report(what: str, app: App, backup: Path | None) -> None:
    say(f"{what} Restart {app.title} to see the change.", "bold")
    if backup:
        say(f"The old file is kept as {backup}")
