"""Searching, paging and the summary."""

from datetime import date

import pytest

from quartet_orders.listing import Query, find_orders, summary
from quartet_orders.results import OrderError

SHOP = """order_id,status,customer,email,order_date
9,shipped,Zoë Example,ann@example.com,2026-09-03 09:00
10,packed,Joann Sample,joann@example.com,2026-09-03 09:00
11,on hold,Ben Example,ben@example.com,2026-09-01
12,packed,Zoë Example,ann@example.com,2026-09-05 23:59
13,packed,Cy Sample,,soon
"""


@pytest.mark.parametrize(
    ("query", "numbers"),
    [
        (Query(), "12 10 9 11 13"),
        (Query(customer="example, ZOE"), "12 9"),
        (Query(customer="Ann@example.com"), "12 9"),
        (Query(customer="ann"), "12 10 9"),
        (Query(customer=".*"), ""),
        (Query(status="packed"), "12 10 13"),
        (Query(status="packed", customer="zoë"), "12"),
        (Query(status="refunded"), ""),
        (Query(since=date(2026, 9, 3)), "12 10 9"),
        (Query(until=date(2026, 9, 3)), "10 9 11"),
        (Query(since=date(2026, 9, 5), until=date(2026, 9, 5)), "12"),
    ],
)
def test_filters_newest_first(desk, query, numbers):
    page = find_orders(desk.drop(SHOP).sources.read(), query, None)
    assert [order.order_id for order in page.orders] == numbers.split()
    assert (page.total_matches, page.next_cursor) == (len(page.orders), None)
    assert ("Left out 1" in page.notes[0]) == bool(query.since or query.until)


def test_dates_the_wrong_way_round(desk):
    with pytest.raises(OrderError, match="is after"):
        find_orders(desk.drop(SHOP).sources.read(), Query(None, None, date.max, date.min), None)


@pytest.mark.parametrize(("count", "sizes"), [(20, [20]), (21, [20, 1]), (45, [20, 20, 5])])
def test_pages_give_every_order_once(desk, count, sizes):
    desk.column("customer", *["Ada"] * count)
    pages = [find_orders(desk.sources.read(), Query(), None)]
    while cursor := pages[-1].next_cursor:
        pages.append(find_orders(desk.sources.read(), Query(), cursor))
    assert [len(page.orders) for page in pages] == sizes
    numbers = [int(order.order_id) for page in pages for order in page.orders]
    assert numbers == list(range(count, 0, -1))


def test_a_cursor_fits_one_search_of_one_set_of_files(desk):
    desk.column("customer", *["Ada"] * 21)
    cursor = find_orders(desk.sources.read(), Query(), None).next_cursor
    with pytest.raises(OrderError, match="another search"):
        find_orders(desk.sources.read(), Query(customer="Ada"), cursor)
    with pytest.raises(OrderError, match="files have changed"):
        find_orders(desk.drop(SHOP, "new.csv").sources.read(), Query(), cursor)


def test_the_summary(desk):
    result = summary(desk.drop(SHOP).drop("a,b\n", "other.csv").sources.read())
    assert (result.orders, result.by_status) == (5, {"on_hold": 1, "packed": 3, "shipped": 1})
    assert [order.order_id for order in result.waiting_longest] == ["11", "10", "12"]
    assert [(f.file, f.layout, f.rows) for f in result.files] == [("orders.csv", "Plain", 5)]
    assert [p.partition(":")[0] for p in result.problems] == ["other.csv", "orders.csv, line 6"]
