"""What earlier imports knew of a folder's files, though they reached them by another path."""

import contextlib
import os
from pathlib import Path
from urllib.request import url2pathname

from quartet_notes import synced
from quartet_notes.database import Database, Sql
from quartet_notes.errors import NoteError
from quartet_notes.folder import Folder
from quartet_notes.synced import SyncedFile


async def known_files(database: Database, folder: Folder) -> dict[str, SyncedFile]:
    """The latest record of each file, made from this folder or from one above or below it."""
    key = synced.folder_key(folder.root)
    async with database.reading() as sql:
        roots = {other: _root(other) for (other,) in await sql("SELECT DISTINCT folder FROM files")}
        former = None if key in roots else await _former_place(sql, folder, roots)
    if former:
        async with database.writing() as sql:
            await sql(
                "UPDATE OR IGNORE files SET folder = ? WHERE folder = ? AND written IS NULL",
                key,
                former,
            )
    async with database.reading() as sql:
        files = await synced.select(sql, "true ORDER BY rowid")
    inside = _prefix(folder.root)
    prefixes = {other: _prefix(root) for other, root in roots.items()} | {key: inside}
    return {
        path.removeprefix(inside): file
        for file in files
        if (path := prefixes.get(file.folder, "") + file.path).startswith(inside)
    }


async def _former_place(sql: Sql, folder: Folder, roots: dict[str, Path]) -> str | None:
    """The folder that this one was before it moved. A wrong guess would overwrite notes."""
    here, places = set(folder.notes), []
    for key, root in roots.items():
        # An export that was thrown away resembles the vault too, but may be ahead of it.
        files = await synced.select(sql, "folder = ? AND written IS NULL", key)
        shared = [file for file in files if file.path in here]
        if (
            len(shared) > len(files) / 2
            and not any(os.path.exists(root / file.path) for file in files)
            and any(_is_unchanged(folder, file) for file in shared)
        ):
            places.append(key)
    return places[0] if len(places) == 1 else None


def _is_unchanged(folder: Folder, file: SyncedFile) -> bool:
    with contextlib.suppress(OSError, UnicodeError, NoteError):  # the import itself reports these
        note = folder.read_note(file.path)
        return bool(note.content.strip()) and synced.digest(note) == file.digest
    return False


def _root(key: str) -> Path:
    return Path(url2pathname(key.removeprefix("file:")))


def _prefix(root: Path) -> str:
    return root.as_posix().rstrip("/") + "/"
