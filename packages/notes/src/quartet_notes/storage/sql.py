"""Running statements on an open connection, and waiting for other processes' locks."""

import asyncio
import contextlib
import sqlite3
import time
from collections.abc import AsyncIterator, Sequence
from typing import Any

import aiosqlite
import msgspec

from quartet_notes import limits


class Sql:
    def __init__(self, connection: aiosqlite.Connection) -> None:
        self.connection = connection
        self.waiting_since = time.monotonic()
        """Callers that queue behind one stuck lock share one wait, so the caller sets this."""
        self._last_success = 0.0

    async def __call__(self, statement: str, /, *values: object) -> list[Any]:
        """The rows of one statement. The wait is here and not in SQLite, so it can be cancelled."""
        while True:
            try:
                rows = await self.connection.execute_fetchall(statement, values)
            except sqlite3.OperationalError as error:
                waited = time.monotonic() - max(self.waiting_since, self._last_success)
                if error_code(error) != sqlite3.SQLITE_BUSY or waited > limits.LOCK_WAIT_SECONDS:
                    raise
                await asyncio.sleep(0.001)
            else:
                self._last_success = time.monotonic()
                return list(rows)

    async def many(self, statement: str, rows: Sequence[Sequence[object]]) -> None:
        """Run a statement for each row, inside a transaction."""
        if rows:
            await self.connection.executemany(statement, rows)

    @contextlib.asynccontextmanager
    async def transaction(self) -> AsyncIterator[None]:
        try:
            # IMMEDIATE locks out other writers before we read what we are about to change.
            await self("BEGIN IMMEDIATE")
            yield
            await self("COMMIT")
        except BaseException:
            # This covers cancellation too: aiosqlite still runs the statement that was
            # cancelled, and runs this after it.
            await self.connection.rollback()
            raise


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def error_code(error: sqlite3.Error) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF
