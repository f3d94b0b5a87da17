"""The desktop hosts: where each keeps its servers, and how it spells an entry."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class App:
    title: str
    user_file: Callable[[], Path]
    project_file: str | None = None
    section: str = "mcpServers"
    extra_keys: dict[str, object] = field(default_factory=dict)
    # How an entry says "take the variable NAME from the environment", if `env` can say it.
    reference: str | None = None
    # Or the key that lists such variables.
    passes_variables_in: str | None = None
    # The files that the host used before it moved its config, and still reads.
    older: "App | None" = None
    # What the user must still do after an install.
    advice: str = ""

    def user_files(self) -> list[Path]:
        """The user-level files that exist, oldest first, or else where one is expected."""
        known = [app.user_file() for app in (self.older, self) if app]
        return [path for path in known if path.exists()] or [self.user_file()]


def application_data() -> Path:
    """Where desktop applications built on Electron keep their settings."""
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Application Support"
    if sys.platform == "win32":
        return _folder("APPDATA", "AppData/Roaming")
    return _folder("XDG_CONFIG_HOME", ".config")


def _folder(variable: str, under_home: str = "") -> Path:
    return Path(os.environ.get(variable) or Path.home() / under_home)


def _claude_desktop_file() -> Path:
    # Windows gives an MSIX install its own copy of the roaming folder, and that one is read.
    packaged = _folder("LOCALAPPDATA", "AppData/Local").glob(
        "Packages/Claude_*/LocalCache/Roaming/Claude"
    )
    return next(packaged, application_data() / "Claude") / "claude_desktop_config.json"


APPS = {
    "claude-desktop": App("Claude Desktop", _claude_desktop_file),
    "claude-code": App(
        "Claude Code",
        lambda: _folder("CLAUDE_CONFIG_DIR") / ".claude.json",
        ".mcp.json",
        extra_keys={"type": "stdio"},
        reference="${NAME:-}",
    ),
    "cursor": App(
        "Cursor",
        lambda: Path.home() / ".cursor" / "mcp.json",
        ".cursor/mcp.json",
        reference="${env:NAME}",
    ),
    "vscode": App(
        "VS Code",
        lambda: _folder("COPILOT_HOME", ".copilot") / "mcp-config.json",
        ".mcp.json",
        extra_keys={"type": "stdio"},
        reference="${NAME:-}",
        older=App(
            "VS Code",
            lambda: application_data() / "Code" / "User" / "mcp.json",
            ".vscode/mcp.json",
            section="servers",
            extra_keys={"type": "stdio"},
            reference="${env:NAME}",
        ),
    ),
    "codex": App(
        "Codex",
        lambda: _folder("CODEX_HOME", ".codex") / "config.toml",
        ".codex/config.toml",
        section="mcp_servers",
        extra_keys={"startup_timeout_sec": 30},
        passes_variables_in="env_vars",
    ),
    "gemini": App(
        "Gemini CLI",
        lambda: _folder("GEMINI_CLI_HOME") / ".gemini" / "settings.json",
        ".gemini/settings.json",
        reference="${NAME}",
        advice="Gemini CLI starts servers only in a trusted folder. Trust it when Gemini asks.",
    ),
}
