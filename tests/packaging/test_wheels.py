"""No documented install needs a compiler: each resolves to wheels on every platform."""

import pytest

from quartet_host.config.own_servers import NAMES
from tests.packaging.support import run

pytestmark = pytest.mark.packaging

PLATFORMS = [
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
    "x86_64-pc-windows-msvc",
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
]


@pytest.fixture(params=PLATFORMS)
def only_wheels(request, monkeypatch):
    """The flags that make uv fail unless everything has a wheel for this platform."""
    monkeypatch.setenv("MACOSX_DEPLOYMENT_TARGET", "13.0")
    return ["--python-platform", request.param, "--only-binary", ":all:"]


@pytest.fixture(scope="module")
def locked(clone, tmp_path_factory):
    """The exact versions that `uv run` installs in a clone, for the product and its tests."""
    path = tmp_path_factory.mktemp("locked") / "requirements.txt"
    run("uv", "export", "--project", clone, "--no-hashes", "--no-emit-workspace", "-o", path)
    return path


@pytest.mark.parametrize("python", ["3.11", "3.14"])
def test_the_run_and_test_commands(locked, only_wheels, python):
    resolved = run("uv", "pip", "compile", locked, "--python-version", python, *only_wheels)
    assert "pytest==" in resolved


@pytest.mark.parametrize("package", [*NAMES, "host", "shared"])
def test_each_package_alone_with_its_extras(clone, only_wheels, package, tmp_path):
    """`uv tool install` takes the newest versions whether or not they have wheels, so pin those."""
    project = clone / "packages" / package / "pyproject.toml"
    newest = run("uv", "pip", "compile", project, "--all-extras", *only_wheels[:2])
    pins = [line for line in newest.splitlines() if "==" in line and not line.startswith("#")]
    assert any(pin.startswith("msgspec==") for pin in pins)
    (tmp_path / "pins.txt").write_text("\n".join(pins), encoding="utf-8")
    run("uv", "pip", "compile", "pins.txt", *only_wheels)
