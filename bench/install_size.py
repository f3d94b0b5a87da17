"""What each server takes on disk once installed alone, beside the Python SDKs."""

import subprocess
import sys
import tempfile
from pathlib import Path

from bench.driver import print_table
from tests.support import ROOT

SERVERS = ("orders", "notes", "weather", "web-tools")


def row(name: str, *requirements: str | Path) -> list[str]:
    with tempfile.TemporaryDirectory() as target:
        install = ["uv", "pip", "install", "-q", "--python", sys.executable, "--target", target]
        options = ["--no-sources", "--no-compile-bytecode"]
        subprocess.run([*install, *options, *requirements], check=True, cwd=ROOT)
        size = sum(path.stat().st_size for path in Path(target).rglob("*") if path.is_file())
        return [name, str(len(list(Path(target).glob("*.dist-info")))), f"{size / 1e6:.1f}"]


def main() -> None:
    packages = ROOT / "packages"
    rows = [row("quartet-mcp alone", packages / "shared")]
    rows += [row(name, packages / "shared", packages / name) for name in SERVERS]
    rows += [row("Python SDK alone", "mcp"), row("FastMCP alone", "fastmcp")]
    print_table("Install size, without bytecode", ["Install", "Distributions", "MB"], rows)


if __name__ == "__main__":
    main()
