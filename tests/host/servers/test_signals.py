"""A host that is stopped in the middle of a call leaves no server behind."""

import os
import signal
import subprocess
from pathlib import Path

import psutil
import pytest

from tests.host.support import lab, wait_until, write_config
from tests.support import installed, is_alive

pytestmark = pytest.mark.skipif(os.name != "posix", reason="sends signals")


def stop_during(tool, number):
    """The host's exit code and stderr, and its server's process."""
    command = [installed("quartet"), "call", tool, "--config", write_config(lab=lab())]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE) as host:
        wait_until(Path("started").exists)
        (server,) = psutil.Process(host.pid).children()
        host.send_signal(number)
        _, stderr = host.communicate()
    return host.returncode, stderr, server


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_the_host_first_stops_even_a_server_that_ignores_it(name, signals_not_ignored):
    code, stderr, server = stop_during("freeze", getattr(signal, name))
    assert (code, stderr) == (143, b"")
    assert not is_alive(server)


def test_a_server_of_ours_leaves_when_its_host_is_killed():
    *_, server = stop_during("hang", signal.SIGKILL)
    wait_until(lambda: not is_alive(server))
    assert Path("cancelled").exists()
