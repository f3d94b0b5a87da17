"""Orders from a table, on SQLite and, with the marker `postgres`, on PostgreSQL."""

from datetime import date

import pytest
import sqlalchemy as sa

from quartet_orders.model.totals import Total
from quartet_orders.sources.sql import search
from tests.orders.live.asking import TODAY, failure_of, find, numbers, odd_texts, the_order
from tests.support import fuzz_count

SHOP = """order_id integer PRIMARY KEY, status text, customer text, ordered_on date, item text,
    total numeric, currency text, tracking_number text, street text"""
ROWS = [
    (1, "Shipped", "Søren Weiß", "2026-12-01", "Blue mug", 12.5, "eur", "1Z999AA10123", "1 Elm"),
    (2, "paid", "Ann Sample", "2026-12-03", "Teapot", 1.125, "KWD", None, "2 Elm"),
    (3, "Cancelled", "Ann Sample", "2026-12-02", "Red mug", 30, "EUR", None, "3 Elm"),
    (4, "engraving", None, None, None, None, None, None, None),
]


@pytest.fixture
def statements():
    sent = []

    def record(connection, cursor, statement, *_):
        sent.append(statement)

    sa.event.listen(sa.Engine, "before_cursor_execute", record)
    yield sent
    sa.event.remove(sa.Engine, "before_cursor_execute", record)


async def test_a_row_is_an_order(db, sql):
    db.create(SHOP, *ROWS)
    order = await the_order(sql, "#1")
    assert (order.status, order.customer) == ("shipped", "Søren Weiß")
    assert (order.ordered_on, order.total, order.currency) == ("2026-12-01", "12.50", "EUR")
    assert order.parcels[0].tracking_number == "1Z999AA10123"
    assert (await the_order(sql, "2")).total == "1.125"


async def test_a_change_shows_at_once(db, sql):
    db.create(SHOP, *ROWS)
    await the_order(sql, "2")
    db.run("UPDATE orders SET status = 'delivered'")
    assert (await the_order(sql, "2")).status == "delivered"


@pytest.mark.parametrize("typed", ["5", "01", "9" * 30, "abc", "1Z999AA1", "%", "#"])
async def test_another_number_finds_nothing(db, sql, typed):
    db.create(SHOP, *ROWS)
    assert numbers(await sql.look_up(typed)) == []


@pytest.mark.parametrize("typed", ["inv-7a", "Order INV-7A", "1z 999 aa1 0123", "1Z999AA10456"])
async def test_a_number_is_found_in_any_spelling(db, sql, typed):
    db.create(
        "order_id text, status text, item text, tracking text",
        ("Inv-7a", "shipped", "Mug", "1Z999AA10123, 1Z999AA10456"),
        ("Inv-7a", "shipped", "Teapot", None),
        ("Inv-8", "shipped", "Mug", "1Z999AA101239"),
    )
    assert [item.name for item in (await the_order(sql, typed)).items] == ["Mug", "Teapot"]


async def test_a_search_counts_and_adds_up_by_currency(db, sql):
    db.create(SHOP, *ROWS)
    found = await find(sql)
    assert (numbers(found), found.count, found.totals.without_total) == (list("2314"), 4, 1)
    assert found.totals.by_currency() == [
        Total(2, "42.50", "12.50", "EUR"),
        Total(1, "1.125", "1.125", "KWD"),
    ]
    assert numbers(await find(sql, skip=1, limit=2)) == ["3", "1"]


@pytest.mark.parametrize(
    ("filters", "found", "said"),
    [
        ({"customer": "soren weiss"}, "1", "1 order with no customer"),
        ({"item": "MUGS"}, "31", "1 order with no item names"),
        ({"since": date(2026, 12, 2), "until": date(2026, 12, 2)}, "3", "1 order whose date"),
        ({"since": date.min, "until": date.max}, "231", "1 order whose date"),
        ({"status": "unshipped"}, "2", '"engraving"'),
        ({"late": True}, "", 'read as due date. Not read (see --layout): "street"'),
    ],
)
async def test_a_filter_says_what_it_could_not_judge(db, sql, filters, found, said):
    db.create(SHOP, *ROWS)
    answer = await find(sql, **filters)
    assert numbers(answer) == list(found)
    assert said in " ".join(answer.notes)


async def test_only_matched_columns_are_read_and_values_are_bound(db, sql, statements):
    db.create(SHOP, *ROWS)
    await sql.look_up("1")
    statements.clear()
    await sql.look_up("77123")
    await find(sql, customer="77123", item="77123", since=date(2011, 1, 1))
    await sql.summary(TODAY)
    sent = " ".join(statements)
    assert "GROUP BY" in sent
    assert [word for word in ("street", "77123", "2011", "orders.*") if word in sent] == []


async def test_odd_text_finds_nothing(db, sql):
    db.create(SHOP, *ROWS)
    for text in odd_texts(fuzz_count(40)):
        assert numbers(await sql.look_up(text)) == [], text
        assert numbers(await find(sql, customer=text, limit=5)) == [], text
        assert numbers(await find(sql, item=text)) == [], text


async def test_a_view_with_odd_names_is_read_by_a_layout(db, sql_at, tmp_path):
    db.create(SHOP, *ROWS)
    db.run(
        'CREATE VIEW "My ""jobs""" AS SELECT order_id AS "Job; %s", status AS "Stage" FROM orders'
    )
    table = 'My "jobs"'
    assert '"Job; %s", "Stage"' in await failure_of(sql_at(db.url, table=table))

    layout = tmp_path / "jobs.toml"
    layout.write_text(
        '[[layout]]\nname = "Jobs"\nstatuses = { engraving = "packed" }\n'
        'columns = { order_id = "Job; %s", status = "Stage" }',
        encoding="utf-8",
    )
    source = sql_at(db.url, table=table, layout=(layout,))
    assert numbers(await find(source, status="packed")) == ["4"]


async def test_too_many_irregular_orders_are_reported(db, sql, monkeypatch):
    monkeypatch.setattr(search, "MAX_IRREGULAR", 2)
    rows = [(n, "shipped", f"{n + 20}/11/2026") for n in range(5)]
    db.create("order_id integer, status text, ordered_on text", *rows, (None, "shipped", None))
    found = await find(sql)
    assert (numbers(found), found.complete) == (["4", "3"], False)
    assert "no order number" in found.notes[0] and "3 orders" in found.notes[1]


async def test_a_missing_table_lists_the_others(db, sql):
    db.create(SHOP, name="sales")
    assert "Name one with --table. It has: sales." in await failure_of(sql)
    db.create(SHOP, *ROWS)
    assert numbers(await sql.look_up("1")) == ["1"]


async def test_a_table_is_found_in_any_case(db, sql):
    db.create(SHOP, *ROWS, name='"Orders"')
    assert numbers(await sql.look_up("1")) == ["1"]


async def test_a_table_of_shipping_labels_is_refused(db, sql):
    db.create('"Order ID" text, "Status" text, "Tracking Number" text, "Label Size" text')
    assert "shipping labels" in await failure_of(sql)


async def test_a_renamed_column_is_found_again(db, sql):
    db.create(SHOP, *ROWS)
    await sql.look_up("1")
    db.run("ALTER TABLE orders RENAME COLUMN customer TO buyer")
    assert "Ask again" in await failure_of(sql)
    assert (await the_order(sql, "2")).customer == "Ann Sample"
