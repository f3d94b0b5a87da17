"""Scratch databases for the tests and the benchmark: a SQLite file, or a schema in PostgreSQL.

`.ci/postgres` starts the PostgreSQL server and puts its URL in QUARTET_TEST_POSTGRES.
"""

import contextlib
import os
import secrets

import sqlalchemy as sa

POSTGRES = os.environ.get("QUARTET_TEST_POSTGRES")


class Scratch:
    def __init__(self, url):
        self.url = url
        self.is_sqlite = url.startswith("sqlite")
        self.engine = sa.create_engine(url, isolation_level="AUTOCOMMIT", poolclass=sa.NullPool)

    def run(self, *statements):
        with self.engine.connect() as connection:
            for statement in statements:
                connection.execute(sa.text(statement))

    def create(self, columns, *rows, name="orders"):
        """A table from its columns in SQL, and its rows as tuples."""
        self.run(f"CREATE TABLE {name} ({columns})")
        if rows:
            marks = ", ".join(["?" if self.is_sqlite else "%s"] * len(rows[0]))
            with self.engine.connect() as connection:
                connection.exec_driver_sql(f"INSERT INTO {name} VALUES ({marks})", list(rows))


def sqlite(folder):
    return Scratch(f"sqlite:///{folder / 'shop.db'}")


@contextlib.contextmanager
def postgres():
    server, schema = Scratch(POSTGRES), f"shop_{secrets.token_hex(6)}"
    server.run(f"CREATE SCHEMA {schema}")
    try:
        yield Scratch(f"{POSTGRES}?options=-csearch_path%3D{schema}")
    finally:
        server.run(f"DROP SCHEMA {schema} CASCADE")


def fill(scratch, orders):
    """Orders 1, 2, 3... over the last three years, of which the newest 1% have not shipped."""
    days_ago = f"({orders} - n) / ({orders} / 1000.0)"
    if scratch.is_sqlite:
        ordered, due = (f"datetime('now', ({more} - {days_ago}) || ' days')" for more in (0, 5))
    else:
        ordered, due = (f"now() + ({more} - {days_ago}) * interval '1 day'" for more in (0, 5))
    scratch.create(
        "order_id integer PRIMARY KEY, status text, customer text, email text, "
        "created_at timestamp, expected_delivery date, item text, total numeric(10, 2), "
        "currency text, carrier text, tracking_number text, street text"
    )
    scratch.run(
        f"""WITH RECURSIVE counted(n) AS
            (SELECT 1 UNION ALL SELECT n + 1 FROM counted WHERE n < {orders})
        INSERT INTO orders SELECT n,
            CASE WHEN n > {orders} * 0.99 THEN 'processing'
                WHEN n % 20 = 0 THEN 'cancelled' ELSE 'delivered' END,
            'Zoë Buyer' || n % 5000, 'buyer' || n % 5000 || '@example.org', {ordered}, {due},
            'Mug ' || n % 50, n % 9000 / 100.0, 'EUR', 'UPS', '1Z' || (1000000000 + n),
            '1 Example Street'
        FROM counted""",
        "CREATE INDEX by_date ON orders (created_at)",
        "CREATE INDEX by_parcel ON orders (tracking_number)",
        "ANALYZE" if scratch.is_sqlite else "VACUUM ANALYZE orders",
    )
