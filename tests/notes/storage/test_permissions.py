"""A notebook that the system does not let us write, such as a backup."""

import os
import shutil
import subprocess
import sys

import pytest

from quartet_mcp.client import Client
from quartet_mcp.links import Subprocess
from tests.notes.support import (
    COMMAND,
    call,
    read_files,
    refusal,
    titles,
    write_format_1,
)

IS_ROOT = sys.platform != "win32" and os.geteuid() == 0
# Permissions bind root only once it gives up the capability to override them.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] * IS_ROOT

pytestmark = pytest.mark.skipif(
    sys.platform == "win32" or (IS_ROOT and not shutil.which("setpriv")),
    reason="needs file modes that bind",
)


def command(db, *arguments):
    return [*AS_A_USER, COMMAND, "--db", str(db), *map(str, arguments)]


@pytest.fixture
def db(tmp_path):
    yield tmp_path / "50% #1?" / "notes.db"  # characters that mean something in a URI
    (tmp_path / "50% #1?").chmod(0o700)


@pytest.mark.parametrize(("file", "folder"), [(0o400, 0o700), (0o400, 0o500), (0o600, 0o500)])
async def test_it_is_read_and_exported_and_written_once_allowed(book, db, tmp_path, file, folder):
    await book.save("Plan", "safe")
    await book.close()
    db.chmod(file)
    db.parent.chmod(folder)
    async with Client(Subprocess(command(db))) as client:
        assert (await call(client, "read_note", title="Plan"))["content"] == "safe"
        assert "is read-only" in await refusal(client, "save_note", title="New", content="")
        subprocess.run(command(db, "export", tmp_path / "rescue"), check=True)
        assert read_files(tmp_path / "rescue")["Plan.md"].endswith(b"safe")
        assert list(db.parent.iterdir()) == [db]
        db.chmod(0o600)
        db.parent.chmod(0o700)
        await call(client, "save_note", title="New", content="")


@pytest.mark.parametrize("crashed", [False, True])
async def test_format_1_is_read_whole_where_it_cannot_be_upgraded(db, crashed):
    write_format_1(db, crashed=crashed)
    before = read_files(db.parent)
    for path in [*db.parent.iterdir(), db.parent]:
        path.chmod(0o500)
    async with Client(Subprocess(command(db))) as client:
        assert titles(await call(client, "search_notes", query="harbours")) == ["Oslo"]
        assert "is read-only" in await refusal(client, "save_note", title="New", content="")
        assert read_files(db.parent) == before
        db.chmod(0o600)  # but not its side files
        db.parent.chmod(0o700)
        await call(client, "save_note", title="New", content="")
        assert (await call(client, "list_notes"))["total"] == 4
