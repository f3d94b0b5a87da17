"""Dates, amounts and quantities in the spellings that people use."""

import pytest


@pytest.mark.parametrize(
    "cell",
    [
        *("2026-09-14", "2026/9/14", "20260914", "14.09.2026", "9/14/26", "14-09-26", "46279"),
        *("Sep-14-26", "14 Sep 2026", "14-Sep-26", "September 14th, 2026", "Mon, 14 Sep 2026"),
        *("2026-09-14T23:30:00-07:00", "9/14/2026 11:30 PM", "14. September 2026", "46279.75"),
        *("Monday 14/09/2026", "Sep 14, 2026 at 1:05 am PDT", "14.09.2026, 10:15 Uhr"),
        *("14th of September 2026", "9/14/2026 3pm"),
    ],
)
def test_a_date_in_any_spelling(desk, cell):
    (order,) = desk.column("order_date", cell)
    assert (order.ordered_on, order.notes) == ("2026-09-14", None)


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["03/04/26", "25/04/26"], "2026-04-03"),
        (["03/04/26", "04/25/26"], "2026-03-04"),
        (["3/4/2026", "04/25/26"], "2026-03-04"),
        (["03/04/2026", "25/04/2026", "04/25/26"], "2026-04-03"),
        (["04/04/26"], "2026-04-04"),
        (["03/04/26", "2026-04-25"], "03/04/26"),
        (["03/04/26", "25/04/26", "04/25/26"], "03/04/26"),
    ],
)
def test_the_column_settles_day_and_month_or_the_answer_says_so(desk, cells, first):
    assert desk.column("expected_delivery", *cells)[0].expected_delivery == first
    assert ("as written" in desk.notes("1")) == ("/" in first)


def test_another_column_can_settle_it(desk):
    desk.drop("order_id,status,order_date,eta\n1,packed,28/03/2026,03/04/2026\n")
    assert desk.order("1").expected_delivery == "2026-04-03"


@pytest.mark.parametrize(
    "cell",
    ["next week", "3-5 Oct", "Sep 14", "Sep 2026", "2026-02-30", "after 14/09/26", "7", "13/13/26"],
)
def test_no_date_is_made_of_what_is_not_one(desk, cell):
    assert desk.column("expected_delivery", cell)[0].expected_delivery == cell
    assert "not a full date" in desk.notes("1")
    assert 'line 2: "expected_delivery" is not a full date' in desk.problems()[0]


def test_a_remark_in_a_date_column_ships_nothing(desk):
    desk.drop("order_id,status,date_shipped\n1,,not yet\n2,,03/04/26\n")
    assert [desk.order(n).status for n in "12"] == ["processing", "shipped"]


@pytest.mark.parametrize(
    ("cell", "total", "currency"),
    [
        ("29", "29.00", None),
        ("12,5", "12.50", None),
        ("$1,234.50", "1234.50", "$"),
        ("$1,234", "1234.00", "$"),
        ("US $30.99", "30.99", "USD"),
        ("$12.00 USD", "12.00", "USD"),
        ("12,- €", "12.00", "EUR"),
        ("12 euros", "12.00", "EUR"),
        ("£5", "5.00", "GBP"),
        ("1.234,50 €", "1234.50", "EUR"),
        ("1\u202f234,50 EUR", "1234.50", "EUR"),
        ("CHF 1'234.50", "1234.50", "CHF"),
        ("1,23,456.00", "123456.00", None),
        ("1.234.567", "1234567.00", None),
        ("−5,00", "-5.00", None),
        ("(5.00)", "-5.00", None),
        ("4529.160000000001", "4529.16", None),
        ("3.75E+01", "37.50", None),
        ("2,500円", "2500.00", "JPY"),
        ("\\2,500", "2500.00", "¥"),
        ("R$ 1.025,00", "1025.00", "BRL"),
        ("1 025,00 р.", "1025.00", "р"),
        ("１２.５０", "12.50", None),
    ],
)
def test_an_amount_in_any_spelling(desk, cell, total, currency):
    (order,) = desk.column("total", cell)
    assert (order.total, order.currency, order.notes) == (total, currency, None)


@pytest.mark.parametrize(
    ("cells", "first"),
    [(["1.234", "5,50"], "1234.00"), (["1.234", "5.50"], "1.234"), (["1,234", "5.50"], "1234.00")],
)
def test_the_other_amounts_settle_the_decimal_mark(desk, cells, first):
    assert desk.column("total", *cells)[0].total == first


@pytest.mark.parametrize(
    "cell", ["1.234", "about 12", "12-15", "NaN", "#VALUE!", "1,2,3", "5%", "1e400", "free", "5-"]
)
def test_an_unclear_amount_is_left_out_and_named(desk, cell):
    (order,) = desk.column("total", cell)
    assert (order.status, order.total) == ("packed", None)
    assert 'orders.csv, line 2: "total"' in order.notes[0]


def test_a_totals_own_currency_comes_before_the_columns(desk):
    desk.drop("order_id,status,total,currency\n1,sent,£5,\n2,sent,€5,USD\n3,sent,$5,CAD\n")
    assert [desk.order(n).currency for n in "123"] == ["GBP", "EUR", "CAD"]


def test_quantities(desk):
    orders = desk.column("quantity", "10", "2.0", "1,5", "3 pcs", "0", "some", "$4")
    assert [order.units for order in orders] == [10, 2, 1.5, 3, 0, None, None]
