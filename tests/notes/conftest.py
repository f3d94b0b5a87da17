"""A scratch notebook, as an object and as a server."""

import contextlib

import pytest

from quartet_notes.notebook import Notebook
from tests.notes.support import connect


@pytest.fixture
def db(tmp_path):
    return tmp_path / "data" / "notes.db"


@pytest.fixture
async def book(db):
    async with contextlib.aclosing(Notebook(db)) as book:
        yield book


@pytest.fixture
async def client(db):
    async with connect(db) as client:
        yield client
