"""The subcommands, for a person at a terminal. Only these touch files other than the notebook."""

import contextlib
import shlex
import shutil
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path

from quartet_notes import deferred, replies
from quartet_notes.errors import NoteError
from quartet_notes.report import Report
from quartet_notes.settings import Settings


async def import_folder(settings: Settings, directory: Path) -> None:
    """Import a folder of Markdown files, with their images and audio. Safe to run again."""
    async with contextlib.aclosing(deferred.notebook(settings.db)) as book:
        report = Report("Imported")
        await deferred.importer()(book.database, directory, report).run()
        report.finish()


async def export_folder(settings: Settings, directory: Path) -> None:
    """Write every note as Markdown, with its attachments. Overwrites only its own files."""
    async with contextlib.aclosing(deferred.notebook(settings.db)) as book:
        _must_exist(book.database.path)
        report = Report("Exported")
        await deferred.exporter()(book.database, directory, report).run()
        report.finish()


async def empty_trash(settings: Settings, yes: bool = False) -> None:
    """Destroy the notes in the trash, with their history, for good.

    Args:
        yes: Do not ask first.
    """
    async with contextlib.aclosing(deferred.notebook(settings.db)) as book:
        _must_exist(book.database.path)
        trashed = await book.trash.contents()
        if not trashed:
            print("The trash is empty.")
            return
        if not yes:
            question = f"{replies.trash_question(trashed)}\nType yes to go on: "
            print(question, end="", file=sys.stderr, flush=True)  # stderr can show any title
            if sys.stdin.readline().strip().lower() not in ("y", "yes"):
                raise NoteError("Nothing was destroyed. Answer yes, or pass --yes.")
        print(replies.trash_emptied(await book.trash.destroy(trashed)))


def empty_trash_line(settings: Settings) -> str:
    """What to type to empty this notebook's trash, and no other's."""
    program = "quartet-notes"
    if not shutil.which(program):  # as in a bundle, or when it was installed with the host
        program = shutil.which(program, path=Path(sys.executable).parent) or program
    which = ["--db", str(settings.db.absolute())] if settings.db else []
    return shlex.join([program, "empty-trash", *which])


def _must_exist(db: Path) -> None:
    """Or a mistyped --db would make a new notebook, and pass for an empty one."""
    if not db.exists():
        raise NoteError(f"There is no notebook at {db}.")


BY_NAME: dict[str, Callable[..., Awaitable[None]]] = {
    "import": import_folder,
    "export": export_folder,
    "empty-trash": empty_trash,
}
