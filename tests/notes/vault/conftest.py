"""A small folder of notes, and a server on it."""

import pytest

from tests.notes.support import connect, write_files


@pytest.fixture
async def client(db, vault):
    write_files(vault, {"People/Ann.md": "Knows [[Bob]].\n", "People/Bob.md": "Plays chess.\n"})
    async with connect(db, vault) as client:
        yield client
