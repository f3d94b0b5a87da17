"""Where the settings say that the notes are."""

import hashlib
import os
from pathlib import Path

import platformdirs

from quartet_notes.errors import NoteError
from quartet_notes.folders import filenames
from quartet_notes.settings import Settings
from quartet_notes.storage import schema
from quartet_notes.storage.database import Database
from quartet_notes.storage.store import Store


def store_for(settings: Settings) -> Store:
    data_folder = platformdirs.user_data_path("quartet", appauthor=False)
    if settings.folder is None:
        return Store(Database(settings.db or data_folder / "notes.db", schema.NOTEBOOK_ID))

    from quartet_notes.vault.store import VaultStore

    root = settings.folder.resolve()
    index = settings.db or data_folder / "folders" / _index_name(root)
    if index.resolve().is_relative_to(root):
        raise NoteError(
            f"The index {index} would be inside the folder, where a sync program could damage "
            "it. Give a path outside the folder with --db."
        )
    return VaultStore(Database(index, schema.FOLDER_INDEX_ID), root)


def _index_name(root: Path) -> str:
    digest = hashlib.sha256(os.fsencode(os.path.normcase(root))).hexdigest()
    return f"{filenames.safe_name(root.name)}-{digest[:12]}.db"
