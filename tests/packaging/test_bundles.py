"""The desktop bundles: valid for the official tool, and answering once unpacked."""

import json
import sys
from pathlib import Path

import pytest

from quartet_host.config import own_servers
from tests.packaging.support import assert_answers, run, settings_for
from tests.support import NODE, NODE_MODULES, ROOT

pytestmark = [pytest.mark.packaging, pytest.mark.node]
MCPB = NODE_MODULES / "@anthropic-ai" / "mcpb" / "dist"
SECRETS = {
    "weather": ["OPEN_METEO_API_KEY"],
    "web-tools": ["BRAVE_API_KEY"],
    "orders": [
        *("SHOPIFY_CLIENT_ID", "SHOPIFY_CLIENT_SECRET", "SHOPIFY_ACCESS_TOKEN"),
        *("WOOCOMMERCE_KEY", "WOOCOMMERCE_SECRET", "ORDERS_DATABASE_URL"),
    ],
}
PICKERS = {
    "orders": {"source": "directory", "layout": "file"},
    "notes": {"folder": "directory", "db": "file"},
}


@pytest.fixture(scope="module")
def bundles(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundles")
    run(sys.executable, ROOT / "scripts" / "build_bundles.py", "--out", folder)
    return folder


@pytest.mark.parametrize("server", own_servers.NAMES)
async def test_a_bundle_validates_and_answers(server, bundles):
    (bundle,) = bundles.glob(f"quartet-{server}-*.mcpb")
    folder = Path("un packed").absolute()
    run(NODE, MCPB / "cli" / "cli.js", "unpack", bundle, folder)
    run(NODE, MCPB / "cli" / "cli.js", "validate", folder / "manifest.json")

    manifest = json.loads((folder / "manifest.json").read_text(encoding="utf-8"))
    assert bool(manifest["privacy_policies"]) == (server != "notes")
    form = manifest["user_config"]
    pickers = {name: f["type"] for name, f in form.items() if f["type"] in ("file", "directory")}
    assert pickers == PICKERS.get(server, {})
    assert list(form) == [option.name for option in own_servers.settings(server)]
    assert [f["title"] for f in form.values() if f["sensitive"]] == SECRETS.get(server, [])

    script, filled_in = Path(__file__).with_name("launch_config.mjs"), settings_for(server)
    launch = json.loads(run(NODE, script, MCPB / "index.js", folder, json.dumps(filled_in)))
    assert "${" not in json.dumps(launch)  # a field left blank must not become its placeholder
    await assert_answers(server, [launch["command"], *launch["args"]], launch["env"])
    assert any(folder.rglob("sqlalchemy")) == (server == "orders")
