"""The process's standard input and output, as blocking streams of bytes."""

import os
import select


def take_over() -> tuple[int, int]:
    """Private copies of stdin and stdout. From now on a stray `print` lands on stderr.

    On Windows this also keeps child processes from inheriting a pipe that we are blocked on.
    """
    incoming, outgoing = os.dup(0), os.dup(1)
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return incoming, outgoing


def read(descriptor: int, size: int) -> bytes:
    """Empty at the end of input, however it came about."""
    while True:
        try:
            return os.read(descriptor, size)
        except BlockingIOError:  # a Node parent makes the pipes that it shares non-blocking
            select.select([descriptor], [], [])
        except OSError:
            return b""


def write(descriptor: int, data: bytearray) -> int:
    """How many bytes were written."""
    while True:
        try:
            return os.write(descriptor, data)
        except BlockingIOError:
            select.select([], [descriptor], [])
