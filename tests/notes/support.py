"""Short ways to reach the notes server and to read its answers."""

import contextlib
import sqlite3
import subprocess
from pathlib import Path

from quartet_mcp.client import Client
from quartet_mcp.links import InProcess, Subprocess
from quartet_notes.folders.exporter import Exporter
from quartet_notes.folders.importer import Importer
from quartet_notes.folders.progress import Report
from quartet_notes.places import store_for
from quartet_notes.requests import Listing
from quartet_notes.server import create_server
from quartet_notes.service import Notebook
from quartet_notes.settings import Settings
from quartet_notes.storage.index import PARTS
from tests.support import installed

COMMAND = installed("quartet-notes")
PNG = b"\x89PNG\r\n\x1a\n a stand-in for a picture"


def connect(db, folder=None, **options):
    return Client(InProcess(create_server(Settings(folder=folder, db=db))), **options)


def launch(db, folder=None):
    return Subprocess([COMMAND, "--db", str(db), *(["--folder", str(folder)] if folder else [])])


@contextlib.asynccontextmanager
async def opened(db, folder=None):
    book = Notebook(store_for(Settings(folder=folder, db=db)))
    try:
        yield book
    finally:
        await book.close()


async def news(book, feed, watched):
    async with book.database.reading() as sql:
        return await feed.news(sql, watched)


async def stored_in(db):
    async with opened(db) as book:
        found = await contents(book)
    assert_sound(db)
    return found


def run_command(db, *arguments, typed=""):
    command = [COMMAND, *map(str, arguments), "--db", str(db)]
    return subprocess.run(command, input=typed, capture_output=True, encoding="utf-8")


def text_of(result):
    return result["content"][0]["text"]


async def call(client, tool, /, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.get("isError"), result
    return result.get("structuredContent") or text_of(result)


async def refusal(client, tool, /, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.get("isError"), result
    return text_of(result)


def titles(page):
    return [note["title"] for note in page["notes"]]


def write_files(folder, files):
    for path, body in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(body.encode() if isinstance(body, str) else body)
    return folder


def read_files(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


async def import_folder(book, folder):
    report = Report("Imported")
    await Importer(book.database, folder, report).run()
    report.finish()


async def export_folder(book, folder):
    report = Report("Exported")
    await Exporter(book.database, folder, report).run()
    report.finish()


async def everything(book):
    page = await book.page(Listing(), 1_000_000)
    return {note.title: note for note in await book.read_all([n.title for n in page.notes])}


async def contents(book):
    return {title: note.content for title, note in (await everything(book)).items()}


def assert_sound(db):
    with contextlib.closing(sqlite3.connect(db)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        connection.execute("INSERT INTO search (search) VALUES ('integrity-check')")
        indexed = connection.execute(f"SELECT DISTINCT rowid / {PARTS} FROM search ORDER BY 1")
        live = connection.execute("SELECT id FROM notes WHERE trashed = 0 ORDER BY 1")
        assert indexed.fetchall() == live.fetchall()


def write_format_1(db, crashed=False):
    """The rows that release 0.1.0 wrote. After a crash, they are all still in its log."""
    db.parent.mkdir(exist_ok=True)
    script = Path(__file__).with_name("format_1.sql").read_text(encoding="utf-8")
    log = Path(f"{db}-wal")
    with contextlib.closing(sqlite3.connect(db)) as connection:
        connection.execute("PRAGMA journal_mode = WAL")
        connection.executescript(script)
        at_the_crash = {file: file.read_bytes() for file in (db, log)}
    if crashed:
        for file, data in at_the_crash.items():
            file.write_bytes(data)
