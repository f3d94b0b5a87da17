"""Add Quartet's servers to a desktop host's config, each started once to prove its entry.

quartet install claude-desktop
quartet install cursor orders notes --source ~/exports --project
BRAVE_API_KEY=... quartet install codex web-tools
"""

import argparse
import shlex
from pathlib import Path

import msgspec

from quartet_host.commands.support import options
from quartet_host.config import dialects, own_servers
from quartet_host.config.apps import APPS, App
from quartet_host.config.file import ConfigFile
from quartet_host.errors import HostError
from quartet_host.install import editing, entries, flags, saving
from quartet_host.install.entries import entry_name
from quartet_host.servers.host import Host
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
    app, servers = APPS[args.host], _chosen_servers(args.servers)
    path = _config_path(app, args)
    if args.remove:
        _remove(app, path, servers, only_show=args.print)
        return 0

    # Any file but the host's own user file may be shared or committed.
    is_shared = args.project or path != app.user_file() or saving.in_repository(path)
    with_keys = not is_shared and not saving.readable_by_others(path)
    given = flags.by_server(args, servers, allow_passwords=with_keys)

    def build(old: Json) -> Json:
        return {
            entry_name(s): entries.build(app, s, given[s], _own(old, s), with_keys=with_keys)
            for s in servers
        }

    try:
        planned = build(editing.entries_in(saving.current(path), app.section))
    except HostError as error:
        say(_snippet(app, path, build({})))
        raise HostError(f"{error}\nNothing was changed. The entries are above.") from error
    if args.print:
        note(f"For {path}:", "dim")
        say(_snippet(app, path, planned))
    else:
        await _prove(planned, ConfigFile(path))
        _save(app, path, planned)
    _explain_keys(app, path, planned, with_keys=with_keys, is_shared=is_shared)
    return 0


def _chosen_servers(names: list[str]) -> list[str]:
    wanted = [name.removeprefix("quartet-") for name in names] or own_servers.NAMES
    for name in wanted:
        if name not in own_servers.NAMES:
            raise HostError(f"There is no server {name}. Choose: {', '.join(own_servers.NAMES)}.")
    return [name for name in own_servers.NAMES if name in wanted]


def _config_path(app: App, args: argparse.Namespace) -> Path:
    if not args.project:
        return Path(args.config or app.user_file()).absolute()
    if app.project_file is None:
        raise HostError(f"{app.title} has no project-level config. Leave out --project.")
    return Path.cwd() / app.project_file


def _own(existing: Json, server: str) -> Json:
    """Our earlier entry for the server, if there is one."""
    name = entry_name(server)
    if name in existing and not entries.is_ours(server, existing[name]):
        raise HostError(f'There is already an entry "{name}" that Quartet did not write.')
    return dict(existing.get(name, {}))


def _snippet(app: App, path: Path, planned: Json) -> str:
    shown = {name: entries.masked(entry) for name, entry in planned.items()}
    return editing.edited(ConfigFile(path), app.section, shown).text.strip()


async def _prove(planned: Json, file: ConfigFile) -> None:
    """Launch each entry as the least helpful host would: from the root, with an empty PATH."""
    trials = []
    for name, written in planned.items():
        if (entry := dialects.read_entry(name, written, file)) is None:
            note(f"{name} is switched off in {file.path}, and stays so.", "yellow")
            continue
        folder = entry.cwd if "cwd" in written else Path(file.path.anchor)
        trials.append(msgspec.structs.replace(entry, env=entry.env | {"PATH": ""}, cwd=folder))
    async with Host(trials) as host:
        if failures := [server.failure for server in host.servers if server.failure]:
            raise HostError("\n".join([*failures, "Nothing was changed."]))
        for server, entry in zip(host.servers, trials, strict=True):
            command = entries.without_passwords(shlex.join(entry.command))
            say(f"{server.name} answers with {len(server.tools)} tools: {command}")


def _save(app: App, path: Path, planned: Json) -> None:
    old = saving.current(path)  # read afresh: a running host may have written to it meanwhile
    existing = editing.entries_in(old, app.section)
    changes = {name: entry for name, entry in planned.items() if existing.get(name) != entry}
    if not changes:
        say(f"{path} is up to date.")
        return
    try:
        backup = saving.replace(old, editing.edited(old, app.section, changes))
    except HostError as error:
        say(_snippet(app, path, planned))
        raise HostError(f"{error}\nNothing was changed. The entries are above.") from error
    _report(f"Wrote {path}.", app, backup)


def _remove(app: App, path: Path, servers: list[str], *, only_show: bool) -> None:
    old = saving.current(path)
    existing = editing.entries_in(old, app.section)
    names = []
    for server in servers:
        if entries.is_ours(server, existing.get(entry_name(server))):
            names.append(entry_name(server))
        elif entry_name(server) in existing:
            note(f'Quartet did not write the entry "{entry_name(server)}", so it stays.', "yellow")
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


def _explain_keys(app: App, path: Path, planned: Json, *, with_keys: bool, is_shared: bool) -> None:
    for name, entry in planned.items():
        for option in own_servers.settings(name.removeprefix("quartet-")):
            if not option.secret:
                continue
            if not entries.key_at_hand(option):
                if option.variable not in (*entry.get("env", ()), *entry.get("env_vars", ())):
                    note(f"{option.variable} is not set. {option.help}", "dim")
            elif not with_keys:
                reason = "may be shared" if is_shared else "is open to others (chmod 600 it)"
                can_refer = app.reference or app.passes_variables_in
                remedy = (
                    f"{app.title} needs it in its environment" if can_refer else "Add it yourself"
                )
                note(f"{option.variable} stays out of {path}, which {reason}. {remedy}.", "yellow")
