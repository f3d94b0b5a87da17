"""The installed command, launched as a host launches it."""

import subprocess
import sys

import psutil

from quartet_mcp.client import Client
from quartet_mcp.links import Subprocess
from stand_ins.brave import KEY, PATH, BraveStandIn
from stand_ins.web import page, until
from stand_ins.web_samples import manual
from tests.support import installed, is_alive


def launch(site, **options):
    flags = ["--allow-host", "127.0.0.1", "--brave-url", site.add(PATH, BraveStandIn())]
    return Subprocess([installed("quartet-web-tools"), *flags], {"BRAVE_API_KEY": KEY}, **options)


async def test_a_whole_conversation(site, tmp_path):
    (tmp_path / "msgspec.py").write_text("raise SystemExit", encoding="utf-8")  # must not be run
    async with Client(launch(site, cwd=tmp_path)) as client:
        tools = await client.list_tools()
        found = await client.call_tool("web_search", {"query": "tides", "count": "1"})
        fetched = await client.call_tool("web_fetch", {"url": site.add("/", page(manual(1)))})
        prompt = await client.get_prompt("research", {"topic": "spring tides"})
    assert [tool["name"] for tool in tools] == ["web_search", "web_fetch"]
    assert all(tool["annotations"]["readOnlyHint"] for tool in tools)
    assert found["structuredContent"]["results"][0]["title"] == "Sample result 1"
    assert "## Section 0" in fetched["content"][0]["text"]
    for expected in ("spring tides", "web_search", "web_fetch", "Cite"):
        assert expected in prompt["messages"][0]["content"]["text"]


async def test_converters_never_see_the_key_and_end_when_the_server_is_killed(site):
    link = launch(site)
    async with Client(link) as client:
        await client.call_tool("web_fetch", {"url": site.add("/", page(manual(1)))})
        server = psutil.Process(link.process.pid)
        worker = server.children(recursive=True)[-1]
        assert "BRAVE_API_KEY" not in worker.environ()
        server.kill()
        await until(lambda: not is_alive(worker))


def test_starting_up_imports_nothing_heavy():
    program = (
        "import sys; from quartet_web_tools.server import Settings, create_server;"
        "create_server(Settings()); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], encoding="utf-8").split()
    assert "quartet_web_tools.server" in loaded
    heavy = {"httpx", "selectolax", "pypdfium2", "PIL", "protego", "anydoc", "feedparser"}
    assert not heavy & set(loaded)
