"""The day's questions: searching, what is late, totals, paging and the summary."""

import asyncio
from datetime import date, timedelta

import pytest

from quartet_mcp.kit.cursors import BadCursor
from quartet_orders.errors import OrderError
from quartet_orders.model.query import Query
from quartet_orders.model.totals import Total

SHOP = """order_id,status,customer,email,order_date,item,sku
9,shipped,Zoë Example,ann@example.com,2026-09-03 09:00,Blue mug,MUG-B
10,packed,Joann Sample,joann@example.com,2026-09-03 09:00,Red mug,MUG-R
10,,,,,Blue plate,
11,on hold,Søren Example,ben@example.com,2026-09-01,Teapot,POT
12,packed,Zoë Example,ann@example.com,2026-09-05 23:59,Teapot,POT
13,packed,Cy Sample,,soon,,MUG-B
"""


@pytest.mark.parametrize(
    ("filters", "numbers"),
    [
        ({}, "12 10 9 11 13"),
        ({"customer": " ", "item": ""}, "12 10 9 11 13"),
        ({"customer": "example, ZOE"}, "12 9"),
        ({"customer": "Ann@example.com"}, "12 9"),
        ({"customer": "Zoe E. <ann@example.com>"}, "12 9"),
        ({"customer": "Dr. Joann K. Sample"}, "10"),
        ({"customer": "soren"}, "11"),
        ({"customer": "ann"}, "12 10 9"),
        ({"customer": ".*"}, ""),
        ({"item": "blue mug"}, "9"),
        ({"item": "mug-b"}, "9 13"),
        ({"item": "teapots", "customer": "zoe"}, "12"),
        ({"status": "packed"}, "12 10 13"),
        ({"status": "unshipped"}, "12 10 11 13"),
        ({"status": "packed", "customer": "zoë"}, "12"),
        ({"status": "refunded"}, ""),
        ({"since": date(2026, 9, 3)}, "12 10 9"),
        ({"until": date(2026, 9, 3)}, "10 9 11"),
        ({"since": date(2026, 9, 5), "until": date(2026, 9, 5)}, "12"),
    ],
)
def test_filters_newest_first(desk, filters, numbers):
    page = desk.drop(SHOP).find(**filters)
    assert [order.order_id for order in page.orders] == numbers.split()
    assert (page.total_matches, page.next_cursor) == (len(page.orders), None)
    assert ("Left out 1" in page.notes[0]) == bool({"since", "until"} & filters.keys())


@pytest.mark.parametrize("typed", ["Joan Sampel", "joan@example.com"])
def test_a_near_miss_suggests_names(desk, typed):
    page = desk.drop(SHOP).find(customer=typed)
    assert page.orders == []
    assert "Joann Sample <joann@example.com>" in page.notes[0]


def test_dates_the_wrong_way_round(desk):
    with pytest.raises(OrderError, match="is after"):
        desk.drop(SHOP).find(since=date.max, until=date.min)


def test_which_orders_are_late(desk):
    past, future = date.today() - timedelta(3), date.today() + timedelta(2)
    desk.drop(
        f"order_id,status,ship_by,eta\n1,sent,,{past}\n2,sent,{past},{future}\n"
        f"3,packed,{past},{future}\n4,delivered,,{past}\n5,cancelled,{past},\n6,packed,,\n"
    )
    page = desk.find(late=True)
    late = [(row.order_id, row.due, row.days_late) for row in page.orders]
    assert late == [("3", str(past), 3), ("1", str(past), 3)]
    assert page.notes == ["Left out 1 order still open with no due date."]
    assert desk.notes("1") == f"Late by 3 days: it was due on {past}, and no delivery is recorded."
    assert desk.notes("3").endswith("it has not shipped.")
    assert (desk.notes("2"), desk.summary().late) == ("", 2)


def test_totals_cover_every_page_and_keep_currencies_apart(desk):
    rows = "".join(f"{n},sent,0.10,EUR,\n" for n in range(30))
    more = "30,cancelled,5,EUR,\n31,sent,20,USD,2.50\n32,sent,,USD,\n"
    page = desk.drop("order_id,status,total,currency,refund amount\n" + rows + more).find()
    assert page.totals == [Total(31, "8.00", "3.00", "EUR"), Total(1, "20.00", "17.50", "USD")]
    assert page.notes == ["The totals leave out 1 order with no amount."]


def test_totals_say_when_an_amount_may_be_each_lines(desk):
    page = desk.drop("order_id,status,item,amount\n1,sent,Mug,10\n1,sent,Tea,10\n").find()
    assert (page.totals[0].total, "may be too low" in page.notes[0]) == ("10.00", True)


def test_a_row_shows_the_item_that_was_asked_for(desk):
    desk.drop("order_id,status,item,qty\n" + "".join(f"1,sent,Mug {n},2\n" for n in "abcde"))
    assert desk.find(item="mug e").orders[0].items == "2 x Mug e; 2 x Mug a; 2 x Mug b; 2 more"


def test_a_row_from_an_older_file_gives_its_age(desk):
    desk.drop("order_id,status\n1,sent\n", "old.csv", age=5 * 86400).drop("order,status\n2,sent\n")
    new, old = asyncio.run(desk.service.find(Query())).text.splitlines()[1:3]
    assert (new, old) == ("2: shipped", f"1: shipped (as of {desk.order('1').as_of[:10]})")


@pytest.mark.parametrize(("count", "sizes"), [(20, [20]), (21, [20, 1]), (45, [20, 20, 5])])
def test_pages_give_every_order_once(desk, count, sizes):
    desk.column("customer", *["Ada"] * count)
    pages = [desk.find()]
    while cursor := pages[-1].next_cursor:
        pages.append(desk.find(cursor))
    assert [len(page.orders) for page in pages] == sizes
    numbers = [int(order.order_id) for page in pages for order in page.orders]
    assert numbers == list(range(count, 0, -1))


def test_a_cursor_fits_one_search_of_one_set_of_files(desk):
    desk.column("customer", *["Ada"] * 21)
    cursor = desk.find().next_cursor
    with pytest.raises(BadCursor):
        desk.find(cursor, customer="Ada")
    with pytest.raises(OrderError, match="files have changed"):
        desk.drop(SHOP, "new.csv").find(cursor)


def test_the_summary(desk):
    result = desk.drop(SHOP).drop("a,b\n", "other.csv").summary()
    assert (result.orders, result.by_status) == (5, {"on_hold": 1, "packed": 3, "shipped": 1})
    assert [order.order_id for order in result.waiting_longest] == ["11", "10", "12"]
    assert [(f.file, f.layout, f.rows) for f in result.files] == [("orders.csv", "Plain", 6)]
    assert [p.partition(":")[0] for p in result.problems] == ["other.csv", "orders.csv, line 7"]
