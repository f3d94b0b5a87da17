"""The notebook's file as the system sees it: its permissions, and whether it is still the same.

SQLite keeps two side files beside it: the latest writes in `-wal`, and their index in `-shm`.
"""

import contextlib
import os
import stat
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote


class Stamp(NamedTuple):
    """Changes when the file is deleted, moved, replaced, copied over or made read-only."""

    identity: tuple[int, int] | None = None
    size: int = 0
    modified: int = 0
    writable: bool = False


def stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return Stamp()
    writable = os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)
    return Stamp((status.st_dev, status.st_ino), status.st_size, status.st_mtime_ns, writable)


def create_privately(path: Path) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not path.exists():
        path.touch(mode=0o600)  # SQLite gives its side files the same mode


def make_side_files_writable(path: Path) -> None:
    """Those made while the notebook was read-only stay so, and would block every write."""
    for side in _side_files(path):
        with contextlib.suppress(OSError):
            side.chmod(side.stat().st_mode | stat.S_IWUSR)


def read_only_uri(path: Path) -> str:
    """An immutable file needs no side files, but is read without the writes in its log."""
    log, _ = _side_files(path)
    option = "mode=ro" if stamp(log).size else "immutable=1"
    return f"file:{quote(bytes(path), safe='')}?{option}"


def _side_files(path: Path) -> list[Path]:
    return [Path(f"{os.path.realpath(path)}{suffix}") for suffix in ("-wal", "-shm")]
