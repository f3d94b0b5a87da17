"""Looking at the user's folder: which files there are, and what one holds. Nothing here writes."""

import hashlib
import os
import stat
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from quartet_notes import limits
from quartet_notes.errors import NoteError, reason
from quartet_notes.folders.source import NEVER_READ
from quartet_notes.markdown import document
from quartet_notes.model import names
from quartet_notes.model.note import check_content, file_time, is_note_file
from quartet_notes.vault.files import DRAFT_PREFIX, DRAFT_SUFFIX


@dataclass
class Scan:
    """Paths are relative to the root, with forward slashes."""

    stamps: dict[str, str] = field(default_factory=dict)
    """Of the notes' files."""
    other_files: list[str] = field(default_factory=list)
    drafts: list[str] = field(default_factory=list)
    """Ours. One stays behind if a server is killed while it writes."""
    skipped: dict[str, str] = field(default_factory=dict)
    """Files and folders that were not entered, each with the reason."""
    has_folders: bool = False

    @property
    def is_empty(self) -> bool:
        return not (self.stamps or self.other_files or self.has_folders)


class Reading(NamedTuple):
    path: str
    stamp: str
    digest: str
    encoding: str
    mode: int
    content: str
    modified: int


def stamp_of(status: os.stat_result) -> str:
    """Changes when the file does. Sync programs set the first time back, but not the second."""
    return f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size}"


def stamp_at(root: Path, path: str) -> str | None:
    try:
        return stamp_of(os.lstat(os.path.join(root, path)))
    except OSError:
        return None


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def is_hidden(path: str) -> bool:
    return any(part.startswith(".") or part in NEVER_READ for part in path.split("/"))


def scan(root: Path) -> Scan:
    found, folders = Scan(), [""]
    while folders:
        folder = folders.pop()
        try:
            with os.scandir(os.path.join(root, folder)) as entries:
                for entry in entries:
                    _sort_entry(entry, folder + entry.name, found, folders)
        except OSError as error:
            if not folder:
                raise
            found.skipped[folder] = reason(error)
    return found


def _sort_entry(entry: os.DirEntry[str], path: str, found: Scan, folders: list[str]) -> None:
    name = entry.name
    is_folder = entry.is_dir(follow_symlinks=False)
    found.has_folders |= is_folder
    if name.startswith(".") or name in NEVER_READ:
        if name.startswith(DRAFT_PREFIX) and name.endswith(DRAFT_SUFFIX):
            found.drafts.append(path)
    elif not name.isprintable() and names.UNPRINTABLE.search(name):
        found.skipped[path] = "Its name is not printable text. Rename it."
    elif entry.is_symlink() or (is_folder and _is_junction(entry)):
        found.skipped[path] = "It is a link, and links are not followed."
    elif is_folder:
        folders.append(f"{path}/")
    elif not is_note_file(name):
        found.other_files.append(path)
    else:
        try:
            found.stamps[path] = stamp_of(entry.stat(follow_symlinks=False))
        except FileNotFoundError:
            return


def _is_junction(entry: os.DirEntry[str]) -> bool:
    """Windows' other kind of link to a folder."""
    if os.name != "nt":
        return False
    tag = getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0)
    return tag == getattr(stat, "IO_REPARSE_TAG_MOUNT_POINT", None)


def bytes_of(file: Path, most: int) -> tuple[bytes, os.stat_result]:
    """The status is from before the read, so a write during it shows as a later change."""
    status = file.lstat()
    if not stat.S_ISREG(status.st_mode):
        raise NoteError("It is not an ordinary file.")
    if status.st_size > most:
        raise NoteError(f"It is larger than {most:,} bytes.")
    return file.read_bytes(), status


def read(file: Path, path: str) -> Reading:
    data, status = bytes_of(file, limits.NOTE_FILE_BYTES)
    content, encoding = document.decode(data)
    check_content(content)
    if content.isascii() and len(content) == len(data):
        encoding = "utf-8"  # it fits many encodings, and this one can hold any later edit
    modified = file_time(status.st_mtime_ns)
    mode = stat.S_IMODE(status.st_mode)
    return Reading(path, stamp_of(status), digest_of(data), encoding, mode, content, modified)
