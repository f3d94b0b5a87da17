"""A copy of the project outside the checkout, and somewhere harmless for uv to install to."""

import shutil

import pytest

from tests.packaging.support import run
from tests.support import ROOT


@pytest.fixture(scope="session")
def clone(tmp_path_factory):
    """The packages as they are now, committed or not, in a repository of their own."""
    folder = tmp_path_factory.mktemp("clone")
    shutil.copytree(ROOT / "packages", folder / "packages", ignore=shutil.ignore_patterns("*.pyc"))
    shutil.copy(ROOT / "pyproject.toml", folder)
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    run("git", "-C", folder, "init")
    run("git", "-C", folder, "add", ".")
    run("git", "-C", folder, *identity, "commit", "--no-gpg-sign", "-m", "Copy the packages")
    return folder


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("UV_TOOL_DIR", str(tmp_path / "tools"))
    monkeypatch.setenv("UV_TOOL_BIN_DIR", str(tmp_path / "bin"))
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    monkeypatch.delenv("UV_PROJECT_ENVIRONMENT", raising=False)
