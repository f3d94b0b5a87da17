"""The variables in a config file: ${NAME}, ${NAME:-default}, ${env:NAME} and the editors' own."""

import os
import re
from pathlib import Path

import msgspec

from quartet_host.config.file import ConfigFile
from quartet_host.errors import HostError

Scalar = str | int | float | bool  # people leave the quotes off a port or a switch

_PROJECT_FOLDERS = (".vscode", ".cursor", ".gemini", ".codex")
_REFERENCE = re.compile(r"\$\{(?:(env|input):)?([\w./-]+)(?::-([^}]*))?\}")
_BARE_REFERENCE = re.compile(r"\$([A-Za-z_]\w*)")


class Variables:
    def __init__(self, file: ConfigFile) -> None:
        path = file.path.absolute()
        self._is_codex = file.is_toml  # Codex has no variables in values
        self._is_gemini = path.parent.name == ".gemini"  # the only host that also reads $NAME
        self._project = _project_of(path)
        self._values = dict(os.environ) | {
            "workspaceFolder": str(self._project),
            "workspaceFolderBasename": self._project.name,
            "userHome": str(Path.home()),
            "pathSeparator": os.sep,
            "/": os.sep,
        }

    def fill(self, value: Scalar, *, keep_unset: bool = False) -> str:
        if not isinstance(value, str):
            return msgspec.json.encode(value).decode()
        if self._is_codex:
            return value
        if self._is_gemini:
            value = _BARE_REFERENCE.sub(_with_braces_if_set, value)
        return _REFERENCE.sub(lambda found: self._look_up(found, keep_unset), value)

    def path(self, value: str) -> Path:
        return self._project / os.path.expanduser(self.fill(value))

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


def _project_of(config: Path) -> Path:
    """The folder that a project's config belongs to. For any other, the current folder."""
    folder = config.parent
    if config.name == ".mcp.json":
        return folder
    is_user_level = folder.parent == Path.home()
    return folder.parent if folder.name in _PROJECT_FOLDERS and not is_user_level else Path.cwd()


def _with_braces_if_set(reference: re.Match[str]) -> str:
    name = reference[1]
    return f"${{{name}}}" if name in os.environ else reference[0]
