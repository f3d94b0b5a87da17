"""A real server process, and hosts that misbehave."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import threading
import time

import psutil
import pytest

from quartet_mcp.server.connection import MAX_IN_FLIGHT
from quartet_mcp.wire.jsonrpc import MAX_MESSAGE_BYTES, encode
from tests.shared.wire import LAB, call, cancel, lab_with, modern, old, text_of

PIPE = subprocess.PIPE
EXIT_WHEN_STUCK = 1
HANGS_AT_START = """import asyncio
from quartet_mcp import Server
from quartet_mcp.server import stdio

stdio.GRACE_AT_END_OF_INPUT = stdio.SECONDS_TO_CLEAN_UP = 0.2
server = Server("slow")
server.on_start(asyncio.Event().wait)
server.run()
"""
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals or a pty")


def lines(*messages):
    return b"".join(encode(message) + b"\n" for message in messages)


def replies_to(data, **options):
    run = subprocess.run(LAB, input=data, capture_output=True, timeout=100, check=True, **options)
    return [json.loads(line) for line in run.stdout.splitlines()], run.stderr


@pytest.fixture(params=["loop", "thread"])
def reading_set_up(request):
    """Code that chooses a way to read stdin. A thread reads on Windows, which has no `poll`."""
    without_poll = "import asyncio, select; vars(select).pop('poll', None); "
    return without_poll if request.param == "thread" else ""


@pytest.fixture
def process(reading_set_up):
    """A server that is up. Nobody reads its stderr."""
    command = lab_with("quartet_mcp.server.stdio", GRACE_AT_END_OF_INPUT=1.5, SECONDS_TO_CLEAN_UP=2)
    command[-1] = reading_set_up + command[-1]
    process = subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE)
    send(process, old("ping"))
    assert receive(process)["result"] == {}
    yield process
    process.kill()
    process.wait()


def send(process, *messages):
    with contextlib.suppress(OSError, ValueError):
        process.stdin.write(lines(*messages))
        process.stdin.flush()


def receive(process):
    return json.loads(process.stdout.readline())


def test_bytes_stay_utf8_and_a_stray_print_goes_to_stderr():
    env = os.environ | {"PYTHONIOENCODING": "cp1252", "LC_ALL": "C"}
    (reply,), stderr = replies_to(lines(call("echo", text="東京\u2028\n")), env=env)
    assert text_of(reply["result"]) == "東京\u2028\n"
    assert rb"a stray print: \u6771" in stderr  # cp1252 has no such character


def test_a_file_as_an_editor_saves_it(tmp_path):
    session = tmp_path / "session.jsonl"
    session.write_bytes(
        b"\xef\xbb\xbf" + encode(old("ping")) + b"\r\n\r\n" + encode(old("ping", id=2))
    )
    with session.open("rb") as file:
        replies, _ = replies_to(None, stdin=file)
    assert [reply["id"] for reply in replies] == [1, 2]


@posix_only
def test_a_terminal():
    keyboard, terminal = os.openpty()
    os.write(keyboard, lines(old("ping")) + b"\x04")
    replies, _ = replies_to(None, stdin=terminal)
    assert replies[0]["result"] == {}


def test_an_oversized_line_is_refused_without_being_held(process):
    before = psutil.Process(process.pid).memory_info().rss
    for _ in range(10):
        process.stdin.write(b"x" * MAX_MESSAGE_BYTES)
    assert psutil.Process(process.pid).memory_info().rss - before < 3 * MAX_MESSAGE_BYTES
    process.stdin.write(b"\n")
    send(process, old("ping"))
    assert receive(process)["error"]["code"] == -32600
    assert receive(process)["result"] == {}


def test_a_flood_is_slowed_down_and_wholly_answered(process):
    count = 5 * MAX_IN_FLIGHT
    flood = [call("wait", id=n, seconds=0.05) for n in range(count)]
    threading.Thread(target=send, args=(process, *flood), daemon=True).start()
    replies = [receive(process) for _ in range(count)]
    assert sorted(reply["id"] for reply in replies if "result" in reply) == list(range(count))


def test_a_full_server_still_reads_cancellations(process):
    stuck = [call("wait", id=n, seconds=600) for n in range(MAX_IN_FLIGHT)]
    send(process, *stuck, old("ping", id="refused"), cancel(0), old("ping", id="served"))
    assert [list(receive(process))[-1] for _ in range(2)] == ["error", "result"]


@posix_only
def test_a_host_that_stops_reading_costs_no_memory_and_leaves_no_orphan(process):
    before = psutil.Process(process.pid).memory_info().rss
    flood = [modern("tools/list", id=n) for n in range(50_000)]
    writer = threading.Thread(target=send, args=(process, *flood), daemon=True)
    writer.start()
    time.sleep(1)
    assert writer.is_alive()
    assert psutil.Process(process.pid).memory_info().rss - before < 20e6
    process.terminate()
    assert process.wait(30) == EXIT_WHEN_STUCK


def test_unread_stderr_blocks_nothing_and_holds_no_control_characters(process):
    for number in range(1500):
        send(process, call("fail", id=number, how="log"))
        assert text_of(receive(process)["result"]) == "logged"
    process.stdin.close()
    assert process.wait(30) == 0
    assert process.stderr.readline().startswith(b"ERROR lab: \\x1b[2J")


def test_the_host_dies_mid_call(process):
    send(process, call("wait", seconds=0.2), call("wait", id=2, seconds=600))
    process.stdout.close()
    assert process.wait(30) == 0
    assert process.stderr.read() == b""


@posix_only
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_signals_end_it_cleanly(process, number):
    send(process, call("wait", seconds=600), old("ping", id=2))
    receive(process)
    process.send_signal(number)
    assert "stopping" in receive(process)["error"]["message"]
    assert process.wait(30) == 0
    assert process.stderr.read() == b""


def test_end_of_input_ends_it_even_with_a_thread_stuck(process):
    send(process, call("block"))
    process.stdin.close()
    assert "stopping" in receive(process)["error"]["message"]
    assert process.wait(30) == EXIT_WHEN_STUCK


def test_end_of_input_ends_it_even_with_the_event_loop_stuck(process):
    send(process, call("freeze"))
    process.stdin.close()
    assert process.wait(30) == EXIT_WHEN_STUCK


def test_a_host_that_sent_more_to_a_stuck_loop_leaves_no_orphan(process):
    send(process, call("freeze"))
    for number in range(40):  # each is read alone
        time.sleep(0.01)
        send(process, old("ping", id=f"ping {number}"))
    process.stdin.close()
    assert process.wait(30) == EXIT_WHEN_STUCK
    assert b"Ending with work still running" in process.stderr.read()


def test_a_start_that_hangs_leaves_no_orphan(reading_set_up):
    command = [sys.executable, "-c", reading_set_up + HANGS_AT_START]
    run = subprocess.run(command, input=lines(old("ping")), capture_output=True, timeout=30)
    assert (run.returncode, run.stdout) == (EXIT_WHEN_STUCK, b"")
    assert b"Ending with work still running" in run.stderr


@posix_only
def test_one_large_reply_reaches_a_slow_reader_after_the_end_of_input(process):
    send(process, call("repeat", times=3_000_000))
    process.stdin.close()
    received = b""
    while piece := process.stdout.read(2**16):  # this takes longer than the time to exit
        received += piece
        time.sleep(0.1)
    assert len(text_of(json.loads(received)["result"])) == 3_000_000


@posix_only
def test_logging_goes_on_after_a_non_blocking_stderr_has_filled():
    our_end, its_end = os.pipe()
    os.set_blocking(its_end, False)
    with (
        subprocess.Popen(LAB, stdin=PIPE, stdout=PIPE, stderr=its_end) as process,
        open(our_end, "rb") as log,
    ):
        os.close(its_end)
        for number in range(100):  # 500 kB, far more than a pipe holds
            send(process, call("fail", id=number, how="log"))
            receive(process)
        assert {len(log.readline()) for _ in range(100)} == {len("ERROR lab: \\x1b[2J\n") + 5000}


@posix_only
def test_pipes_that_the_parent_made_non_blocking():
    (its_input, our_output), (our_input, its_output) = os.pipe(), os.pipe()
    os.set_blocking(its_input, False)
    os.set_blocking(its_output, False)
    with (
        subprocess.Popen(LAB, stdin=its_input, stdout=its_output, stderr=subprocess.DEVNULL),
        open(our_output, "wb") as requests,
        open(our_input, "rb") as replies,
    ):
        os.close(its_input)
        os.close(its_output)
        for size in (1, 900_000):
            requests.write(lines(call("echo", text="x" * size)))
            requests.flush()
            time.sleep(0.2)
            assert len(text_of(json.loads(replies.readline())["result"])) == size
