"""The official conformance suite, with no list of expected failures."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import NODE, NODE_MODULES, listening

SUITE = NODE_MODULES / "@modelcontextprotocol" / "conformance" / "dist" / "index.js"
HEADER_SCENARIOS = {"http-header-validation", "http-custom-header-server-validation"}


@pytest.mark.node
@pytest.mark.parametrize(
    ("version", "required", "also"),
    [("2026-07-28", 37, HEADER_SCENARIOS), ("2025-11-25", 30, set())],
)
def test_every_required_scenario_passes(version, required, also, tmp_path):
    with listening([sys.executable, Path(__file__).with_name("server.py")]) as server:
        command = [NODE, SUITE, "server", "--url", server.url, "--requirements", version]
        run = subprocess.run([*command, "-o", tmp_path], capture_output=True, encoding="utf-8")
    summary = run.stdout.partition("=== SUMMARY ===")[2]
    passed = set(re.findall(r"^✓ (\S+): [1-9]", summary, re.MULTILINE))
    unscored = set(re.findall(r"^  . (\S+) \(", summary, re.MULTILINE))
    assert run.returncode == 0, summary or run.stderr
    assert len(passed - unscored) == required
    assert also <= passed
    assert not [path for path in tmp_path.rglob("checks.json") if warns(path, passed - unscored)]


def warns(path, scenarios):
    is_scored = any(path.parent.name.startswith(f"server-{name}-2") for name in scenarios)
    return is_scored and '"WARNING"' in path.read_text(encoding="utf-8")
