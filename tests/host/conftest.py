"""Every test here runs in a scratch home folder, with none of the user's keys or settings."""

import os
import signal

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


@pytest.fixture
def signals_not_ignored():
    """Start programs as a terminal does, however pytest itself was started.

    A background job ignores SIGINT, and nohup ignores SIGHUP. A child process inherits an
    ignored signal, but gets the default for one that has a handler.
    """
    numbers = (signal.SIGINT, signal.SIGHUP)
    ignored = [number for number in numbers if signal.getsignal(number) == signal.SIG_IGN]
    for number in ignored:
        signal.signal(number, lambda *_: None)
    yield
    for number in ignored:
        signal.signal(number, signal.SIG_IGN)
