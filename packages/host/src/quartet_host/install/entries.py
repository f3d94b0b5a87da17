"""The entry that we write for one of our servers: its command, its settings and its keys."""

import os
import re
import shutil
import sysconfig
from collections.abc import Mapping, Sequence
from pathlib import Path, PureWindowsPath
from typing import Any

from quartet_host.config import own_servers
from quartet_host.config.apps import App
from quartet_host.errors import HostError
from quartet_mcp.settings import Option
from quartet_mcp.wire.jsonrpc import Json

Flags = Mapping[str, Sequence[str]]  # each flag with its values; a switch has none


def entry_name(server: str) -> str:
    """With our prefix, because many people already have a server called "weather"."""
    return f"quartet-{server}"


def is_ours(server: str, entry: object) -> bool:
    command = entry.get("command") if isinstance(entry, dict) else None
    # This class splits at both kinds of slash.
    return isinstance(command, str) and PureWindowsPath(command).stem == entry_name(server)


def lasting_command(server: str) -> str:
    """An absolute path to the server. `uvx` runs us from a cache that may be gone tomorrow."""
    for folder in (sysconfig.get_path("scripts"), *os.get_exec_path()):
        found = shutil.which(entry_name(server), path=folder)
        if found and not _in_cache(Path(found)):
            return os.path.abspath(found)
    raise HostError(
        f"{entry_name(server)} is not installed anywhere but in a cache that may be cleared. "
        "In the checkout, run `uv tool install ./packages/host`, then `quartet install` again."
    )


def _in_cache(program: Path) -> bool:
    # The search starts above the environment, which uv tags as a cache too.
    return any((folder / "CACHEDIR.TAG").exists() for folder in program.resolve().parents[2:])


def key_at_hand(option: Option) -> str:
    return os.environ.get(option.variable, "").strip() if option.secret else ""


def build(app: App, server: str, flags: Flags, old: Json, *, with_keys: bool) -> Json:
    """A new entry, or an old one brought up to date: what is not given again stays."""
    if not isinstance(old.get("args", []), list) or not isinstance(old.get("env", {}), dict):
        raise HostError(f'{entry_name(server)} needs a list as "args" and an object as "env".')
    entry: Json = app.extra_keys | old | {"command": lasting_command(server)}
    entry["args"] = _without(flags, old.get("args", [])) + _words(flags)
    env = dict(old.get("env", {}))
    for option in filter(key_at_hand, own_servers.settings(server)):
        name, key = option.variable, key_at_hand(option)
        if with_keys:
            env[name] = key
        elif app.reference:
            env.setdefault(name, app.reference.replace("NAME", name))
        elif app.passes_variables_in and name not in entry.get(app.passes_variables_in, []):
            entry[app.passes_variables_in] = [*entry.get(app.passes_variables_in, []), name]
    return entry | {"env": env} if env else entry


def masked(entry: Json) -> Json:
    """The entry as it may be shown: of its `env`, only references to variables are."""
    env = {
        name: value if re.fullmatch(r"\$\{[\w:]+-?\}", str(value)) else f"<your {name}>"
        for name, value in entry.get("env", {}).items()
    }
    args = [without_passwords(str(word)) for word in entry["args"]]
    return entry | {"args": args} | ({"env": env} if env else {})


def without_passwords(text: str) -> str:
    return re.sub(r"(?<=://)[^/\s]+@", "<your password>@", text)


def _words(flags: Flags) -> list[str]:
    words = []
    for flag, values in flags.items():
        for value in values:
            words += [f"{flag}={value}"] if value.startswith("-") else [flag, value]
        if not values:
            words.append(flag)
    return words


def _without(flags: Flags, words: list[Any]) -> list[Any]:
    kept, replaced = [], False
    for word in words:
        if str(word).startswith("--"):
            replaced = word.partition("=")[0] in flags
        if not replaced:
            kept.append(word)
    return kept
