"""The client against servers that are slow, old, dead or noisy."""

import asyncio
import sys

import psutil
import pytest

from quartet_mcp import client as client_module
from quartet_mcp.client import Client
from quartet_mcp.links import InProcess, Subprocess
from quartet_mcp.wire.revisions import VERSION
from tests.shared.wire import LAB, VERSIONS, text_of
from tests.support import is_alive

OLD_SERVER = """
import json, os, sys
print("Welcome to a banner that is not JSON", flush=True)
for request in map(json.loads, sys.stdin):
    reply = {"jsonrpc": "2.0", "id": request.get("id")}
    if request["method"] == "initialize":
        about = {"name": " ".join(sorted(name for name in os.environ if "KEY" in name))}
        reply["result"] = {"protocolVersion": "2024-11-05", "serverInfo": about}
    elif sys.argv[1] == "silent" or "id" not in request:
        continue
    else:
        reply["error"] = {"code": -32601, "message": "Method not found"}
    print(json.dumps(reply), flush=True)
"""


async def test_the_probe_finds_the_current_revision():
    async with Client(link := Subprocess(LAB)) as client:
        assert (client.version, client.server_info["name"]) == (VERSION, "lab")
    assert client.closed and link.process.returncode == 0


@pytest.mark.parametrize("manner", ["silent", "refusing"])
async def test_an_old_server_gets_a_handshake_and_only_its_own_keys(manner, monkeypatch):
    monkeypatch.setattr(client_module, "_SECONDS_TO_PROBE", 0.3)
    monkeypatch.setenv("OTHER_KEY", "secret")
    link = Subprocess([sys.executable, "-c", OLD_SERVER, manner], env={"OWN_KEY": "x"})
    async with Client(link) as client:
        assert (client.version, client.server_info["name"]) == ("2024-11-05", "OWN_KEY")


async def test_a_server_that_cannot_start_says_why():
    with pytest.raises(ConnectionError, match="no-such-program"):
        await Client(Subprocess(["no-such-program"])).__aenter__()
    link = Subprocess([sys.executable, "-c", "raise SystemExit('bad config')"])
    with pytest.raises(ConnectionError, match="status 1"):
        await Client(link).__aenter__()
    assert link.stderr.strip() == "bad config"


async def test_a_server_that_dies_fails_its_calls():
    async with Client(link := Subprocess(LAB)) as client:
        with pytest.raises(ConnectionError, match="exited"):
            await client.call_tool("wait", {"seconds": 600}, lambda _: link.process.kill())
        assert client.closed


async def test_a_server_that_ignores_end_of_input_is_stopped():
    link = Subprocess([sys.executable, "-c", OLD_SERVER + "import time; time.sleep(600)", ""])
    async with Client(link):
        pass
    assert link.process.returncode


@pytest.mark.parametrize("version", VERSIONS[:2])
async def test_a_time_out_cancels_the_request(server, version):
    async with Client(InProcess(server), version, timeout=0.3) as client:
        with pytest.raises(TimeoutError, match="tools/call"):
            await client.call_tool("wait", {"seconds": 600})
        await asyncio.sleep(0.01)
        assert text_of(await client.call_tool("history")) == "cancelled"


@pytest.mark.parametrize("version", VERSIONS[:2])
async def test_the_users_thinking_time_is_not_held_against_the_server(server, version):
    async def slow_user(params):
        await asyncio.sleep(0.6)
        return {"action": "decline"}

    async with Client(InProcess(server), version, on_question=slow_user, timeout=0.3) as client:
        assert text_of(await client.call_tool("erase", {"what": "all"})) == "kept"


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
async def test_a_server_behind_a_launcher_is_stopped_too():
    stubborn = [sys.executable, "-c", OLD_SERVER + "import time; time.sleep(600)", ""]
    async with Client(link := Subprocess(["sh", "-c", '"$@"; true', "sh", *stubborn])):
        (server,) = psutil.Process(link.process.pid).children()
    async with asyncio.timeout(30):  # its pipes close a moment before it is quite gone
        while is_alive(server):
            await asyncio.sleep(0.01)


async def test_a_failing_callback_loses_no_reply(caplog):
    async with Client(Subprocess(LAB)) as client:
        result = await client.call_tool("wait", {"seconds": 0}, lambda report: report["nothing"])
    assert text_of(result) == "done"
    assert "KeyError" in caplog.text


async def test_pings_do_not_hold_the_time_out_off_and_a_bad_line_is_named():
    class Pinging(InProcess):
        async def open(self, deliver, lost):
            self.deliver = deliver

        async def send(self, message):
            ping = b'{"jsonrpc":"2.0","id":"p","method":"ping"}'
            asyncio.get_running_loop().call_later(0.02, self.deliver, ping)
            self.deliver(b'{"jsonrpc":"2.0","id":1,"result":null}')

    with pytest.raises(TimeoutError, match="a line that cannot be read"):
        await Client(Pinging(None), VERSION, timeout=0.2).__aenter__()
