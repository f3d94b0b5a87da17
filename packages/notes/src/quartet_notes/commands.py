"""The subcommands, for a person at a terminal.

Each imports what it needs when it runs, because a server's launch loads this file too.
"""

import contextlib
import shutil
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING

from quartet_notes.errors import NoteError
from quartet_notes.replies import receipts
from quartet_notes.results import count
from quartet_notes.settings import Settings

if TYPE_CHECKING:
    from quartet_notes.storage.store import Store


async def import_folder(settings: Settings, directory: Path) -> None:
    """Copy a folder of Markdown files, with their images and audio, into the notebook."""
    from quartet_notes.folders.importer import Importer
    from quartet_notes.folders.progress import Report

    _must_be_a_notebook(settings, "import")
    async with _store(settings, must_exist=False) as store:
        report = Report("Imported")
        await Importer(store.database, directory, report).run()
        report.finish()


async def export_folder(settings: Settings, directory: Path) -> None:
    """Write every note as Markdown, with its attachments. Overwrites only its own files."""
    from quartet_notes.folders.exporter import Exporter
    from quartet_notes.folders.progress import Report

    _must_be_a_notebook(settings, "export")
    async with _store(settings) as store:
        report = Report("Exported")
        await Exporter(store.database, directory, report).run()
        report.finish()


async def backup(settings: Settings, file: Path) -> None:
    """Copy the notebook, with its history and trash, to a new file. Hosts can stay open."""
    from quartet_notes.storage import backups

    async with _store(settings) as store:
        await store.catch_up()
        print(f"Backed up {count(await backups.back_up(store.database, file))} to {file}")


async def restore(settings: Settings, file: Path) -> None:
    """Replace the notebook with a backup, and keep what it replaces. Hosts can stay open."""
    from quartet_notes.storage import backups

    async with _store(settings, must_exist=False) as store:
        notes, kept = await backups.restore(store.database, file)
        print(f"Restored {count(notes)}." if not settings.folder else "Restored the history.")
        if kept:
            print(f"To undo this, restore {kept}")
        await store.catch_up()


async def empty_trash(settings: Settings, yes: bool = False) -> None:
    """Destroy the notes in the trash, with their history, for good.

    Args:
        yes: Do not ask first.
    """
    from quartet_notes.storage.trash import Trash

    async with _store(settings) as store:
        await store.catch_up()
        trash = Trash(store.database)
        trashed = await trash.contents()
        if not trashed:
            print("The trash is empty.")
            return
        if not yes:
            question = receipts.trash_question(trashed)
            # stderr can show any title, whatever the terminal's encoding.
            print(f"{question}\nType yes to go on: ", end="", file=sys.stderr, flush=True)
            if sys.stdin.readline().strip().lower() not in ("y", "yes"):
                raise NoteError("Nothing was destroyed. Answer yes, or pass --yes.")
        print(receipts.trash_emptied(await trash.destroy(trashed)))


def empty_trash_line(settings: Settings) -> str:
    """What to type to empty this notebook's trash, and no other's."""
    import shlex
    import subprocess

    program = "quartet-notes"
    if not shutil.which(program):  # as in a bundle, or when it was installed with the host
        program = shutil.which(program, path=Path(sys.executable).parent) or program
    words = [program, "empty-trash"]
    for flag, path in (("--folder", settings.folder), ("--db", settings.db)):
        words += [flag, str(path.absolute())] if path else []
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


@contextlib.asynccontextmanager
async def _store(settings: Settings, must_exist: bool = True) -> AsyncIterator["Store"]:
    from quartet_notes.places import store_for

    store = store_for(settings)
    # Or a mistyped --db would make a new notebook, and pass for an empty one.
    if must_exist and not store.database.path.exists():
        raise NoteError(f"There is no notebook at {store.database.path}.")
    try:
        yield store
    finally:
        await store.close()


def _must_be_a_notebook(settings: Settings, command: str) -> None:
    if settings.folder:
        raise NoteError(f"With --folder the notes are files already. Copy them; {command} cannot.")


BY_NAME: dict[str, Callable[..., Awaitable[None]]] = {
    "import": import_folder,
    "export": export_folder,
    "backup": backup,
    "restore": restore,
    "empty-trash": empty_trash,
}
