"""Every test here runs in a scratch home folder, with none of the user's keys or settings."""

import os

import pytest

_USERS_OWN = ("QUARTET_", "ANTHROPIC_", "OPENAI_", "BRAVE_", "OPEN_METEO_", "XDG_")
_USERS_OWN += ("SHOPIFY_", "WOOCOMMERCE_", "ORDERS_")
_MOVED_HOMES = ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME", "GEMINI_CLI_HOME")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in list(os.environ):
        if (name.startswith(_USERS_OWN) and name != "QUARTET_FUZZ") or name in _MOVED_HOMES:
            monkeypatch.delenv(name)
    home, project = tmp_path / "home", tmp_path / "project"
    home.mkdir(mode=0o700)
    project.mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    monkeypatch.setenv("APPDATA", str(home / "AppData" / "Roaming"))
    monkeypatch.setenv("LOCALAPPDATA", str(home / "AppData" / "Local"))
    monkeypatch.setenv("NO_PROXY", "*")
    monkeypatch.chdir(project)
    return home
