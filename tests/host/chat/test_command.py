"""`quartet chat` as a process: its flags, its keys, its keyboard and Ctrl+C."""

import argparse
import os
import signal
import subprocess
from pathlib import Path

import pytest

from quartet_host.commands.chat import choose_endpoint
from quartet_host.errors import HostError
from tests.host.model_endpoint import Anthropic, OpenAI
from tests.host.support import lab, quartet, wait_until, write_config
from tests.support import installed


@pytest.mark.parametrize("api", [Anthropic, OpenAI])
def test_a_one_shot_question_to_our_own_servers(api, monkeypatch):
    for setting in ("API_KEY", "AUTH_TOKEN", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"{api.api.upper()}_{setting}", "not-for-this-address")
    monkeypatch.setenv(f"{api.api.upper()}_CUSTOM_HEADERS", "X-Gateway: not-for-this-address")
    with api([("get_order_status", {"order_id": "1042"})], "It is with DHL.") as endpoint:
        run = quartet("chat", "Where is 1042?", "--allow", "get_order_status", *endpoint.flags)
    assert (run.returncode, run.stdout) == (0, "It is with DHL.\n"), run.stderr
    ((text, failed),) = endpoint.results()
    assert "DHL" in text and not failed
    assert "not-for-this-address" not in str(endpoint.headers)


def completion(message):
    return {"choices": [{"index": 0, "finish_reason": "stop", "message": message}]}


@pytest.mark.parametrize(
    ("api", "body", "code", "said"),
    [
        (OpenAI, completion({"content": [{"thinking": []}, {"text": "Hello."}]}), 0, "Hello."),
        (OpenAI, {"error": {"message": "Out of credit"}}, 1, "Out of credit"),
        (OpenAI, completion({"tool_calls": [{"function": {}}]}), 1, "no chat completion"),
        (Anthropic, {"content": [{"type": "text"}]}, 1, "no reply of the Messages API"),
    ],
)
def test_replies_of_services_that_are_only_nearly_compatible(api, body, code, said):
    with api(lambda _: (200, body)) as endpoint:
        run = quartet("chat", "Hi.", "--server", "orders", *endpoint.flags)
    assert run.returncode == code and said in run.stdout + run.stderr
    assert "Traceback" not in run.stderr


def test_a_conversation_with_an_approval_and_a_servers_question():
    with OpenAI([("pick", {})], "Conical it is.", "Hello.") as endpoint:
        typed = "Pick one.\ny\n2\n/new\nHi.\n"
        run = quartet("chat", "--config", write_config(lab=lab()), *endpoint.flags, typed=typed)
    assert (run.returncode, run.stdout) == (0, "Conical it is.\nHello.\n"), run.stderr
    assert endpoint.requests[1]["messages"][-1]["content"] == "picked conical"
    assert endpoint.requests[2]["messages"][1:] == [{"role": "user", "content": "Hi."}]


@pytest.mark.skipif(os.name != "posix", reason="sends SIGINT")
def test_ctrl_c_cancels_the_call_and_then_leaves():
    with OpenAI([("whoami", {}), ("hang", {})], "Still here.") as endpoint:
        command = [installed("quartet"), "chat", "--config", write_config(lab=lab()), "--allow=*"]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen([*command, *endpoint.flags], **pipes, bufsize=0) as chat:

            def read_past(text):
                heard = b""
                while not heard.endswith(text):
                    heard += (byte := chat.stderr.read(1))
                    assert byte, heard

            chat.stdin.write(b"Wait.\n")
            read_past(b"< whoami")
            wait_until(Path("started").exists)
            chat.send_signal(signal.SIGINT)
            wait_until(Path("cancelled").exists)
            chat.stdin.write(b"And now?\n")
            assert chat.stdout.readline() == b"Still here.\n"
            read_past(b"you: ")
            read_past(b"you: ")
            chat.send_signal(signal.SIGINT)
            assert chat.wait(60) == 130
            assert chat.stderr.read().strip() == b""
    finished, (text, failed) = endpoint.results()
    assert finished == ("lab", False)
    assert failed and "cancelled" in text


def test_the_api_follows_from_the_key_and_the_flags(monkeypatch):
    def choose(api=None, model=None, base_url=None):
        api, endpoint = choose_endpoint(argparse.Namespace(api=api, model=model, base_url=base_url))
        return api, endpoint.key

    with pytest.raises(HostError, match="ANTHROPIC_API_KEY or OPENAI_API_KEY"):
        choose()
    monkeypatch.setenv("OPENAI_API_KEY", "o")
    assert choose() == ("openai", "o")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "a")
    assert choose() == ("anthropic", "a")
    assert choose(model="gpt-5.5") == choose(api="openai") == ("openai", "o")
    monkeypatch.setenv("QUARTET_CHAT_API_KEY", "q")
    assert choose(model="m", base_url="http://h.test/v1") == ("openai", "q")
    with pytest.raises(HostError, match="--model"):
        choose(base_url="http://h.test/v1")
