"""Seeded random input for the readers: right values come back, and bad ones never crash them."""

import contextlib
import random
import re
from datetime import date, timedelta

import msgspec
import pytest

from quartet_mcp.kit.cursors import BadCursor
from quartet_orders.answers import combined, text
from quartet_orders.errors import OrderError
from quartet_orders.model.listed import matches_among
from quartet_orders.model.query import Query
from quartet_orders.parsing.layouts import load_layouts
from quartet_orders.parsing.orders import brief_order_of
from quartet_orders.parsing.values.amounts import read_amount
from quartet_orders.parsing.values.dates import AsWritten, evidence_in, read_dates
from quartet_orders.sources.files import replies
from quartet_orders.sources.files.catalog import Catalog
from quartet_orders.sources.files.folder import Folder
from quartet_orders.sources.files.reading import read_file
from tests.support import fuzz_count

TODAY = date(2026, 9, 5)
SCRAPS = [
    *("Yes", "no", "✓", "&amp;", "\\", "Product ID: 1, Product Name: x", "2026年9月1日", "5円"),
    *("", "", "1", "#1", "2", "0", "-", "shipped", "Voided", "Delivered", "refunded", "UPS", "1Z1"),
    *("9.4E+21", "1.234", "12,5", "$", "€", "NaN", "03/04/26", "25/4/2026", "2026-09-01", "Sep"),
    *('"', ",", ";", "\n", " ", ":", "10:15", "é", "²", "٣", "name:x|quantity:y", "9" * 30, "."),
]


def scrap(chance):
    return "".join(chance.choices(SCRAPS, k=chance.choice((1, 1, 1, 1, 2, 3))))


def random_export(chance, layout):
    names = [
        name if isinstance(name, str) else chance.choice(name) for name in layout.columns.values()
    ]
    header = [name.replace("{n}", "1") for name in (*names, *layout.markers, *layout.charges)]
    quote = '"{}"' if chance.random() < 0.7 else "{}"
    rows = [[quote.format(scrap(chance)) for _ in header] for _ in range(chance.randrange(5))]
    content = "".join(",".join(row) + "\n" for row in (header, *rows))
    return content.encode()[: chance.choice((None, None, -chance.randrange(1, 40)))]


def test_fuzz_any_rows_in_any_layout_can_be_answered(tmp_path):
    chance, layouts, path = random.Random(1), load_layouts(), tmp_path / "a.csv"
    exports, answered = [], 0
    for n in range(fuzz_count(400)):
        path.write_bytes(random_export(chance, chance.choice(layouts)))
        with contextlib.suppress(OrderError):
            exports = [*exports[-2:], *read_file(path, "a.csv", n, layouts).exports]
        catalog = Catalog(exports)
        for record in catalog.oldest_first:
            number = record.rows[0].order_id
            order = combined.order_status("", [replies.look_up(catalog, number)], [], TODAY)
            assert number in text.order_text(order)
            assert msgspec.json.decode(msgspec.json.encode(order), type=type(order)) == order
            answered += 1
        if exports:
            summary = combined.summary([replies.summary(catalog, TODAY)], [], TODAY)
            assert f"Orders: {len(catalog.oldest_first)} " in text.summary_text(summary)
    assert answered


def test_fuzz_a_date_is_read_rightly_or_left_as_written():
    chance = random.Random(2)
    spellings = ("%d/%m/%Y", "%m/%d/%y", "%d.%m.%y %H:%M", "%b-%d-%y", "%d %B %Y", "%Y/%m/%d")
    for _ in range(fuzz_count(1000)):
        days = [date(2015, 1, 1) + timedelta(chance.randrange(6000)) for _ in range(2)]
        spelling = chance.choice(spellings)
        cells = [day.strftime(spelling) for day in days]
        evidence = evidence_in(cells)
        read = read_dates([*cells, scrap(chance)], evidence, evidence, None)
        for day, cell, got in zip(days, cells, read, strict=False):
            assert got == cell if isinstance(got, AsWritten) else got[:10] == str(day)


def test_fuzz_an_amount_is_read_rightly_or_refused():
    chance = random.Random(3)
    for _ in range(fuzz_count(2000)):
        amount = chance.randrange(10 ** chance.randint(1, 11)) / 100
        marks = dict(zip(",.", chance.choice((",.", ".,", " ,", "'.")), strict=True))
        written = f"{amount:,.2f}".translate(str.maketrans(marks))
        cell = chance.choice(("{}", "${}", "{} €", "EUR {}")).format(written)
        assert read_amount(cell, None).value == f"{amount:.2f}"
        with contextlib.suppress(ValueError):
            assert re.fullmatch(r"-?[0-9]+\.[0-9]{2,}", read_amount(scrap(chance), ".").value)


def test_fuzz_a_made_up_cursor_is_refused(desk):
    chance = random.Random(4)
    desk.drop("order_id,status\n1,packed\n")
    for _ in range(fuzz_count(200)):
        with pytest.raises(BadCursor):
            desk.find(f"{scrap(chance)}-{scrap(chance)}", customer=scrap(chance))


def test_fuzz_the_indexes_agree_with_checking_each_order(desk):
    chance = random.Random(5)
    days = ["", "soon", "2026-09-01", "2026-09-04", "2026-09-09"]
    columns = {
        "status": ["", "sent", "packed", "delivered", "lost", "cancelled"],
        "customer": ["", "Søren Ås", "Ann B Sample"],
        "email": ["", "ann@example.com", "joann@example.com"],
        "item": ["", "Blue mug", "Teapot"],
        "sku": ["", "MUG-B"],
        "total": ["", "5.00", "7.25"],
        "refund amount": ["", "1.00"],
        "currency": ["", "EUR"],
        **dict.fromkeys(("order date", "ship by", "eta"), days),
    }
    rows = [[str(n), *map(chance.choice, columns.values())] for n in range(200)]
    desk.drop("".join(",".join(row) + "\n" for row in (["order", *columns], *rows)))
    catalog = Folder([desk.folder]).read()
    orders = [brief_order_of(record) for record in reversed(catalog.oldest_first)]
    for _ in range(fuzz_count(150)):
        query = Query(
            customer=chance.choice([None, None, "soren", "Ann <ann@example.com>"]),
            item=chance.choice([None, None, "mug", "teapot mug-b"]),
            status=chance.choice([None, None, "unshipped", "shipped", "unknown", "delivered"]),
            since=chance.choice([None, date(2026, 9, 2)]),
            until=chance.choice([None, date(2026, 9, 4)]),
            late=chance.random() < 0.3,
            today=TODAY,
        )
        fast, plain = replies.find(catalog, query, 0, 200), matches_among(orders, query, 0, 200, "")
        assert fast.orders == plain.orders
        assert sorted(map(str, fast.totals.by_currency())) == sorted(
            map(str, plain.totals.by_currency())
        )
        left_out = [note.partition(".")[0] + "." for note in fast.notes if note.startswith("Left")]
        assert sorted(left_out) == sorted(plain.notes)
