"""The servers in a config file, in any of the desktop hosts' dialects, as entries."""

import os
import re
from pathlib import Path
from typing import Any

import msgspec
from dotenv import dotenv_values

from quartet_host.config.entry import Entry
from quartet_host.config.file import ConfigFile
from quartet_host.errors import HostError

Scalar = str | int | float | bool  # people leave the quotes off a port or a switch

_SECTIONS = ("mcpServers", "servers", "mcp_servers")
_PROJECT_FOLDERS = (".vscode", ".cursor", ".gemini", ".codex")
_REFERENCE = re.compile(r"\$\{(?:(env|input):)?([\w./-]+)(?::-([^}]*))?\}")
_BARE_REFERENCE = re.compile(r"\$([A-Za-z_]\w*)")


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
    env_vars: list[str] = []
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
        variables = _Variables(file)
        if written.url or written.http_url:
            return _remote(name, written, variables)
        return _local(name, written, variables)
    except (msgspec.ValidationError, HostError) as error:
        return Entry(name, problem=f"Its entry cannot be used: {error}")


def _servers(file: ConfigFile) -> dict[str, Any]:
    data = file.parse()
    holders = [data, data.get("mcp")]  # VS Code's settings.json nests them
    if isinstance(projects := data.get("projects"), dict):  # Claude Code's local scope
        holders.append(projects.get(Path.cwd().as_posix()))
    sections = [h[key] for h in holders if isinstance(h, dict) for key in _SECTIONS if key in h]
    if not sections:
        raise HostError(f"{file.path} lists no servers: it has none of {', '.join(_SECTIONS)}.")
    if not all(isinstance(section, dict) for section in sections):
        raise HostError(f"In {file.path} the servers must be an object of names and entries.")
    return {name: raw for section in sections for name, raw in section.items()}


class _Variables:
    """Fills in ${NAME}, ${NAME:-default}, ${env:NAME} and the editors' own variables."""

    def __init__(self, file: ConfigFile) -> None:
        self._file = file
        self._folder = file.path.absolute().parent
        self.project = Path.cwd()
        if file.path.name == ".mcp.json":
            self.project = self._folder
        elif self._folder.name in _PROJECT_FOLDERS and self._folder.parent != Path.home():
            self.project = self._folder.parent
        self._values = dict(os.environ) | {
            "workspaceFolder": str(self.project),
            "workspaceFolderBasename": self.project.name,
            "userHome": str(Path.home()),
            "pathSeparator": os.sep,
            "/": os.sep,
        }

    def fill(self, value: Scalar, *, keep_unset: bool = False) -> str:
        if not isinstance(value, str):
            return msgspec.json.encode(value).decode()
        if self._file.is_toml:
            return value
        if self._folder.name == ".gemini":  # the only host that also reads $NAME
            value = _BARE_REFERENCE.sub(
                lambda found: f"${{{found[1]}}}" if found[1] in os.environ else found[0], value
            )
        return _REFERENCE.sub(lambda found: self._look_up(found, keep_unset), value)

    def path(self, value: str) -> Path:
        return self.project / os.path.expanduser(self.fill(value))

    def required(self, name: str) -> str:
        if name not in self._values:
            raise HostError(f"it needs the environment variable {name}, which is not set.")
        return self._values[name]

    def _look_up(self, reference: re.Match[str], keep_unset: bool) -> str:
        kind, name, default = reference.groups()
        if kind == "input":
            raise HostError(f"only VS Code can ask for {reference[0]}. Use ${{env:NAME}}.")
        if kind == "env" or default is not None:
            return self._values.get(name) or default or ""
        return self._values.get(name, reference[0]) if keep_unset else self.required(name)


def _local(name: str, written: _Written, variables: _Variables) -> Entry:
    if not written.command:
        raise HostError('it has neither a "command" nor a "url".')
    env = {key: os.environ[key] for key in written.env_vars if key in os.environ}
    if written.env_file:
        try:
            with variables.path(written.env_file).open(encoding="utf-8-sig") as file:
                env |= {key: value or "" for key, value in dotenv_values(stream=file).items()}
        except (OSError, ValueError) as error:
            raise HostError(f"its envFile is unreadable: {error}") from error
    env |= {key: variables.fill(value) for key, value in written.env.items() if value is not None}
    # An argument may hold a ${NAME} that is meant for the server or its shell to fill in.
    arguments = [variables.fill(argument, keep_unset=True) for argument in written.args]
    program = os.path.expanduser(variables.fill(written.command))
    return Entry(name, [program, *arguments], env, variables.path(written.cwd))


def _remote(name: str, written: _Written, variables: _Variables) -> Entry:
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
