"""Build a Claude Desktop bundle (.mcpb) for each server: `uv run scripts/build_bundles.py`.

A bundle is a zip of a manifest and a tiny uv project that depends on two wheels, the server's
and the protocol package's. On the user's machine uv fetches the right builds of the rest.
"""

import argparse
import asyncio
import json
import subprocess
import tempfile
import tomllib
import typing
import zipfile
from pathlib import Path

import tomlkit

from quartet_host.config import own_servers
from quartet_host.config.entry import Entry
from quartet_host.servers.host import Host
from quartet_mcp.settings import Option
from quartet_mcp.wire.jsonrpc import Json

ROOT = Path(__file__).resolve().parent.parent
# Of the outside services that a server can send the user's words or places to.
PRIVACY_POLICIES = {
    "weather": [
        "https://open-meteo.com/en/terms#privacy",
        "https://www.met.no/en/About-us/privacy",
        "https://www.komoot.com/privacy",  # Photon
        "https://www.weather.gov/privacy",
        "https://www.canada.ca/en/transparency/privacy.html",
        "https://brightsky.dev/",
    ],
    "orders": ["https://www.shopify.com/legal/privacy"],
    "web-tools": ["https://api-dashboard.search.brave.com/privacy-policy"],
    "notes": [],
}


def build(server: str, folder: Path) -> Path:
    package = ROOT / "packages" / server
    project = tomllib.loads((package / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    module, function = project["scripts"][project["name"]].split(":")
    bundle = folder / f"{project['name']}-{project['version']}.mcpb"
    described = manifest(server, project)
    with tempfile.TemporaryDirectory() as scratch:
        for source in (ROOT / "packages" / "shared", package):
            subprocess.run(["uv", "build", "--quiet", "--wheel", "-o", scratch, source], check=True)
        wheels = sorted(Path(scratch).glob("*.whl"))
        with zipfile.ZipFile(bundle, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("manifest.json", json.dumps(described, indent=2))
            archive.writestr("pyproject.toml", tomlkit.dumps(uv_project(project, wheels)))
            archive.writestr("server.py", f"from {module} import {function}\n\n{function}()\n")
            archive.write(ROOT / "LICENSE", "LICENSE")
            for wheel in wheels:
                archive.write(wheel, f"wheels/{wheel.name}")
    return bundle


def uv_project(project: Json, wheels: list[Path]) -> Json:
    # Both are named as files, so that uv never looks either up in a package index.
    sources = {wheel.name.split("-")[0]: {"path": f"wheels/{wheel.name}"} for wheel in wheels}
    dependencies = list(sources)
    if "sql" in project["optional-dependencies"]:  # the user cannot add an extra to a bundle
        dependencies.append(f"{project['name']}[sql]")
    return {
        "project": {
            "name": f"{project['name']}-bundle",
            "version": project["version"],
            "requires-python": project["requires-python"],
            "dependencies": dependencies,
        },
        "tool": {"uv": {"compile-bytecode": True, "sources": sources}},
    }


def manifest(server: str, project: Json) -> Json:
    options = own_servers.settings(server)
    return {
        "manifest_version": "0.4",
        "name": project["name"],
        "display_name": f"Quartet {server.replace('-', ' ').title()}",
        "version": project["version"],
        "description": project["description"],
        "author": {"name": "Quartet"},
        "license": project["license"],
        "privacy_policies": PRIVACY_POLICIES[server],
        "server": {
            "type": "uv",
            "entry_point": "server.py",
            "mcp_config": {
                "command": "uv",
                "args": ["run", "--directory", "${__dirname}", "server.py"],
                "env": {option.variable: f"${{user_config.{option.name}}}" for option in options},
            },
        },
        "tools": asyncio.run(tools(server)),
        "prompts_generated": True,
        "user_config": {option.name: user_setting(option) for option in options},
        "compatibility": {
            "platforms": ["darwin", "linux", "win32"],
            "runtimes": {"python": project["requires-python"]},
        },
    }


def user_setting(option: Option) -> Json:
    """A field of the bundle's settings form.

    Each has a default, if only "": without one, the host passes on the placeholder itself.
    """
    kind, default, description = "string", option.default, option.help
    if option.type is Path:
        kind = "directory" if own_servers.takes_folder(option) else "file"
    elif isinstance(default, int | float):
        kind = "boolean" if isinstance(default, bool) else "number"
    elif option.repeats:
        description += " Separate several with commas."
    elif typing.get_origin(option.type) is typing.Literal:
        description += f" One of: {', '.join(typing.get_args(option.type))}."
    return {
        "type": kind,
        "title": option.variable if option.secret else option.name.replace("_", " ").capitalize(),
        "description": description,
        "default": "" if default in (None, ()) else default,
        "sensitive": option.secret,
    }


async def tools(server: str) -> list[Json]:
    async with Host([Entry(server, [own_servers.command(server)])]) as host:
        if not host.running:
            raise SystemExit(host.servers[0].failure)
        return [
            {"name": tool.name, "description": tool.definition["description"].split("\n\n")[0]}
            for tool in host.tools
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=ROOT / "dist", help="default: dist/")
    folder = parser.parse_args().out
    folder.mkdir(parents=True, exist_ok=True)
    for server in own_servers.NAMES:
        print(build(server, folder))


if __name__ == "__main__":
    main()
