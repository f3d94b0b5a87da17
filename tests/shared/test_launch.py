"""What each of the four servers imports before its first tool call."""

import importlib
import inspect
import os
import subprocess
import sys

import pytest

from quartet_mcp.wire.jsonrpc import encode
from tests.shared.wire import initialize, modern, old


@pytest.mark.parametrize("name", ["weather", "orders", "web_tools", "notes"])
def test_a_launch_imports_no_http_library_and_little_of_the_package(name, tmp_path):
    requests = [initialize(), old("tools/list"), modern("tools/list", id=2)]
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-c", f"import quartet_{name}.server as s; s.main()"],
        input=b"\n".join(map(encode, requests)),
        env=os.environ | {"QUARTET_NOTES_DB": str(tmp_path / "notes.db")},
        capture_output=True,
        timeout=100,
    )
    assert run.stdout.count(b'"result":') == len(requests)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.decode().splitlines()}
    assert not imported & {"uvicorn", "httpx", "jwt", "quartet_mcp.http"}
    ours = [importlib.import_module(each) for each in imported if each.startswith("quartet_mcp")]
    assert 1000 < sum(inspect.getsource(module).count("\n") for module in ours) < 2700
