"""What the tests of every package share."""

import contextlib
import os
import subprocess
import sysconfig
from pathlib import Path

import psutil

ROOT = Path(__file__).parent.parent
SHARED_DATA = ROOT.parent / "shared" / "data"  # outside recordings; tests skip without them
NODE_MODULES = ROOT / "tests" / "interop" / "node_modules"
NODE = str(NODE_MODULES / "node" / "bin" / "node")


def installed(command):
    """The path of one of the workspace's commands."""
    return str(Path(sysconfig.get_path("scripts"), command))


def is_alive(process):
    """An orphan that has ended stays a zombie until something reaps it."""
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def fuzz_count(default):
    """How many inputs a fuzz test tries. QUARTET_FUZZ raises it for a long run."""
    return int(os.environ.get("QUARTET_FUZZ", default))


@contextlib.contextmanager
def listening(command, env=None, address="0"):
    """Run a server with `--http` on a free port. Yields the process, with its `url`."""
    with subprocess.Popen(
        [*command, "--http", address], env=os.environ | (env or {}), stderr=subprocess.PIPE
    ) as process:
        try:
            process.announcement = process.stderr.readline().decode()
            assert " is listening at " in process.announcement, process.announcement
            process.url = process.announcement.split()[-1]
            yield process
        finally:
            process.terminate()
            process.communicate()
