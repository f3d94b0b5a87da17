"""The servers that we measure against. `npm install` in this folder fetches the Node ones."""

from pathlib import Path

HERE = Path(__file__).parent


def node_module(name: str) -> Path:
    return HERE / "node_modules" / name


NODE = str(node_module("node") / "bin" / "node")
