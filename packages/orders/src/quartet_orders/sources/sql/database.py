"""Connections that can only read, and only for a limited time.

The database enforces both rules, so they also hold for a view that calls a function. Each
statement is a transaction of its own, which costs one round trip and holds no lock afterwards.

A driver's error text is never passed on. It can quote a part of the URL, or a value from any row.
"""

import asyncio
import sqlite3
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import sqlalchemy as sa
from sqlalchemy.exc import ArgumentError, DBAPIError, NoSuchTableError
from sqlalchemy.types import TypeEngine

from quartet_orders.errors import SourceError

T = TypeVar("T")

STATEMENT_SECONDS = 15.0
CONNECT_SECONDS = 5
CONNECTIONS = 5

_BAD_URL = (
    "ORDERS_DATABASE_URL must look like postgresql://user:password@host/database or "
    "sqlite:////path/to/shop.db. Only PostgreSQL and SQLite can be read. "
    "In a password, write @ as %40."
)
_TOO_SLOW = (
    "The database took too long, and the query was stopped. Ask for fewer days, "
    "or add an index on the order number and one on the order date."
)
_WRONG_PASSWORD = "The database refused the user or the password in ORDERS_DATABASE_URL."
_CHANGED = "The database's table or its columns have changed. Ask again."
_WRITES = "The query would change the database, which this server never allows."
_POOLER = (
    "The database connection could not be made read-only. If ORDERS_DATABASE_URL points at a "
    "connection pooler such as PgBouncer, use the database's direct address."
)
_BY_CODE = {
    "57014": _TOO_SLOW,
    "SQLITE_INTERRUPT": _TOO_SLOW,
    "42501": "The database user may not read this table. Grant it SELECT.",
    "25006": _WRITES,
    "SQLITE_READONLY": _WRITES,
    "42P01": _CHANGED,
    "42703": _CHANGED,
    "SQLITE_ERROR": "SQLite could not run the query. Ask again if the table or view has changed.",
    "SQLITE_CANTOPEN": "The SQLite file cannot be opened. Give its full path, as in "
    "sqlite:////home/me/shop.db or sqlite:///C:/data/shop.db.",
    "SQLITE_NOTADB": "The file in ORDERS_DATABASE_URL is not a SQLite database.",
    "SQLITE_BUSY": "Another program keeps the SQLite database locked. Try again later.",
}
# PostgreSQL's client library gives no code for a failure to connect, only words.
_BY_WORDS = {
    "authentication failed": _WRONG_PASSWORD,
    "no password supplied": _WRONG_PASSWORD,
    "does not exist": "The database or the user in ORDERS_DATABASE_URL does not exist.",
    "permission denied for database": "The database user may not connect. Grant it CONNECT.",
    "pg_hba.conf": "The database does not accept this user from this computer (pg_hba.conf).",
    "too many": "The database has reached its limit of connections. Try again later.",
    "startup parameter": _POOLER,
}


class Description(NamedTuple):
    name: str
    schema: str | None
    types: dict[str, TypeEngine[Any]]
    """By column name, in the table's order."""
    unique: set[str]
    """The columns whose values cannot repeat."""
    is_sqlite: bool


class Database:
    def __init__(self, url: str) -> None:
        self._engine = _engine(url)
        # Threads, because psycopg's async mode does not run on Windows' default event loop.
        self._threads = ThreadPoolExecutor(CONNECTIONS, "database")

    async def rows(
        self, statement: sa.Executable, values: Mapping[str, object] | None = None
    ) -> Sequence[Any]:
        return await self._run(lambda connection: connection.execute(statement, values).all())

    async def describe(self, table: str) -> Description:
        return await self._run(lambda connection: _describe(sa.inspect(connection), table))

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._engine.dispose()

    async def _run(self, work: Callable[[sa.Connection], T]) -> T:
        def attempt() -> T:
            with self._engine.connect() as connection:
                return work(connection)

        def run() -> T:
            try:
                return attempt()
            except DBAPIError as error:
                if not error.connection_invalidated:
                    raise
            return attempt()  # the database had closed an idle connection, or was restarted

        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, run)
        except DBAPIError as error:
            raise SourceError(_explain(error)) from None


def _engine(text: str) -> sa.Engine:
    try:
        url = sa.make_url(text)
    except (ArgumentError, ValueError):
        raise SourceError(_BAD_URL) from None
    kind = url.get_backend_name()
    if kind == "sqlite" and url.database:
        return _sqlite_engine(Path(url.database).expanduser().absolute())
    if kind not in ("postgres", "postgresql") or "@" in f"{url.host}{url.database}":
        raise SourceError(_BAD_URL)
    return _postgres_engine(url.set(drivername="postgresql+psycopg"))


def _postgres_engine(url: sa.URL) -> sa.Engine:
    # Given when connecting. A later SET would stay on a pooler's connection, for its other users.
    rules = (
        *url.normalized_query.get("options", ()),
        "-c default_transaction_read_only=on",
        f"-c statement_timeout={STATEMENT_SECONDS * 1000:.0f}",
        "-c DateStyle=ISO",
    )
    engine = sa.create_engine(
        url,
        isolation_level="AUTOCOMMIT",
        skip_autocommit_rollback=True,
        pool_size=CONNECTIONS,
        connect_args={
            "options": " ".join(rules),
            "application_name": "quartet-orders",
            "client_encoding": "utf8",
            "connect_timeout": CONNECT_SECONDS,
            "keepalives_idle": 60,
        },
    )

    @sa.event.listens_for(engine, "connect")
    def check_read_only(connection: Any, _: object) -> None:
        if connection.execute("SHOW transaction_read_only").fetchone() != ("on",):
            raise SourceError(_POOLER)  # some poolers drop the options without an error

    return engine


def _sqlite_engine(path: Path) -> sa.Engine:
    def connect() -> sqlite3.Connection:
        connection = sqlite3.connect(f"{path.as_uri()}?mode=ro", timeout=CONNECT_SECONDS, uri=True)
        stop_at = time.monotonic() + STATEMENT_SECONDS
        connection.set_progress_handler(lambda: time.monotonic() > stop_at, 100_000)
        connection.text_factory = lambda data: data.decode(errors="replace")
        return connection

    # No pool: a connection that stayed open would still read a file that has been replaced.
    return sa.create_engine("sqlite://", creator=connect, poolclass=sa.NullPool)


def _describe(inspector: sa.Inspector, table: str) -> Description:
    before_dot, _, typed = table.rpartition(".")
    schema = before_dot or None
    names = sorted([*inspector.get_view_names(schema), *inspector.get_table_names(schema)])
    in_other_case = (each for each in names if each.lower() == typed.lower())
    name = typed if typed in names else next(in_other_case, typed)
    try:
        types = {column["name"]: column["type"] for column in inspector.get_columns(name, schema)}
        keys = [
            inspector.get_pk_constraint(name, schema)["constrained_columns"],
            *(each["column_names"] for each in inspector.get_unique_constraints(name, schema)),
        ]
    except NoSuchTableError:
        raise SourceError(
            f'The database has no table or view "{table}". '
            f"Name one with --table. It has: {', '.join(names[:40]) or 'none'}."
        ) from None
    unique = {key[0] for key in keys if len(key) == 1}
    return Description(name, schema, types, unique, inspector.dialect.name == "sqlite")


def _explain(error: DBAPIError) -> str:
    cause = error.orig
    code = getattr(cause, "sqlstate", None) or getattr(cause, "sqlite_errorname", None)
    if code:
        return _BY_CODE.get(code, f"The database could not run the query (error {code}).")
    for words, explanation in _BY_WORDS.items():
        if words in str(cause):
            return explanation
    return (
        "The database could not be reached, or is down. "
        "Check the host and the port in ORDERS_DATABASE_URL, or try again later."
    )
