"""Changing a config file that a running host may be saving at the same moment.

Many hosts save by emptying the file and then writing it again, and they take no lock. A file
that is read in between looks empty or half written. Three rules keep the user's data:

1. Read the file only when it has been still for a while. An empty file must be still for much
   longer, because nothing in it shows that it is unfinished.
2. Write the new text to another file, check that the old one has still not changed, and swap
   the two in one step.
3. Keep the old file itself as the backup, not a copy of it. A program that had it open goes on
   writing to the backup. If that happens during the swap, the old file is put back.
"""

import contextlib
import os
import secrets
import stat
import time
from pathlib import Path

from quartet_host.config.apps import application_data
from quartet_host.config.file import ConfigFile
from quartet_host.errors import HostError
from quartet_host.terminal.screen import note

STILL_SECONDS = 0.5
STILL_SECONDS_IF_EMPTY = 10.0
_ATTEMPTS = 4
_OWNER_ONLY = 0o600
_WINDOWS_FILE_IN_USE = (5, 32, 33)  # access denied, sharing violation, lock violation
_QUIT_THE_HOST = "Quit the host that uses it, and try again."


def read_when_still(path: Path) -> ConfigFile:
    """The file at a moment when nobody is saving it. One that is not there yet is empty."""
    for _ in range(_ATTEMPTS):
        before = _version(path)
        if before is None:
            return ConfigFile(path)
        _wait_until_still(path, *before)
        file = ConfigFile.read(path)
        if _version(path) == before:
            return file
    raise HostError(f"Another program keeps writing to {path}. {_QUIT_THE_HOST}")


def replace(old: ConfigFile, new: ConfigFile) -> Path | None:
    """Put `new` in the place of `old`. Returns the backup, if there was a file to back up."""
    target = old.path.resolve()  # a link into a dotfiles folder stays a link
    draft = target.with_name(f"{target.name}.{secrets.token_hex(4)}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            _write_private(draft, new.text.encode(new.encoding))
            if old.text or target.exists():
                return _swap(old, draft, target)
            _link_or_copy(draft, target)
            return None
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        if getattr(error, "winerror", None) in _WINDOWS_FILE_IN_USE:
            cause = f"another program has it open, or it is protected. {_QUIT_THE_HOST}"
        else:
            cause = f"{error.strerror}."
        raise HostError(f"Cannot write {old.path}: {cause}") from error


def in_repository(path: Path) -> bool:
    return any(os.path.exists(folder / ".git") for folder in path.resolve().parents)


def _version(path: Path) -> tuple[float, int] | None:
    """When the file last changed, and its size."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime, status.st_size


def _wait_until_still(path: Path, changed_at: float, size: int) -> None:
    needed = STILL_SECONDS if size else STILL_SECONDS_IF_EMPTY
    age = max(time.time() - changed_at, 0)  # a network drive's clock may be ahead of ours
    deadline = time.monotonic() + needed - age
    if needed - age > STILL_SECONDS:
        note(f"{path} is empty. Waiting, in case a program is saving it.", "dim")
    while time.monotonic() < deadline and _version(path) == (changed_at, size):
        time.sleep(0.05)


def _swap(old: ConfigFile, draft: Path, target: Path) -> Path:
    _copy_access(target, draft)
    changed = HostError(f"Another program has just changed {old.path}. {_QUIT_THE_HOST}")
    backup = _backup_path(target)
    _link_or_copy(target, backup)
    try:
        if not _holds(target, old):
            raise changed
        draft.replace(target)
    except (HostError, OSError):
        with contextlib.suppress(OSError):  # Windows keeps the name while the file is open
            backup.unlink()
        raise
    if not _holds(backup, old):
        backup.replace(target)
        raise changed
    backup.chmod(_OWNER_ONLY)
    return backup


def _holds(path: Path, expected: ConfigFile) -> bool:
    try:
        return ConfigFile.read(path).text == expected.text
    except HostError:  # such as half of a character
        return False


def _backup_path(target: Path) -> Path:
    # Git may ignore a file because it holds keys, and would not ignore its backup.
    folder = application_data() / "quartet" / "backups" if in_repository(target) else target.parent
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder / f"{target.name}.{time.strftime('%Y%m%d-%H%M%S')}.{secrets.token_hex(4)}.bak"


def _link_or_copy(source: Path, destination: Path) -> None:
    """Give the file a second name. This fails if the name is taken."""
    try:
        os.link(source, destination)
    except OSError:  # another disk, or a disk without hard links
        _write_private(destination, source.read_bytes())


def _write_private(path: Path, data: bytes) -> None:
    """Make a new file that only its owner can read, and wait until it is on the disk."""
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, _OWNER_ONLY)) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _copy_access(original: Path, draft: Path) -> None:
    status = original.stat()
    if not (os.access(original, os.W_OK) and status.st_mode & stat.S_IWUSR):
        raise HostError(f"{original} is read-only.")
    if hasattr(os, "chown"):  # under sudo the file would become root's
        os.chown(draft, status.st_uid, status.st_gid)
    draft.chmod(stat.S_IMODE(status.st_mode))
