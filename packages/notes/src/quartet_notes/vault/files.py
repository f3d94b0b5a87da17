"""Changing a file in the user's folder. This is the only code that does.

The rules:
- A file is replaced by a rename, after its new bytes are on disk. A crash leaves the old file or
  the new one, never a part.
- A file is changed only if it still holds the bytes that the change was made from.
- Our own processes keep each other out with a lock. Other programs take no lock, so one can write
  just after the comparison. On Windows its open file makes our rename fail. Elsewhere we keep the
  old file open, look at it again after the rename, and put back anything that arrived late.
- No path leads through a link, so nothing outside the folder is touched.
"""

import contextlib
import os
import shutil
import stat
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from quartet_notes.errors import FileChanged, NoteError, reason
from quartet_notes.folders import filenames

DRAFT_PREFIX, DRAFT_SUFFIX = ".quartet-", ".tmp"


class Files:
    """Paths are relative to the root, with forward slashes."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def create(self, path: str, data: bytes, mode: int | None = None) -> None:
        with self._changing(path) as file:
            self._make_folders(path)
            with _draft(file, data, mode=mode) as draft:
                _rename_to_free_name(draft, file, path)

    def replace(self, path: str, expected: bytes, data: bytes) -> None:
        with self._changing(path) as file:
            _must_be_writable(file, path)
            self._replace(path, expected, data)

    def delete(self, path: str, expected: bytes) -> None:
        with self._changing(path) as file:
            _must_be_writable(file, path)
            if (late := _if_unchanged(file, path, expected, file.unlink)) is not None:
                self._write_to_free_name(path, late)
                raise FileChanged(path)

    def move(self, path: str, new_path: str) -> None:
        with self._changing(path) as file:
            target = self.locate(new_path)
            self._make_folders(new_path)
            if _is_another_spelling(target, file):
                # Some disks that ignore case also ignore a rename that changes only the case.
                file = file.rename(_free_name_beside(file))
            _rename_to_free_name(file, target, new_path)

    def locate(self, path: str) -> Path:
        file = self._root / path
        if os.path.normcase(os.path.realpath(file)).casefold() != os.path.normcase(file).casefold():
            raise NoteError(f"{path} leads through a link, and links are not followed.")
        return file

    def _replace(self, path: str, expected: bytes, data: bytes) -> None:
        file = self._root / path
        with _draft(file, data, like=file) as draft:
            late = _if_unchanged(file, path, expected, lambda: draft.replace(file))
        if late is None:
            return
        if file.read_bytes() == data:
            self._replace(path, data, late)
            raise FileChanged(path)
        # The other program has written to the new file too, so neither version has everything.
        self._write_to_free_name(path, late)

    def _write_to_free_name(self, path: str, data: bytes) -> None:
        free = _free_name_beside(self._root / path)
        with _draft(free, data) as draft:
            _rename_to_free_name(draft, free, path)

    def _make_folders(self, path: str) -> None:
        """One at a time, so that a root that has gone is never made again."""
        folder = self._root
        for part in path.split("/")[:-1]:
            folder /= part
            folder.mkdir(exist_ok=True)

    @contextlib.contextmanager
    def _changing(self, path: str) -> Iterator[Path]:
        try:
            with _locked(self._root):
                yield self.locate(path)
        except FileNotFoundError as error:
            raise FileChanged(path, reason(error)) from error
        except OSError as error:
            if sys.platform == "win32" and isinstance(error, PermissionError):
                raise FileChanged(path, "Another program has it open. Close it there.") from error
            raise NoteError(f"{path} was left as it is. {reason(error)}") from error


def _if_unchanged(
    file: Path, path: str, expected: bytes, change: Callable[[], object]
) -> bytes | None:
    """Make the change. Returns what the old file came to hold, if it was written meanwhile."""
    with file.open("rb") as old:
        if old.read() != expected or not os.path.samestat(os.fstat(old.fileno()), file.stat()):
            raise FileChanged(path)
        if sys.platform == "win32":
            old.close()
        change()
        _sync_folder(file.parent)
        if old.closed:
            return None
        old.seek(0)
        late = old.read()
    return None if late == expected else late


@contextlib.contextmanager
def _draft(
    file: Path, data: bytes, like: Path | None = None, mode: int | None = None
) -> Iterator[Path]:
    """A hidden file with this data, beside `file`. It is removed unless it gets renamed."""
    draft = file.with_name(f"{DRAFT_PREFIX}{os.urandom(6).hex()}{DRAFT_SUFFIX}")
    try:
        with draft.open("xb") as stream:
            if like:
                _copy_permissions(like, draft)
            elif mode is not None:
                draft.chmod(mode | stat.S_IWUSR)
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        yield draft
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def _copy_permissions(source: Path, target: Path) -> None:
    if sys.platform != "win32":
        status = source.stat()
        with contextlib.suppress(OSError):  # only root can give a file away
            os.chown(target, status.st_uid, status.st_gid)
    with contextlib.suppress(PermissionError):  # FAT and some network drives have no modes
        shutil.copystat(source, target)
    os.utime(target)


def _rename_to_free_name(source: Path, target: Path, path: str) -> None:
    if os.path.lexists(target):
        raise FileChanged(path, "A file of that name is already there.")
    source.rename(target)
    _sync_folder(target.parent)


def _must_be_writable(file: Path, path: str) -> None:
    """A rename would go through, but the user made the file read-only for a reason."""
    if not file.stat().st_mode & stat.S_IWUSR:
        raise NoteError(f"{path} is read-only, so it was left as it is.")


def _is_another_spelling(target: Path, file: Path) -> bool:
    """Whether `target` exists only because the disk ignores case."""
    return (
        target.exists() and target.samefile(file) and target.name not in os.listdir(target.parent)
    )


def _free_name_beside(file: Path) -> Path:
    beside = (file.with_name(name) for name in filenames.choices("", file.stem, file.suffix))
    return next(each for each in beside if not os.path.lexists(each))


def _sync_folder(folder: Path) -> None:
    """Put a rename on disk, where the system offers that."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextlib.contextmanager
def _locked(root: Path) -> Iterator[None]:
    """Hosts that share an index already take turns. This covers those that have their own."""
    if sys.platform == "win32":
        yield
    else:
        import fcntl

        descriptor = os.open(root, os.O_RDONLY)
        try:
            with contextlib.suppress(OSError):  # some network drives have no locks
                fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield
        finally:
            os.close(descriptor)
