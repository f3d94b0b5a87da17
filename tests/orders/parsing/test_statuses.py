"""Order, payment and fulfilment status, and what stands in for them."""

import pytest


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("complete,not_fulfilled,captured", "processing"),
        ("pending,delivered,captured", "delivered"),
        ("confirmed,shipped,paid", "shipped"),
        ("on hold,unfulfilled,paid", "on_hold"),
        ("open,pending,awaiting payment", "pending"),
        ("delivered,fulfilled,paid", "delivered"),
        ("complete,teleported,paid", "unknown"),
        ("delivered,on time,paid", "delivered"),
        ("shipped,late,paid", "shipped"),
        ("canceled,shipped,paid", "cancelled"),
        ("complete,shipped,erstattet", "refunded"),
        ("returned,delivered,paid", "returned"),
        ("Ready for pickup,,paid", "ready_for_pickup"),
    ],
)
def test_fulfilment_decides_and_a_refund_or_return_shows(desk, words, status):
    desk.drop(f"order_id,status,fulfillment_status,payment_status\n1,{words}\n")
    order = desk.order("1")
    assert order.status == status
    assert f"{order.shop_status},{order.fulfilment or ''},{order.payment}" == words


@pytest.mark.parametrize(("refund", "status"), [("17", "refunded"), ("5", "shipped")])
def test_a_refund_of_the_whole_total(desk, refund, status):
    order = desk.drop(f"order_id,status,total,refund amount\n1,sent,17,-{refund}\n").order("1")
    assert (order.status, order.refunded) == (status, f"{refund}.00")


@pytest.mark.parametrize(
    ("cells", "status"),
    [
        ("Yes,Yes,No,No", "shipped"),
        ("TRUE,FALSE,,", "processing"),
        ("✓,,,", "processing"),
        ("No,No,,", "pending"),
        ("2026-09-01,2026-09-02,,", "shipped"),
        ("Yes,2099-09-02,,", "processing"),
        ("Yes,x,1,", "delivered"),
        ("Yes,Yes,Yes,Yes", "returned"),
        ("Yes,cancelled,,", "cancelled"),
        ("Yes,ask Ben,,", "unknown"),
    ],
)
def test_ticks_and_dates_in_place_of_a_status(desk, cells, status):
    desk.drop(f"Order #,Paid?,Shipped?,Delivered?,Returned?,Tracking\n1,{cells},\n")
    assert desk.order("1").status == status


def test_a_no_under_shipped_outranks_a_completed_order(desk):
    assert desk.drop("order,status,shipped\n1,complete,no\n").order("1").status == "processing"


@pytest.mark.parametrize("step", [1, -1])
def test_a_line_without_a_ship_date_has_not_shipped(desk, step):
    rows = ["1,2026-09-01,2026-09-02,Mug\n", "1,2026-09-01,,Tea\n"][::step]
    desk.drop("order_id,order_date,ship_date,item\n" + "".join(rows))
    assert desk.order("1").status == "partially_shipped"


def test_an_amount_under_paid_is_shown_and_not_taken_for_yes(desk):
    orders = desk.column("paid", "12.50", "14 Sep 2026", "no")
    assert [order.payment for order in orders] == ["12.50", "paid", "unpaid"]
