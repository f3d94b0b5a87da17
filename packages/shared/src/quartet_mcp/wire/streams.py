"""The process's standard input and output, as blocking streams of bytes."""

import os
import select
import stat
import sys
import time

_PIECE_BYTES = 64 * 2**10


def take_over() -> tuple[int, int]:
    """Private copies of stdin and stdout. From now on a stray `print` lands on stderr.

    On Windows this also keeps child processes from inheriting a pipe that we are blocked on.
    """
    incoming, outgoing = os.dup(0), os.dup(1)
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr  # it shows each line at once, and takes any character
    return incoming, outgoing


def is_watchable(descriptor: int) -> bool:
    """Whether an event loop can wait for its data. A Node parent's pipes are sockets."""
    mode = os.fstat(descriptor).st_mode
    return hasattr(select, "poll") and (stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode))


def wait_for_hang_up(descriptor: int) -> None:
    """Return once the other end of a watchable stream has closed, without reading from it."""
    poller = select.poll()
    if sys.platform == "linux":
        poller.register(descriptor, select.POLLRDHUP)
        poller.poll()
    else:  # macOS cannot wait for a hang-up without also waking for data
        poller.register(descriptor, select.POLLIN)
        while not any(events & select.POLLHUP for _, events in poller.poll(0)):
            time.sleep(5)


def read(descriptor: int, size: int) -> bytes:
    """Empty at the end of input, however it came about."""
    while True:
        try:
            return os.read(descriptor, size)
        except BlockingIOError:  # a Node parent makes the pipes that it shares non-blocking
            select.select([descriptor], [], [])
        except OSError:
            return b""


def write(descriptor: int, data: bytes | bytearray) -> int:
    """Write one piece, so that the caller sees a slow reader's progress. Returns its size."""
    while True:
        try:
            return os.write(descriptor, data[:_PIECE_BYTES])
        except BlockingIOError:
            select.select([], [descriptor], [])
