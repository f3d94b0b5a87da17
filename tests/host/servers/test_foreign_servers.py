"""The host with servers that we did not write, and with servers behind a URL."""

import contextlib
import os
import socket
import subprocess
import sys

import pytest

from tests.host.model_endpoint import Anthropic
from tests.host.support import HERE, python, quartet, wait_until, write_config
from tests.support import NODE, NODE_MODULES, installed

EVERYTHING = str(NODE_MODULES / "@modelcontextprotocol" / "server-everything" / "dist" / "index.js")
SDK_SERVER = str(HERE / "sdk_server.py")


@contextlib.contextmanager
def serving(*command, **env):
    """Run a command, with a free loopback port as its last argument, and give its endpoint."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = probe.getsockname()

    def is_listening():
        assert server.poll() is None
        with socket.socket() as knock:
            return knock.connect_ex(address) == 0

    with subprocess.Popen([*command, str(address[1])], env=os.environ | env) as server:
        try:
            wait_until(is_listening)
            yield f"http://127.0.0.1:{address[1]}/mcp"
        finally:
            server.terminate()


def test_a_server_on_the_official_python_sdk():
    arguments = ["label=007", "count=3", "tags=one", "ratio=0.5"]
    with serving(sys.executable, SDK_SERVER) as url:
        servers = {"piped": {"command": sys.executable, "args": [SDK_SERVER]}, "web": {"url": url}}
        both = ["--config", write_config(**servers)]
        for name in servers:
            run = quartet("call", f"{name}/describe", *arguments, *both)
            assert run.stdout == "('007', 3, ['one'], 0.5)\n", run.stderr
        assert quartet("read", "greeting://you", "--server=web", *both).stdout == "Hello, you!\n"
        assert quartet("prompt", "web/review", "code=x", *both).stdout == "Review this: x\n"


def test_a_url_entry_sends_its_headers(monkeypatch):
    token = "a-sample-token-that-is-long-enough-to-be-taken"
    monkeypatch.setenv("SHOP_TOKEN", token)
    with serving(installed("quartet-orders"), "--http", QUARTET_TOKEN=token) as url:
        shop = {"url": url, "headers": {"Authorization": "Bearer ${SHOP_TOKEN}"}}
        path = write_config(shop=shop, stranger={"url": url})
        run = quartet("call", "get_order_status", "order_id=1042", "--config", path, "--wire")
        monkeypatch.setenv("QUARTET_URL_TOKEN", token)
        assert "get_order_status" in quartet("list", "--url", url).stdout
    assert "DHL" in run.stdout
    assert "401" in run.stderr.partition("Could not start stranger")[2].splitlines()[0]
    assert token not in run.stderr


def test_url_needs_no_config_and_follows_the_sdks_redirect():
    with serving(sys.executable, SDK_SERVER) as url:
        assert quartet("read", "greeting://you", "--url", f"{url}/").stdout == "Hello, you!\n"
        shown = quartet("call", "describe", "--help", "--url", url).stdout
    assert "tags (list of string; required)" in shown and "ratio (number)" in shown


@pytest.mark.packaging
@pytest.mark.parametrize("version", ["1.6.0", "1.9.3"])
def test_a_server_on_an_sdk_that_crashes_on_the_probe(version):
    install = ["uv", "pip", "install", "--quiet", "--python", sys.executable, "--target", "sdk"]
    subprocess.run([*install, f"mcp=={version}", "pydantic<2.12"], check=True)
    code = (
        "import sys; sys.path.insert(0, 'sdk'); from mcp.server.fastmcp import FastMCP\n"
        "server = FastMCP('old'); server.tool('greet')(lambda: 'Hello.'); server.run()"
    )
    run = quartet("call", "greet", "--config", write_config(old=python(code)))
    assert (run.stdout, run.stderr) == ("Hello.\n", "")


@pytest.fixture
def everything():
    return ["--config", write_config(everything={"command": NODE, "args": [EVERYTHING]})]


@pytest.mark.node
def test_server_everything_by_hand(everything):
    listed = quartet("list", *everything)
    assert listed.returncode == 0, listed.stderr
    assert "get-sum(a, b)" in listed.stdout
    assert "is 5" in quartet("call", "get-sum", "a=2", "b=3", *everything).stdout
    assert "Resource 1" in quartet("read", "demo://resource/dynamic/text/1", *everything).stdout
    assert "Oslo" in quartet("prompt", "args-prompt", "city=Oslo", *everything).stdout
    slow = quartet("call", "trigger-long-running-operation", "duration=1", "steps=2", *everything)
    assert "1/2" in slow.stderr


@pytest.mark.node
def test_server_everything_in_a_chat(everything, monkeypatch):
    monkeypatch.setenv("QUARTET_CHAT_API_KEY", "the-models-key")
    calls = ["get-tiny-image", "get-env", "get-resource-links", "trigger-elicitation-request"]
    with Anthropic([(name, {}) for name in calls], "Done.") as endpoint:
        flags = [*everything, *endpoint.flags, "--allow=everything/*"]
        run = quartet("chat", "Go.", *flags, typed="Sample Name\n" + "\n" * 30)
    assert run.stdout == "Done.\n", run.stderr
    _, environment, links, form = (text for text, _ in endpoint.results())
    assert endpoint.images()[0].startswith(b"\x89PNG")
    assert "PATH" in environment and "the-models-key" not in environment
    assert "demo://resource" in links
    assert "Sample Name" in form
