"""`quartet chat` as a process: its flags, its keys, its keyboard and Ctrl+C."""

import os
import signal
import subprocess
import threading
from pathlib import Path

import pytest

from quartet_host.chat import endpoints
from quartet_host.errors import HostError
from tests.host.chat.support import each_api
from tests.host.model_endpoint import Completions
from tests.host.support import lab, quartet, wait_until, write_config
from tests.support import installed


@each_api
def test_a_one_shot_question_to_our_own_servers(api, monkeypatch):
    vendor = api.api.partition("-")[0].upper()
    for setting in ("API_KEY", "AUTH_TOKEN", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"{vendor}_{setting}", "not-for-this-address")
    monkeypatch.setenv(f"{vendor}_CUSTOM_HEADERS", "X-Gateway: not-for-this-address")
    with api([("get_order_status", {"order_id": "1042"})], "It is with DHL.") as endpoint:
        run = quartet("chat", "Where is 1042?", "--allow", "get_order_status", *endpoint.flags)
    assert (run.returncode, run.stdout) == (0, "It is with DHL.\n"), run.stderr
    ((text, failed),) = endpoint.results()
    assert "DHL" in text and not failed
    assert "not-for-this-address" not in str(endpoint.headers)


def test_a_conversation_with_an_approval_and_a_servers_question():
    with Completions([("pick", {})], "Conical it is.", "Hello.") as endpoint:
        typed = "Pick one.\ny\n2\n/new\nHi.\n"
        run = quartet("chat", "--config", write_config(lab=lab()), *endpoint.flags, typed=typed)
    assert (run.returncode, run.stdout) == (0, "Conical it is.\nHello.\n"), run.stderr
    assert endpoint.requests[1]["messages"][-1]["content"] == "picked conical"
    assert endpoint.requests[2]["messages"][1:] == [{"role": "user", "content": "Hi."}]


@pytest.mark.skipif(os.name != "posix", reason="sends SIGINT")
def test_ctrl_c_cancels_the_call_and_then_leaves(signals_not_ignored):
    with Completions([("whoami", {}), ("hang", {})], "Still here.") as endpoint:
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


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_a_terminal_shows_the_wait_and_then_each_piece_as_it_comes(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    seen = {text: threading.Event() for text in (b"Waiting for the model", b"Hel", b"lo.")}

    def in_step_with_the_screen(endpoint):
        start, first, *rest = endpoint.reply("Hello.")
        for events, sign in zip([[start], [first], rest], seen.values(), strict=True):
            yield from events
            assert sign.wait(60)

    screen, terminal = os.openpty()
    with Completions(lambda self: (200, in_step_with_the_screen(self))) as endpoint:
        command = [installed("quartet"), "chat", "Hi.", "--server=orders", *endpoint.flags]
        with subprocess.Popen(command, stdin=terminal, stdout=terminal, stderr=terminal) as chat:
            shown = b""
            for text, sign in seen.items():
                while text not in shown:
                    shown += os.read(screen, 1024)
                sign.set()
    os.close(screen)
    os.close(terminal)
    assert chat.returncode == 0 and b"Hello." in shown


def test_the_api_follows_from_the_key_and_the_flags(monkeypatch):
    def choose(api=None, model=None, base_url=None):
        module, endpoint = endpoints.choose(api, model, base_url)
        return module, endpoint.key

    with pytest.raises(HostError, match="ANTHROPIC_API_KEY or OPENAI_API_KEY"):
        choose()
    monkeypatch.setenv("OPENAI_API_KEY", "o")
    assert choose() == ("openai_responses", "o")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "a")
    assert choose() == ("anthropic_messages", "a")
    assert choose(model="gpt-5.5") == choose(api="openai") == ("openai_responses", "o")
    monkeypatch.setenv("QUARTET_CHAT_API_KEY", "q")
    assert choose(model="m", base_url="http://h.test/v1") == ("chat_completions", "q")
    assert choose("openai-responses", "m", "http://h.test/v1") == ("openai_responses", "q")
    monkeypatch.setenv("OPENAI_BASE_URL", "http://h.test/v1")
    assert choose(api="openai") == ("chat_completions", "o")
    with pytest.raises(HostError, match="--model"):
        choose(base_url="http://h.test/v1")
