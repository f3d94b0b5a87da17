"""On random tables, the database's answers equal those worked out in Python from all the rows."""

import random
from datetime import date, timedelta

import pytest

from quartet_orders.model.listed import matches_among, overview_of
from quartet_orders.model.order import iso_day
from quartet_orders.model.query import Query
from quartet_orders.parsing.columns import best_match
from quartet_orders.parsing.layouts import load_layouts
from quartet_orders.parsing.orders import orders_from
from tests.support import fuzz_count

TODAY = date.today()
DAYS = [str(TODAY + timedelta(offset)) for offset in (-40, -9, -2, -1, 0, 3, 30)]
TYPED = {
    "status": ("text", ["Shipped", "paid", "on hold", "Cancelled", "delivered", "odd", "", None]),
    "payment_status": ("text", ["paid", "paid", "unpaid", "refunded", None]),
    "customer": ("text", ["Søren Weiß", "ANN B. SAMPLE", "Zoë O’Neil", "Ольга Ким", None]),
    "email": ("text", ["ann@example.org", "Joann@example.org", None]),
    "ordered_on": ("date", [*DAYS[:5], None]),
    "shipped_on": ("date", [*DAYS, None, None, None]),
    "expected_delivery": ("date", [*DAYS, None]),
    "total": ("numeric", ["10.00", "0.10", "1234.56", None]),
    "refunded_amount": ("numeric", ["10.00", "-0.05", None, None, None]),
    "currency": ("text", ["USD", "eur", None]),
    "item": ("text", ["Blue mug", "Crème (50%) pot", None]),
    "sku": ("text", ["MUG-B", None]),
}
AS_TEXT = {name: ("text", values) for name, (_, values) in TYPED.items()} | {
    "ordered_on": ("text", [*DAYS[:5], f"{DAYS[3]}T23:30:00", "25 Nov 2026", "soon", None]),
    "shipped_on": ("text", [*DAYS, "yes", "No", "not yet", "25/11/2026", None]),
    "total": ("text", ["10.00", "7", "€1,234.50", "free", None]),
}
FILTERS = {
    "customer": ["soren weiss", "o'neil zoe", "ольга", "Ann B", "A <ann@example.org>", "ann@"],
    "item": ["mugs", "creme 50%", "blue mug-b"],
    "status": ["unshipped", "shipped", "refunded", "unknown", "pending"],
    "since": [TODAY - timedelta(9), TODAY],
    "until": [TODAY - timedelta(1)],
    "late": [True],
}


def random_rows(chance, columns, has_lines):
    for number in range(1, 81):
        row = {name: chance.choice(values) for name, (_, values) in columns.items()}
        yield (number, *row.values())
        if has_lines and chance.random() < 0.5:
            changed = chance.choice([name for name in ("item", "item", "status") if name in row])
            yield (number, *(row | {changed: chance.choice(columns[changed][1])}).values())


def facts(answer):
    totals = sorted(
        (each.currency or "", each.total, each.net) for each in answer.totals.by_currency()
    )
    left_out = sorted(note for note in answer.notes if "Left out" in note)
    return totals, answer.totals.without_total, left_out


def days(orders):
    return [iso_day(order.ordered_on) for order in orders]


@pytest.mark.parametrize("seed", range(fuzz_count(4)))
async def test_the_database_agrees_with_python(db, sql, seed):
    chance, has_lines = random.Random(seed), seed % 4 > 1
    every = AS_TEXT if seed % 2 else TYPED
    absent = chance.choice(list(every)[1:]) if seed > 3 else None
    columns = {name: each for name, each in every.items() if name != absent}
    rows = list(random_rows(chance, columns, has_lines))
    number = "order_id integer" if has_lines else "order_id integer PRIMARY KEY"
    db.create(", ".join([number, *(f"{n} {kind}" for n, (kind, _) in columns.items())]), *rows)
    cells = [[str(cell or "") for cell in row] for row in rows]
    orders = orders_from(best_match(["order_id", *columns], load_layouts()), cells, "test")
    orders.sort(key=lambda order: iso_day(order.ordered_on), reverse=True)

    for _ in range(8):
        names = chance.sample(list(FILTERS), chance.randint(0, 2))
        query = Query(today=TODAY, **{name: chance.choice(FILTERS[name]) for name in names})
        right = matches_among(orders, query, 0, 100, "")
        pages = [await sql.find(query, skip, 50) for skip in (0, 50)]
        listed = pages[0].orders + pages[1].orders
        assert (pages[0].count, facts(pages[0])) == (right.count, facts(right)), query
        assert {each.order_id for each in listed} == {each.order_id for each in right.orders}, query
        assert days(listed) == days(right.orders), query

    summary, right = await sql.summary(TODAY), overview_of(orders, TODAY, "")
    assert (summary.by_status, summary.late) == (right.by_status, right.late)
    assert facts(summary) == facts(right)
    assert days(summary.waiting_longest) == days(right.waiting_longest)
