"""Replacing a user's config file so that nothing can be lost, and who else can read it."""

import os
import stat
import tempfile
import time
from pathlib import Path

from quartet_host.config.apps import application_data
from quartet_host.config.file import ConfigFile
from quartet_host.errors import HostError


def current(path: Path) -> ConfigFile:
    """The file as it is now. One that is not there yet is empty."""
    return ConfigFile.read(path) if os.path.exists(path) else ConfigFile(path)


def replace(old: ConfigFile, new: ConfigFile) -> Path | None:
    """Swap the text in one step. Returns the backup, if there was a file to back up."""
    target = old.path.resolve()  # a link into a dotfiles folder stays a link
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        before = target.stat() if target.exists() else None
        if before and not (os.access(target, os.W_OK) and before.st_mode & stat.S_IWUSR):
            raise HostError(f"{old.path} is read-only.")
        draft = _write_private(target.parent, target.name, ".tmp", new.text.encode(new.encoding))
        try:
            backup = _back_up(target) if before else None
            if before:
                _copy_access(before, draft)
            if current(old.path) != old:
                raise HostError(f"Another program has just changed {old.path}. Try again.")
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise HostError(f"Cannot write {old.path}: {error}.") from error
    return backup


def in_repository(path: Path) -> bool:
    return any(os.path.exists(folder / ".git") for folder in path.resolve().parents)


def readable_by_others(path: Path) -> bool:
    """Whether another account can read the file and enter every folder above it."""
    if os.name != "posix" or not path.exists():
        return False
    path = path.resolve()
    return any(
        path.stat().st_mode & read and all(up.stat().st_mode & enter for up in path.parents)
        for read, enter in ((stat.S_IRGRP, stat.S_IXGRP), (stat.S_IROTH, stat.S_IXOTH))
    )


def _back_up(target: Path) -> Path:
    # Git may ignore a file because it holds keys, and would not ignore its copy.
    folder = application_data() / "quartet" / "backups" if in_repository(target) else target.parent
    folder.mkdir(parents=True, exist_ok=True)
    name = f"{target.name}.{time.strftime('%Y%m%d-%H%M%S')}"
    return _write_private(folder, name, ".bak", target.read_bytes())


def _write_private(folder: Path, name: str, suffix: str, data: bytes) -> Path:
    """A new file, which only its owner can read, safely on the disk."""
    descriptor, path = tempfile.mkstemp(suffix, f"{name}.", folder)
    try:
        with open(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
    except OSError:
        os.unlink(path)
        raise
    return Path(path)


def _copy_access(original: os.stat_result, draft: Path) -> None:
    if hasattr(os, "chown"):  # under sudo the file would become root's
        os.chown(draft, original.st_uid, original.st_gid)
    draft.chmod(stat.S_IMODE(original.st_mode))
