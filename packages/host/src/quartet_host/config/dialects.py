"""The servers in a config file, in any of the desktop hosts' dialects, as entries."""

import io
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
from dotenv import dotenv_values

from quartet_host.config.entry import Entry
from quartet_host.config.file import ConfigFile
from quartet_host.config.variables import Scalar, Variables
from quartet_host.errors import HostError

_SECTIONS = ("mcpServers", "servers", "mcp_servers")


class _Written(msgspec.Struct):
    """An entry as it stands in the file. Other hosts' keys are ignored."""

    type: str = ""
    command: str = ""
    args: list[Scalar] = []
    env: dict[str, Scalar | None] = {}
    env_file: str = msgspec.field(name="envFile", default="")
    cwd: str = ""
    url: str = ""
    http_url: str = msgspec.field(name="httpUrl", default="")
    headers: dict[str, Scalar] = {}
    disabled: bool = False
    # Codex names the variables to pass on, where the others write ${NAME}.
    enabled: bool = True
    env_vars: list[str | dict[str, str]] = []
    http_headers: dict[str, str] = {}
    env_http_headers: dict[str, str] = {}
    bearer_token_env_var: str = ""


def load(path: Path) -> list[Entry]:
    """The enabled servers of a file. One bad entry does not spoil the others."""
    file = ConfigFile.read(path)
    entries = (read_entry(name, raw, file) for name, raw in _servers(file).items())
    return [entry for entry in entries if entry]


def read_entry(name: str, raw: object, file: ConfigFile) -> Entry | None:
    """None if the entry is switched off."""
    if isinstance(raw, dict):
        raw = {key: value for key, value in raw.items() if value is not None}
    try:
        written = msgspec.convert(raw, _Written, strict=False)
        if written.disabled or not written.enabled:
            return None
        variables = Variables(file)
        if written.url or written.http_url:
            return _remote(name, written, variables)
        return _local(name, written, variables)
    except (msgspec.ValidationError, HostError) as error:
        return Entry(name, problem=f"Its entry cannot be used: {error}")


def passed_variables(env_vars: Sequence[object]) -> list[str]:
    """The variables that Codex's `env_vars` takes from this computer: names, or tables."""
    tables = [item if isinstance(item, dict) else {"name": item} for item in env_vars]
    return [str(table.get("name")) for table in tables if table.get("source") != "remote"]


def _servers(file: ConfigFile) -> dict[str, Any]:
    data = file.parse()
    holders = [data, data.get("mcp")]  # VS Code's settings.json nests them
    if isinstance(projects := data.get("projects"), dict):  # Claude Code's local scope
        holders.append(projects.get(Path.cwd().as_posix()))
    objects = [holder for holder in holders if isinstance(holder, dict)]
    sections = [holder[key] for holder in objects for key in _SECTIONS if key in holder]
    if not sections:
        raise HostError(f"{file.path} lists no servers: it has none of {', '.join(_SECTIONS)}.")
    if not all(isinstance(section, dict) for section in sections):
        raise HostError(f"In {file.path} the servers must be an object of names and entries.")
    return {name: raw for section in sections for name, raw in section.items()}


def _local(name: str, written: _Written, variables: Variables) -> Entry:
    if not written.command:
        raise HostError('it has neither a "command" nor a "url".')
    passed = passed_variables(written.env_vars)
    env = {key: os.environ[key] for key in passed if key in os.environ}
    if written.env_file:
        env |= _read_env_file(variables.path(written.env_file))
    env |= {key: variables.fill(value) for key, value in written.env.items() if value is not None}
    # An argument may hold a ${NAME} that is meant for the server or its shell to fill in.
    arguments = [variables.fill(argument, keep_unset=True) for argument in written.args]
    program = os.path.expanduser(variables.fill(written.command))
    return Entry(name, [program, *arguments], env, variables.path(written.cwd))


def _read_env_file(path: Path) -> dict[str, str]:
    text = io.StringIO(ConfigFile.read(path).text, newline=None)  # None takes any line end
    return {key: value or "" for key, value in dotenv_values(stream=text).items()}


def _remote(name: str, written: _Written, variables: Variables) -> Entry:
    if written.type == "sse":
        raise HostError("the old SSE transport is not supported. Use its Streamable HTTP URL.")
    url = variables.fill(written.http_url or written.url)
    if not url.lower().startswith(("http://", "https://")):
        raise HostError("its URL must start with http:// or https://.")
    headers = {key: variables.fill(value) for key, value in written.headers.items()}
    headers |= written.http_headers
    headers |= {key: variables.required(value) for key, value in written.env_http_headers.items()}
    if written.bearer_token_env_var:
        headers["Authorization"] = f"Bearer {variables.required(written.bearer_token_env_var)}"
    return Entry(name, url=url, headers=headers)
