"""The official suite's client scenarios: every required one that needs no OAuth sign-in."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support import NODE, NODE_MODULES

pytestmark = pytest.mark.node
SUITE = NODE_MODULES / "@modelcontextprotocol" / "conformance"
CLIENT = shlex.join([sys.executable, str(Path(__file__).with_name("conformance_client.py"))])
SCENARIOS = {
    "2026-07-28": [
        "tools_call",
        "request-metadata",
        "sep-2322-client-request-state",
        "http-standard-headers",
        "http-custom-headers",
        "http-invalid-tool-headers",
        "json-schema-ref-no-deref",
    ],
    "2025-11-25": ["initialize", "tools_call", "elicitation-sep1034-client-defaults", "sse-retry"],
}


@pytest.mark.parametrize("version", SCENARIOS)
def test_no_required_scenario_is_left_out(version):
    required = yaml.safe_load((SUITE / "requirements" / f"{version}.yaml").read_bytes())["client"]
    assert [name for name in required if not name.startswith("auth/")] == SCENARIOS[version]


@pytest.mark.parametrize(
    ("version", "scenario"),
    [(version, name) for version in SCENARIOS for name in SCENARIOS[version]],
)
def test_a_scenario_passes(version, scenario, tmp_path):
    suite = [NODE, SUITE / "dist" / "index.js", "client", "--command", CLIENT, "-o", tmp_path]
    chosen = ["--scenario", scenario, "--spec-version", version]
    run = subprocess.run([*suite, *chosen], capture_output=True, encoding="utf-8")
    assert run.returncode == 0, run.stdout + run.stderr
    (report,) = tmp_path.rglob("checks.json")
    statuses = {check["status"] for check in json.loads(report.read_bytes())}
    assert "SUCCESS" in statuses and not statuses & {"FAILURE", "WARNING"}
