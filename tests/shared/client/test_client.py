"""The client against servers that are slow, old, dead or noisy."""

import asyncio
import subprocess
import sys

import psutil
import pytest

from quartet_mcp import Context, Server
from quartet_mcp.client import Client, probe, timeouts
from quartet_mcp.links import InProcess, Subprocess
from quartet_mcp.wire.revisions import VERSION
from tests.shared.wire import LAB, VERSIONS, text_of
from tests.support import is_alive

WINDOWS = sys.platform == "win32"
OLD_SERVER = """
import json, os, sys
print("Welcome to a banner that is not JSON", flush=True)
for request in map(json.loads, sys.stdin):
    reply = {"jsonrpc": "2.0", "id": request.get("id")}
    if request["method"] == "initialize":
        about = {"name": " ".join(sorted(name for name in os.environ if "KEY" in name))}
        reply["result"] = {"protocolVersion": "2024-11-05", "serverInfo": about}
    elif sys.argv[1] == "crashing" and "id" in request:
        sys.exit("Unknown method")
    elif sys.argv[1] == "lingering" and "id" in request:
        sys.exit(sys.stdin.readline())
    elif sys.argv[1] == "silent" or "id" not in request:
        continue
    else:
        reply["error"] = {"code": -32601, "message": "Method not found"}
    print(json.dumps(reply), flush=True)
"""
INTERRUPTED_HOST = """
import asyncio, ctypes, os, signal, sys, threading
from quartet_mcp.client import Client
from quartet_mcp.links import Subprocess

async def main():
    interrupted = threading.Event()
    signal.signal(signal.SIGINT, lambda *_: interrupted.set())
    async with Client(Subprocess(sys.argv[1:])) as client:
        if sys.platform == "win32":  # to all of this terminal's processes, as the keys do
            ctypes.windll.kernel32.GenerateConsoleCtrlEvent(signal.CTRL_C_EVENT, 0)
        else:
            os.killpg(0, signal.SIGINT)
        while not interrupted.is_set():
            await asyncio.sleep(0.01)
        await asyncio.sleep(1)  # time for a server that got it too to end
        print((await client.call_tool("wait", {"seconds": 0}))["content"][0]["text"])

asyncio.run(main())
"""


async def test_the_probe_finds_the_current_revision():
    async with Client(link := Subprocess(LAB)) as client:
        assert (client.version, client.server_info["name"]) == (VERSION, "lab")
    assert client.closed and link.process.returncode == 0


@pytest.mark.parametrize("manner", ["silent", "refusing", "crashing", "lingering"])
async def test_an_old_server_gets_a_handshake_and_only_its_own_keys(manner, monkeypatch):
    monkeypatch.setattr(probe, "SECONDS_TO_ANSWER", 0.3 if manner == "silent" else 600)
    monkeypatch.setattr(probe, "SECONDS_TO_REPEAT", 0.1)
    monkeypatch.setenv("OTHER_KEY", "secret")
    link = Subprocess([sys.executable, "-c", OLD_SERVER, manner], env={"OWN_KEY": "x"})
    async with Client(link, timeout=600) as client:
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


def write_launcher(folder):
    """A script that runs a stubborn server as its child, as npx does."""
    (folder / "server.py").write_text(
        OLD_SERVER.replace('"serverInfo": about', '"serverInfo": {"pid": os.getpid()}')
        + "import time; time.sleep(600)",
        encoding="utf-8",
    )
    launch = f'"{sys.executable}" "{folder / "server.py"}" refusing\n'
    name, text = ("npx.cmd", f"@{launch}") if WINDOWS else ("npx", f"#!/bin/sh\n{launch}true\n")
    (folder / name).write_text(text, encoding="utf-8")
    (folder / name).chmod(0o755)


async def test_a_server_behind_a_launcher_is_stopped_too(tmp_path):
    write_launcher(tmp_path)
    async with Client(Subprocess(["npx"], env={"PATH": str(tmp_path)})) as client:
        server = psutil.Process(client.server_info["pid"])
    async with asyncio.timeout(30):  # its pipes close a moment before it is quite gone
        while is_alive(server):
            await asyncio.sleep(0.01)


def test_ctrl_c_reaches_the_host_and_not_its_servers():
    own_terminal = {"start_new_session": True}
    if WINDOWS:
        own_terminal = {"creationflags": subprocess.CREATE_NO_WINDOW}
    command = [sys.executable, "-c", INTERRUPTED_HOST, *LAB]
    run = subprocess.run(command, capture_output=True, text=True, timeout=60, **own_terminal)
    assert run.stdout == "done\n", run.stderr


async def test_a_program_in_the_current_folder_is_not_run_by_its_bare_name(tmp_path, monkeypatch):
    write_launcher(tmp_path)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ConnectionError, match="npx: No such program"):
        await Client(Subprocess(["npx"], env={"PATH": str(tmp_path / "bin")})).__aenter__()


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


@pytest.mark.parametrize("version", VERSIONS[:2])
async def test_progress_extends_the_time_out_but_not_for_ever(version, monkeypatch):
    server = Server("slow", version="1")

    @server.tool()
    async def work(steps: int, ctx: Context) -> str:
        """Report each step."""
        for step in range(steps):
            ctx.progress(step + 1)
            await asyncio.sleep(0.11)
        return "done"

    async with Client(InProcess(server), version, timeout=0.6) as client:
        assert text_of(await client.call_tool("work", {"steps": 8}, lambda _: None)) == "done"
        monkeypatch.setattr(timeouts, "MAX_EXTENSION", 0.5)
        with pytest.raises(TimeoutError):
            await client.call_tool("work", {"steps": 1000}, lambda _: None)


@pytest.mark.parametrize("version", VERSIONS[:2])
async def test_the_clients_extensions_reach_a_handler(version):
    server = Server("curious", version="1")

    @server.tool()
    async def extensions(ctx: Context) -> str:
        """Name them."""
        return repr(ctx.extensions)

    async with Client(InProcess(server), version, extensions={"example/ui": {"a": 1}}) as client:
        assert text_of(await client.call_tool("extensions")) == "{'example/ui': {'a': 1}}"
