"""Changing entries in the text of a config file, JSON or TOML, and nothing else in it."""

import dataclasses
import json
import re
from collections.abc import Mapping
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from quartet_host.config import jsonc
from quartet_host.config.file import ConfigFile
from quartet_host.errors import HostError
from quartet_mcp.wire.jsonrpc import Json

Changes = Mapping[str, Json | None]  # None removes an entry


def entries_in(file: ConfigFile, section: str) -> Json:
    entries = file.parse().get(section, {})
    if not isinstance(entries, dict):
        raise HostError(f'In {file.path}, "{section}" must be an object of names and entries.')
    return entries


def edited(file: ConfigFile, section: str, changes: Changes) -> ConfigFile:
    """The file with these changes. It is read back, to be sure that they are the only ones."""
    entries = entries_in(file, section) | dict(changes)
    removed = {name for name, entry in changes.items() if entry is None}
    kept = {name: entry for name, entry in entries.items() if name not in removed}
    expected = file.parse() | {section: kept}
    edit = _edit_toml if file.is_toml else _edit_json
    try:
        new = dataclasses.replace(file, text=edit(file.text, section, changes))
        if _canonical({section: {}} | new.parse()) == _canonical(expected):
            return new
    except (HostError, TOMLKitError, ValueError):
        pass
    raise HostError(
        f"{file.path} is laid out in a way that cannot be edited safely. Do it by hand."
    )


def _canonical(data: Json) -> str:
    return json.dumps(data, sort_keys=True, default=str)  # as text, NaN equals itself


def _edit_json(text: str, section: str, changes: Changes) -> str:
    for name, entry in changes.items():
        path = (section, name)
        text = jsonc.delete(text, path) if entry is None else jsonc.put(text, path, entry)
    return text


def _edit_toml(text: str, section: str, changes: Changes) -> str:
    # New lines get the file's line end. In a file that has both kinds, each line keeps its own.
    has_only_crlf = 0 < text.count("\n") == text.count("\r\n")
    newline = "\r\n" if has_only_crlf else "\n"
    text = text.replace(newline, "\n")
    for name, entry in changes.items():
        document = tomlkit.parse(text)
        if entry is None:
            text = _without_table(text, section, name)
        elif name in document.get(section, ()):
            _update_table(document[section], {name: entry})
            text = tomlkit.dumps(document)
        else:  # at the end, where it parts no comment from the table that it describes
            text += ("\n" if text else "") + tomlkit.dumps({section: {name: entry}})
    return text.replace("\n", newline)


def _without_table(text: str, section: str, name: str) -> str:
    """By lines, because tomlkit would also take the comments that lead to the next table."""
    header = re.compile(rf"""\s*\[\s*{section}\s*\.\s*["']?{re.escape(name)}["']?\s*[].]""")
    kept: list[str] = []
    inside = False
    for line in text.splitlines(keepends=True):
        if line.lstrip().startswith("["):
            inside = bool(header.match(line))
            if inside and kept and not kept[-1].strip():
                kept.pop()
        is_blank_or_comment = line.strip()[:1] in ("", "#")
        if not inside or is_blank_or_comment:
            kept.append(line)
    return "".join(kept)


def _update_table(table: Any, wanted: Json) -> None:
    """Key by key, so that the comments in it stay."""
    for key, value in wanted.items():
        if isinstance(value, dict) and key in table:
            _update_table(table[key], value)
        elif table.get(key) != value:
            table[key] = value
