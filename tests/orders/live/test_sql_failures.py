"""The database can only be read, only for a while, and its password is never shown."""

import socket

import pytest
import sqlalchemy as sa

from quartet_orders.errors import SourceError
from quartet_orders.sources.sql import database
from stand_ins.database import sqlite
from tests.orders.live.asking import failure_of, find, numbers, the_order

SHOP = "order_id integer PRIMARY KEY, status text"


async def test_a_connection_cannot_write(db, sql):
    db.create(SHOP, (1, "shipped"))
    connections = database.Database(db.url)
    with pytest.raises(SourceError, match="never allows"):
        await connections.rows(sa.text("DELETE FROM orders RETURNING order_id"))
    connections.close()
    assert numbers(await sql.look_up("1")) == ["1"]


async def test_a_slow_query_is_stopped(db, sql, monkeypatch):
    db.run(
        "CREATE VIEW orders AS WITH RECURSIVE endless(n) AS "
        "(SELECT 1 UNION ALL SELECT n + 1 FROM endless) "
        "SELECT n AS order_id, 'shipped' AS status FROM endless"
    )
    monkeypatch.setattr(database, "STATEMENT_SECONDS", 0.3)
    assert "took too long" in await failure_of(sql)


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        (None, "--table needs ORDERS_DATABASE_URL"),
        ("hunter2", "must look like"),
        ("mysql://shop:hunter2@127.0.0.1/shop", "Only PostgreSQL and SQLite"),
        ("postgresql://shop:a@hunter2@127.0.0.1/shop", "write @ as %40"),
        ("postgresql://shop:a@127.0.0.1:hunter2/shop", "must look like"),
    ],
)
async def test_a_bad_url_is_not_quoted(sql_at, url, cause):
    message = await failure_of(sql_at(url, table="orders"))
    assert cause in message and "hunter2" not in message


async def test_a_database_that_is_down_says_so(sql_at, monkeypatch):
    monkeypatch.setattr(database, "CONNECT_SECONDS", 2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # the port is ours, and nothing listens on it
        url = f"postgresql://shop:hunter2@127.0.0.1:{ours.getsockname()[1]}/shop"
        message = await failure_of(sql_at(url))
    assert "could not be reached" in message and "hunter2" not in message


async def test_a_missing_sqlite_file_is_not_created(sql_at, tmp_path):
    assert "cannot be opened" in await failure_of(sql_at(sqlite(tmp_path).url))
    assert list(tmp_path.iterdir()) == []


async def test_another_kind_of_file_is_refused(sql_at, tmp_path):
    (tmp_path / "shop.db").write_bytes(b"order_id,status\n" * 20)
    assert "not a SQLite database" in await failure_of(sql_at(sqlite(tmp_path).url))


@pytest.mark.postgres
@pytest.mark.parametrize(
    ("change", "cause"),
    [({"password": "hunter2"}, "refused the user"), ({"database": "hunter2"}, "does not exist")],
)
async def test_a_refused_sign_in_is_named(postgres, sql_at, change, cause):
    url = sa.make_url(postgres.url).set(**change).render_as_string(hide_password=False)
    message = await failure_of(sql_at(url))
    assert cause in message and "hunter2" not in message


@pytest.mark.postgres
async def test_a_user_needs_only_the_matched_columns(postgres, sql_at):
    postgres.create(f"{SHOP}, street text", (1, "shipped", "1 Elm"))
    schema = sa.inspect(postgres.engine).default_schema_name
    postgres.run(
        f"CREATE ROLE {schema} LOGIN PASSWORD 'x'", f"GRANT USAGE ON SCHEMA {schema} TO {schema}"
    )
    url = sa.make_url(postgres.url).set(username=schema, password="x", query={})
    source = sql_at(url.render_as_string(hide_password=False), table=f"{schema}.orders")
    assert "Grant it SELECT" in await failure_of(source)
    postgres.run(f"GRANT SELECT (order_id, status) ON orders TO {schema}")
    assert numbers(await source.look_up("1")) == numbers(await find(source)) == ["1"]


@pytest.mark.postgres
async def test_a_closed_connection_is_replaced(postgres, sql_at):
    postgres.create(SHOP, (1, "shipped"))
    source = sql_at(postgres.url)
    await source.look_up("1")
    postgres.run(
        "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
        "WHERE application_name = 'quartet-orders'"
    )
    assert numbers(await source.look_up("1")) == ["1"]


@pytest.mark.postgres
async def test_the_types_of_postgresql_are_read(postgres, sql_at):
    number = "0b9f1c52-7a52-4a5e-9d55-3f6c1f0e7a11"
    postgres.run("CREATE TYPE stage AS ENUM ('paid', 'held')")
    postgres.create(
        "id uuid PRIMARY KEY, status stage, created_at timestamptz, shipped boolean, "
        "eta date, total float8, refunded_amount money, currency char(3), notes jsonb",
        (
            number,
            "paid",
            "2026-12-01 23:30:00.5+00",
            True,
            "infinity",
            0.1 + 0.2,
            "0.1",
            "USD",
            "{}",
        ),
    )
    source = sql_at(f"{postgres.url}%20-ctimezone%3DAsia/Tokyo")
    order = await the_order(source, number.upper())
    assert (order.status, order.ordered_on) == ("shipped", "2026-12-02")
    assert (order.total, order.refunded) == ("0.30", "0.10")
    assert numbers(await source.look_up("1001")) == []
    found = await find(source, status="shipped")
    assert (numbers(found), found.totals.by_currency()[0].net) == ([number], "0.20")
