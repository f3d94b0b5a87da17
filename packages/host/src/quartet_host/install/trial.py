"""Starting each planned entry once, so that one that cannot work is never written."""

from pathlib import Path

import msgspec

from quartet_host.config import dialects
from quartet_host.config.entry import Entry
from quartet_host.config.file import ConfigFile
from quartet_host.errors import HostError
from quartet_host.install.keys import without_passwords
from quartet_host.servers.host import Host
from quartet_host.terminal.display import command_line
from quartet_host.terminal.screen import note, say
from quartet_mcp.wire.jsonrpc import Json


async def start_each(planned: Json, path: Path) -> None:
    trials = []
    for name, written in planned.items():
        if entry := _as_a_desktop_host_runs_it(name, written, path):
            trials.append(entry)
        else:
            note(f"{name} is switched off in {path}, and stays so.", "yellow")
    async with Host(trials) as host:
        if failures := [server.failure for server in host.servers if server.failure]:
            raise HostError("\n".join([*failures, "Nothing was changed."]))
        for server, entry in zip(host.servers, trials, strict=True):
            command = without_passwords(command_line(entry.command))
            say(f"{server.name} answers with {len(server.tools)} tools: {command}")


def _as_a_desktop_host_runs_it(name: str, written: Json, path: Path) -> Entry | None:
    """At worst, that is from the root folder and with an empty PATH."""
    entry = dialects.read_entry(name, written, ConfigFile(path))
    if entry is None:
        return None
    folder = entry.cwd if "cwd" in written else Path(path.anchor)
    return msgspec.structs.replace(entry, env=entry.env | {"PATH": ""}, cwd=folder)
