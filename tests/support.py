"""What the tests of every package share."""

import os
import sysconfig
from pathlib import Path

ROOT = Path(__file__).parent.parent
SHARED_DATA = ROOT.parent / "shared" / "data"  # outside recordings; tests skip without them
NODE_MODULES = ROOT / "tests" / "interop" / "node_modules"
NODE = str(NODE_MODULES / "node" / "bin" / "node")


def installed(command):
    """The path of one of the workspace's commands."""
    return str(Path(sysconfig.get_path("scripts"), command))


def fuzz_count(default):
    """How many inputs a fuzz test tries. QUARTET_FUZZ raises it for a long run."""
    return int(os.environ.get("QUARTET_FUZZ", default))
