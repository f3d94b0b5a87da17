"""Changing a config file while its host is saving it."""

import json
import os
import random
import sys
import threading
import time
from pathlib import Path

import pytest

from quartet_host.config.file import ConfigFile
from quartet_host.errors import HostError
from quartet_host.install import editing, saving
from tests.support import fuzz_count

THEIRS = json.dumps({"mcpServers": {"theirs": {"command": "x"}}, "history": "x" * 100_000})
PATH = Path("mcp.json")


def add_our_entry():
    old = saving.read_when_still(PATH)
    return saving.replace(old, editing.edited(old, "mcpServers", {"ours": {"command": "y"}}))


def servers():
    return set(json.loads(PATH.read_bytes())["mcpServers"])


def test_a_slow_save_is_waited_for(monkeypatch):
    monkeypatch.setattr(saving, "STILL_SECONDS", 0.05)
    host = PATH.open("wb")

    def finish_saving():
        with host:
            host.write(THEIRS.encode())

    threading.Timer(0.3, finish_saving).start()
    backup = add_our_entry()
    assert servers() == {"theirs", "ours"}
    assert backup.read_bytes() == THEIRS.encode()


def test_a_file_that_has_long_been_empty_is_filled_in():
    PATH.touch()
    os.utime(PATH, (time.time() - 60,) * 2)
    add_our_entry()
    assert servers() == {"ours"}


def test_fuzz_a_busy_host_never_loses_its_config(monkeypatch):
    monkeypatch.setattr(saving, "STILL_SECONDS", 0.002)
    rng = random.Random(1)

    def keep_saving(stop):
        while not stop.wait(rng.random() * 0.01):
            try:
                with PATH.open("wb") as file:
                    time.sleep(rng.random() * 0.01)
                    file.write(THEIRS.encode())
            except PermissionError:  # on Windows, in the moment of our swap
                pass

    for _ in range(fuzz_count(20)):
        PATH.write_bytes(THEIRS.encode())
        host = threading.Thread(target=keep_saving, args=(stop := threading.Event(),))
        host.start()
        time.sleep(rng.random() * 0.02)
        try:
            add_our_entry()
        except HostError as refusal:
            assert str(PATH) in str(refusal)
        finally:
            stop.set()
            host.join()
        assert "theirs" in servers()


def test_a_change_made_since_we_read_the_file_is_kept():
    PATH.write_bytes(THEIRS.encode())
    for seen in ("{}", ""):
        with pytest.raises(HostError, match="just changed"):
            saving.replace(ConfigFile(PATH, seen), ConfigFile(PATH, '{"ours": 1}'))
    assert PATH.read_bytes() == THEIRS.encode()
    assert list(Path().iterdir()) == [PATH]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows refuses to swap an open file")
def test_a_save_that_starts_during_the_swap_is_kept(monkeypatch):
    PATH.write_bytes(b"{}")
    swap, opened = Path.replace, []

    def swap_as_the_host_opens_the_file(draft, target):
        if not opened:
            opened.append(PATH.open("wb"))
        swap(draft, target)

    monkeypatch.setattr(Path, "replace", swap_as_the_host_opens_the_file)
    with pytest.raises(HostError, match="just changed"):
        saving.replace(ConfigFile(PATH, "{}"), ConfigFile(PATH, '{"ours": 1}'))
    with opened[0] as host:
        host.write(THEIRS.encode())
    assert servers() == {"theirs"}


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows locks an open file")
def test_a_file_that_its_host_holds_open_is_refused_in_plain_words():
    PATH.write_bytes(THEIRS.encode())
    with PATH.open("rb"), pytest.raises(HostError, match="another program has it open"):
        add_our_entry()
    assert PATH.read_bytes() == THEIRS.encode()
