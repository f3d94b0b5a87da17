"""The entry that we write for one of our servers: its command and its settings."""

import os
import sysconfig
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path, PureWindowsPath
from typing import Any

from quartet_host.config.apps import App
from quartet_host.errors import HostError
from quartet_host.terminal.screen import note
from quartet_mcp.links.processes import find_program
from quartet_mcp.wire.jsonrpc import Json

Flags = Mapping[str, Sequence[str]]  # each flag with its values; a switch has none


def entry_name(server: str) -> str:
    """With our prefix, because many people already have a server called "weather"."""
    return f"quartet-{server}"


def is_ours(server: str, entry: object) -> bool:
    command = entry.get("command") if isinstance(entry, dict) else None
    # This class splits at both kinds of slash.
    return isinstance(command, str) and PureWindowsPath(command).stem == entry_name(server)


def build(app: App, server: str, flags: Flags, existing: Json) -> Json:
    """A new entry, or ours among the `existing` ones brought up to date.

    A setting that is not given again stays.
    """
    old = _own_entry(server, existing)
    old_words = old.get("args", [])
    kept = _without(flags, old_words)
    # Beside --folder, --db names the folder's index, and the server refuses a notebook there.
    turns_to_folder = "--folder" in flags and not has_flag(old_words, "--folder")
    if turns_to_folder and has_flag(kept, "--db"):
        note("--folder takes the place of the entry's --db. That notebook is not changed.")
        kept = _without(["--db"], kept)
    arguments = kept + _words(flags)
    return app.extra_keys | old | {"command": lasting_command(server), "args": arguments}


def has_flag(words: list[Any], flag: str) -> bool:
    return any(str(word).partition("=")[0] == flag for word in words)


def lasting_command(server: str) -> str:
    """An absolute path to the server. `uvx` runs us from a cache that may be gone tomorrow."""
    for folder in (sysconfig.get_path("scripts"), *filter(os.path.isabs, os.get_exec_path())):
        found = find_program(entry_name(server), [folder])
        if found and not _in_cache(Path(found)):
            return found
    raise HostError(
        f"{entry_name(server)} is not installed anywhere but in a cache that may be cleared. "
        "In the checkout, run `uv tool install ./packages/host`, then `quartet install` again."
    )


def _own_entry(server: str, existing: Json) -> Json:
    name = entry_name(server)
    if name not in existing:
        return {}
    entry: Json = existing[name]
    if not is_ours(server, entry):
        raise HostError(f'There is already an entry "{name}" that Quartet did not write.')
    for key, kind in (("args", list), ("env_vars", list), ("env", dict)):
        if not isinstance(entry.get(key, kind()), kind):
            raise HostError(
                f'In {name}, "{key}" must be {"a list" if kind is list else "an object"}.'
            )
    return entry


def _in_cache(program: Path) -> bool:
    # The search starts above the environment, which uv tags as a cache too.
    return any((folder / "CACHEDIR.TAG").exists() for folder in program.resolve().parents[2:])


def _words(flags: Flags) -> list[str]:
    words = []
    for flag, values in flags.items():
        for value in values:
            words += [f"{flag}={value}"] if value.startswith("-") else [flag, value]
        if not values:
            words.append(flag)
    return words


def _without(flags: Collection[str], words: list[Any]) -> list[Any]:
    """The words of a command line, less these flags and the values that follow them."""
    kept = []
    is_replaced = False
    for word in words:
        if str(word).startswith("--"):
            is_replaced = word.partition("=")[0] in flags
        if not is_replaced:
            kept.append(word)
    return kept
