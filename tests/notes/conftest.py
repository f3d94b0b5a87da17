"""A scratch notebook, as an object and as a server."""

import pytest

from tests.notes.support import (
    connect,
    opened,
)


@pytest.fixture
def db(tmp_path):
    return tmp_path / "data" / "notes.db"


@pytest.fixture
async def book(db):
    async with opened(db) as book:
        yield book


@pytest.fixture
async def client(db):
    async with connect(db) as client:
        yield client


@pytest.fixture
def vault(tmp_path):
    return tmp_path / "vault"


@pytest.fixture(params=["notebook", "folder"])
async def either(request, db, vault):
    """A server in each of the two modes, for the rules that they share."""
    vault.mkdir()
    async with connect(db, vault if request.param == "folder" else None) as client:
        yield client
