"""Each server installs alone, outside the checkout, in each documented way."""

import json
import os
import re
import shutil
import subprocess
import tomllib
from importlib import metadata
from pathlib import Path

import pytest

from quartet_host.config.own_servers import NAMES
from tests.packaging.support import assert_answers, run, variables_for
from tests.support import ROOT

pytestmark = pytest.mark.packaging
each_server = pytest.mark.parametrize("server", NAMES)


@pytest.fixture(scope="module")
def wheels(clone, tmp_path_factory):
    """Built by way of the source distributions, so that those are proved too."""
    folder = tmp_path_factory.mktemp("dist")
    for package in ("shared", *NAMES):
        run("uv", "build", "-o", folder, clone / "packages" / package)
    return {path.name.split("-")[0].replace("_", "-"): path for path in folder.glob("*.whl")}


def names_in(requirements):
    always = (line for line in requirements if "extra ==" not in line)
    return {re.match(r"[\w-]+", line)[0].lower().replace("_", "-") for line in always}


def needs(package):
    text = (ROOT / "packages" / package / "pyproject.toml").read_text(encoding="utf-8")
    project = tomllib.loads(text)["project"]
    for_servers = project["optional-dependencies"].get("outbound", [])  # the protocol's extra
    return names_in(project["dependencies"] + for_servers)


def command_of(name):
    return next(Path("bin").absolute().glob(f"{name}*"))


@each_server
async def test_from_wheels_with_no_other_servers_dependencies(server, wheels):
    name = f"quartet-{server}"
    run("uv", "tool", "install", wheels[name], "--with", wheels["quartet-mcp"])
    await assert_answers(server, [command_of(name)], variables_for(server))

    folder = next(Path("tools", name).rglob("site-packages"))
    present = {names_in([d.name]).pop(): d for d in metadata.distributions(path=[str(folder)])}
    assert {each for each in present if each.startswith("quartet")} == {name, "quartet-mcp"}
    # A library's own needs are not ours to choose, though another server may share them.
    by_libraries = [d.requires or [] for each, d in present.items() if "quartet" not in each]
    own = needs(server).union([name], needs("shared"), *map(names_in, by_libraries))
    others = {"uvicorn"}.union(*map(needs, (*NAMES, "host"))) - own
    assert {"aiosqlite", "pillow", "selectolax"} & others
    assert not others & set(present)


@each_server
async def test_uvx_from_a_git_url(server, clone):
    source = f"git+{clone.as_uri()}#subdirectory=packages/{server}"
    command = ["uvx", "--from", source, f"quartet-{server}"]
    await assert_answers(server, command, variables_for(server))


@each_server
async def test_uvx_from_a_path(server, clone):
    command = ["uvx", "--from", clone / "packages" / server, f"quartet-{server}"]
    await assert_answers(server, command, variables_for(server))


async def test_the_host_as_a_tool_writes_entries_that_outlive_the_clone(clone, tmp_path):
    run("git", "clone", clone, "short-lived")
    run("uv", "tool", "install", "./short-lived/packages/host")
    Path("short-lived").rename("gone")
    quartet = command_of("quartet")
    run(quartet, "tour")
    run(quartet, "install", "cursor", "orders", "--project")
    written = json.loads(Path(".cursor/mcp.json").read_text(encoding="utf-8"))
    command = Path(written["mcpServers"]["quartet-orders"]["command"])
    assert command.is_relative_to(tmp_path / "tools")
    await assert_answers("orders", [command], {})

    chat = [quartet, "chat", "--base-url=http://127.0.0.1/v1", "--model=m", "--server=orders"]
    without_sdk = subprocess.run(chat, input="", capture_output=True, encoding="utf-8")
    assert "host[openai]" in without_sdk.stderr


def test_the_host_under_uvx_never_writes_a_path_into_the_cache(clone, monkeypatch):
    uvx = shutil.which("uvx")
    folders = [f for f in os.get_exec_path() if not shutil.which("quartet-orders", path=f)]
    monkeypatch.setenv("PATH", os.pathsep.join(folders))
    words = ["quartet", "install", "cursor", "orders", "--project", "--print"]
    command = [uvx, "--from", clone / "packages" / "host", *words]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stdout) == (1, "")
    assert "uv tool install" in done.stderr
