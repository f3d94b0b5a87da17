"""The servers that we measure against. `npm install` in this folder fetches the Node ones."""

import sys
from pathlib import Path

HERE = Path(__file__).parent


def node_module(name: str) -> Path:
    return HERE / "node_modules" / name


NODE = str(node_module("node") / "bin" / "node")

ONE_TOOL_SERVERS = {
    "Quartet": [sys.executable, str(HERE / "quartet_server.py")],
    "TypeScript SDK": [NODE, str(HERE / "typescript_sdk.mjs")],
    "Python SDK": [sys.executable, str(HERE / "python_sdk.py")],
    "FastMCP": [sys.executable, str(HERE / "fastmcp_server.py")],
}
"""Each answers `get_order_status` from a dictionary, with the same result."""
FLOOR = [sys.executable, str(HERE / "floor.py")]
