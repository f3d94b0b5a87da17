"""Seeded random input for the readers: right values come back, and bad ones never crash them."""

import contextlib
import random
import re
from datetime import date, timedelta

import msgspec

from quartet_orders import answers, listing, wording
from quartet_orders.catalog import Catalog
from quartet_orders.reading.amounts import read_amount
from quartet_orders.reading.dates import evidence_in, read_dates
from quartet_orders.reading.files import read_file
from quartet_orders.reading.layouts import BUILT_IN, load_layouts
from quartet_orders.records import AsWritten
from quartet_orders.results import OrderError
from tests.support import fuzz_count

SCRAPS = [
    *("", "", "1", "#1", "2", "0", "-", "shipped", "Voided", "Delivered", "refunded", "UPS", "1Z1"),
    *("9.4E+21", "1.234", "12,5", "$", "€", "NaN", "03/04/26", "25/4/2026", "2026-09-01", "Sep"),
    *('"', ",", ";", "\n", " ", ":", "10:15", "é", "²", "٣", "name:x|quantity:y", "9" * 30, "."),
]


def scrap(chance):
    return "".join(chance.choices(SCRAPS, k=chance.choice((1, 1, 1, 1, 2, 3))))


def random_export(chance, layout):
    names = [name if isinstance(name, str) else name[-1] for name in layout.columns.values()]
    header = [name.replace("{n}", "1") for name in (*names, *layout.markers, *layout.charges)]
    quote = '"{}"' if chance.random() < 0.7 else "{}"
    rows = [[quote.format(scrap(chance)) for _ in header] for _ in range(chance.randrange(5))]
    text = "".join(",".join(row) + "\n" for row in (header, *rows))
    return text.encode()[: chance.choice((None, None, -chance.randrange(1, 40)))]


def test_fuzz_any_rows_in_any_layout_can_be_answered(tmp_path):
    chance, layouts, path = random.Random(1), load_layouts(BUILT_IN), tmp_path / "a.csv"
    exports, answered = [], 0
    for n in range(fuzz_count(400)):
        path.write_bytes(random_export(chance, chance.choice(layouts)))
        with contextlib.suppress(OrderError):
            exports = [*exports[-2:], *read_file(path, "a.csv", n, layouts).exports]
        catalog = Catalog(exports)
        for record in catalog.oldest_first:
            order = answers.order_status(catalog, record.rows[0].order_id)
            assert record.rows[0].order_id in wording.order_text(order)
            assert msgspec.json.decode(msgspec.json.encode(order), type=type(order)) == order
            answered += 1
        if exports:
            assert sum(listing.summary(catalog).by_status.values()) == len(catalog.oldest_first)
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
    chance, catalog = random.Random(4), desk.drop("order_id,status\n1,packed\n").sources.read()
    for _ in range(fuzz_count(1000)):
        query = listing.Query(customer=scrap(chance))
        assert listing.find_orders(catalog, query, None).total_matches <= 1
        try:
            listing.find_orders(catalog, query, f"{scrap(chance)}-{scrap(chance)}")
        except OrderError:
            continue
        raise AssertionError("a made-up cursor was accepted")
