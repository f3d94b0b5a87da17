"""Starting, routing, failing and restarting, with real server processes."""

import asyncio
import json
import sys

import psutil
import pytest

from quartet_host.config import dialects
from quartet_host.errors import HostError
from quartet_host.servers.connection import Options
from quartet_host.servers.host import Host
from tests.host.support import HERE, lab, python, write_config


def host_of(timeout=60, **servers):
    return Host(dialects.load(write_config(**servers)), Options(timeout))


def raw_server(*arguments):
    return {"command": sys.executable, "args": [str(HERE / "raw_server.py"), *arguments]}


async def text_of(host, tool, **arguments):
    return (await host.tool(tool).call(arguments))["content"][0]["text"]


async def test_two_servers_with_one_tool_name_both_stay_reachable():
    servers = {"a": lab(env={"LAB_NAME": "first"}), "org/b": lab(env={"LAB_NAME": "second"})}
    async with host_of(**servers) as host:
        assert await text_of(host, "a/whoami") == "first"
        assert await text_of(host, "org/b/whoami") == "second"
        with pytest.raises(HostError, match="Name one: a/whoami, org/b/whoami"):
            host.tool("whoami")


async def test_servers_start_side_by_side():
    def waits_for(mine, other):
        return python(
            f"import os, runpy, time; open({mine!r}, 'w')\n"
            f"while not os.path.exists({other!r}): time.sleep(0.01)\n"
            f"runpy.run_path({lab()['args'][0]!r}, run_name='__main__')"
        )

    async with host_of(a=waits_for("a", "b"), b=waits_for("b", "a")) as host:
        assert [server.name for server in host.running] == ["a", "b"]


async def test_each_failure_has_its_cause_and_spares_the_others():
    leaky = "import os, sys; sys.exit('refused the key ' + os.environ['API_KEY'])"
    async with host_of(
        missing={"command": "no-such-program"},
        crashes=python(leaky, env={"API_KEY": "sample-key-123"}),
        nonsense=raw_server("bad-list"),
        unusable={},
        good=lab(),
    ) as host:
        failures = {server.name: server.failure for server in host.servers}
        assert await text_of(host, "whoami") == "lab"
    assert "no-such-program" in failures["missing"]
    assert "status 1" in failures["crashes"]
    assert "| refused the key [hidden]" in failures["crashes"]
    assert "does not follow the protocol" in failures["nonsense"]
    assert '"command"' in failures["unusable"]


async def test_a_silent_server_times_out():
    async with host_of(0.2, silent=python("import sys; sys.stdin.read()")) as host:
        assert "No answer in 0.2 s" in host.servers[0].failure


async def test_a_server_gets_its_own_env_and_none_of_the_users_keys(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sample")
    async with host_of(lab=lab(env={"OWN": "yes"})) as host:
        environment = json.loads(await text_of(host, "environment"))
    assert environment["OWN"] == "yes"
    assert "PATH" in environment
    assert "ANTHROPIC_API_KEY" not in environment


async def test_a_dead_server_is_started_again_once_and_stopped_at_the_end():
    async with host_of(lab=lab()) as host:
        first = await text_of(host, "pid")
        with pytest.raises(HostError, match=r"(?s)status 3.*the fuse blew"):
            await text_of(host, "die")
        second, same = await asyncio.gather(text_of(host, "pid"), text_of(host, "pid"))
    assert first != second == same
    assert not psutil.pid_exists(int(second))


async def test_a_question_ends_with_its_call_and_none_is_put_between_calls():
    asked, answers = asyncio.Queue(), asyncio.Queue()

    async def think_for_ever(server, question):
        asked.put_nowait(question["message"])
        await asyncio.Event().wait()

    def overhear(server, direction, line):
        if direction == ">" and b'"action"' in line:
            answers.put_nowait(json.loads(line)["result"]["action"])

    options = Options(on_question=think_for_ever, on_wire=overhear)
    async with Host(dialects.load(write_config(raw=raw_server())), options) as host:
        call = asyncio.create_task(host.tool("nag").call({}))
        assert await asked.get() == "first"
        call.cancel()
        assert [await answers.get(), await answers.get()] == ["cancel", "cancel"]
    assert asked.empty()


@pytest.mark.parametrize(
    "words",
    [
        ["--api-key", "sample-key-123"],
        ["--access-token=sample-key-123"],
        ["-e", "GITHUB_TOKEN=sample-key-123"],
        ["--header", "Authorization: Bearer sample-key-123"],
    ],
)
async def test_a_key_among_the_arguments_is_hidden_when_the_server_echoes_it(words):
    echo = python("import sys; sys.exit(' '.join(sys.argv))")
    echo["args"] += ["--no-auth", "--folder", "documents", *words]
    async with host_of(echo=echo) as host:
        failure = host.servers[0].failure
    assert "sample-key-123" not in failure
    assert "--no-auth --folder documents" in failure and failure.endswith("[hidden]")
