"""Titles and files. A note's title is its path in the folder, without .md: Work/Plan."""

import os
import posixpath
from pathlib import Path

from quartet_notes.errors import NoteError
from quartet_notes.folders import filenames
from quartet_notes.model import names
from quartet_notes.model.note import is_note_file
from quartet_notes.vault.scanning import is_hidden


def title_of(path: str) -> str:
    """Other suffixes stay, so that each title has exactly one path."""
    title = path.removesuffix(".md")
    return path if is_note_file(title) else title


def path_of(title: str) -> str:
    return title if is_note_file(title) else f"{title}.md"


def portable(title: str) -> str:
    """The title in names that every system accepts, since a vault is often synced to others."""
    *folders, name = path_of(title).split("/")
    stem, suffix = posixpath.splitext(name)
    return title_of("/".join(map(filenames.safe_name, [*folders, stem])) + suffix)


def new_title(root: Path, typed: str) -> str:
    """The title for a file that is to be made. A folder that exists keeps its own spelling."""
    title = names.clean_title(typed)
    if title.count("/") == 1:
        title = title.removeprefix("/")
    parts = [part.strip() for part in title.split("/")]
    if not all(parts) or is_hidden("/".join(parts).replace("\\", "/")):
        raise NoteError(
            f'"{title}" cannot be a title here. Give a name or Folder/Name inside the folder, '
            "with no part that is empty, hidden or starts with a dot."
        )
    folder = root
    for part in parts[:-1]:
        folder /= _existing_folder(folder, part) or filenames.safe_name(part)
    return "/".join([*folder.relative_to(root).parts, portable(parts[-1])])


def _existing_folder(parent: Path, name: str) -> str | None:
    try:
        with os.scandir(parent) as entries:
            folders = [entry.name for entry in entries if entry.is_dir()]
    except OSError:
        return None
    alike = [folder for folder in folders if names.key(folder) == names.key(name)]
    return min(alike, key=lambda folder: folder != name, default=None)
