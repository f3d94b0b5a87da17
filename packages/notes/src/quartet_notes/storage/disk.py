"""The notebook's file as the system sees it: whether it is still the same, and its side files.

During a write, SQLite keeps the old pages in `-journal`, and after a crash it puts them back.
Format 1 kept the latest writes in `-wal`, with an index in `-shm`. SQLite applies a side file to
whatever file has the notebook's name, so one that another file left must be moved away first.
"""

import contextlib
import os
import shutil
import stat
import struct
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

SIDE_SUFFIXES = ("-journal", "-wal", "-shm")
# Places in SQLite's files: https://www.sqlite.org/fileformat.html
_HEADER_BYTES = 28
_WRITE_VERSION = slice(18, 19)  # 1 with a rollback journal, and 2 with a write-ahead log
_CHANGE_COUNTER = slice(24, 28)
_JOURNAL_MAGIC = bytes.fromhex("d9d505f920a163d7")


class Stamp(NamedTuple):
    """Changes when the file is written, deleted, moved, replaced or made read-only."""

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


def uri(path: Path, mode: str) -> str:
    return f"file:{quote(bytes(path), safe='')}?{mode}"


def side_file(path: Path, suffix: str) -> Path:
    return Path(os.path.realpath(path) + suffix)


def needs_recovery(path: Path) -> bool:
    """Whether the file alone lacks something. SQLite must then be able to write, even to read."""
    return any(stamp(side_file(path, suffix)).size for suffix in ("-journal", "-wal"))


def uses_a_log(path: Path) -> bool:
    return _header(path)[_WRITE_VERSION] == b"\x02"


def copy_with_side_files(path: Path, copy: Path) -> None:
    shutil.copyfile(path, copy)
    for suffix in ("-journal", "-wal"):
        with contextlib.suppress(FileNotFoundError):
            shutil.copyfile(side_file(path, suffix), side_file(copy, suffix))
    prepare_side_files(copy)


def prepare_side_files(path: Path) -> None:
    """Move away those of another file, and make this file's own writable."""
    for suffix in SIDE_SUFFIXES:
        side = side_file(path, suffix)
        with contextlib.suppress(FileNotFoundError, PermissionError):
            side.chmod(side.stat().st_mode | stat.S_IWUSR)
            if _is_of_another_file(path, side, suffix):
                side.replace(f"{side}.old")


def _is_of_another_file(path: Path, side: Path, suffix: str) -> bool:
    header = _header(path)
    if suffix != "-journal":
        return header[_WRITE_VERSION] == b"\x01"
    # A write raises the file's counter by one, and its journal holds the counter from before.
    before = _counter_in_journal(side)
    if before is None or header != _header(path):  # another process is writing
        return False
    return int.from_bytes(header[_CHANGE_COUNTER]) - before not in (0, 1)


def _counter_in_journal(journal: Path) -> int | None:
    """A journal is a header, then pages, each with its number before and a checksum after."""
    with journal.open("rb") as file:
        header = file.read(_HEADER_BYTES)
        if not header.startswith(_JOURNAL_MAGIC) or len(header) < _HEADER_BYTES:
            return None
        pages, _, _, first_page_at, page_size = struct.unpack(">5I", header[8:])
        for number in range(pages):
            file.seek(first_page_at + number * (page_size + 8))
            page_number, page = file.read(4), file.read(_HEADER_BYTES)
            if not page:
                break
            if int.from_bytes(page_number) == 1:
                return int.from_bytes(page[_CHANGE_COUNTER])
    return None


def _header(path: Path) -> bytes:
    """Call this with no transaction open: closing any handle drops the process's POSIX locks."""
    with path.open("rb") as file:
        return file.read(_HEADER_BYTES)
