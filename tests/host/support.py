"""Running the real `quartet` command against configs that the tests write."""

import json
import subprocess
import sys
import time
from pathlib import Path

from tests.support import installed

HERE = Path(__file__).parent


def quartet(*words, typed="", command=None, timeout=120):
    return subprocess.run(
        [command or installed("quartet"), *map(str, words)],
        input=typed,
        capture_output=True,
        encoding="utf-8",
        timeout=timeout,
    )


def lab(**entry):
    """An entry for the server in lab_server.py."""
    return {"command": sys.executable, "args": [str(HERE / "lab_server.py")], **entry}


def python(code, **entry):
    return {"command": sys.executable, "args": ["-c", code], **entry}


def write_config(**servers):
    path = Path("servers.json").absolute()
    path.write_text(json.dumps({"mcpServers": servers}), encoding="utf-8")
    return path


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
