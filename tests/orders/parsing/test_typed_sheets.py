"""Sheets that a support desk keeps by hand: its own headers, words, remarks and habits."""

import pytest

from quartet_orders.errors import OrderNotFound


@pytest.mark.parametrize(
    "header",
    [
        "Order Ref,Client,Date Ordered,Delivery Status,Sent Via,Tracking #,Est. Delivery,Total (£)",
        "Invoice No.,Full Name,Date,Status,Shipping Company,Tracking Ref,ETA,Amount GBP",
    ],
)
def test_other_names_for_the_columns(desk, header):
    order = desk.drop(f"{header}\n1,Ada,14/9/26,Sent,UPS,1Z1,16 Sept 2026,12.50\n").order("1")
    assert (order.customer, order.status, order.carrier) == ("Ada", "shipped", "UPS")
    assert (order.ordered_on, order.expected_delivery) == ("2026-09-14", "2026-09-16")
    assert (order.tracking_number, order.total, order.currency) == ("1Z1", "12.50", "GBP")


def test_an_order_without_a_parcel_is_found_in_a_sheet_without_statuses(desk):
    desk.drop("Order,Customer,Tracking\n1,Ada,1Z1\n2,Ben,\n")
    assert (desk.order("2").customer, desk.order("2").status) == ("Ben", "unknown")


@pytest.mark.parametrize(
    ("cells", "status"),
    [
        ("Shipped ✅,,", "shipped"),
        ("wc-on-hold,,", "on_hold"),
        ("Not yet shipped,,", "processing"),
        ("Shipped?,,", "unknown"),
        ("❌,2026-09-01,", "unknown"),
        (",2026-09-01,", "shipped"),
        (",2099-09-01,", "unknown"),
        ("shipped,2026-09-01,2026-09-03", "delivered"),
        ("shipped,2026-09-01,2099-09-03", "shipped"),
        ("Paid,2026-09-01,", "shipped"),
        ("Paid,2026-09-01,2026-09-03", "delivered"),
        ("Paid,2099-09-01,", "processing"),
        (",0000-00-00,", "unknown"),
    ],
)
def test_words_and_dates_claim_only_what_has_happened(desk, cells, status):
    desk.drop(f"order_id,status,date_shipped,date_delivered\n1,{cells}\n")
    assert desk.order("1").status == status


@pytest.mark.parametrize("step", [1, -1])
def test_a_row_for_each_update_is_a_history(desk, step):
    rows = ["1,paid,2026-09-01,Mug,", "1,shipped,2026-09-02,Mug,1Z1", "1,refunded,2026-09-09,,"]
    desk.drop("order_id,status,updated,item,tracking\n" + "\n".join(rows[::step]) + "\n")
    order = desk.order("1Z1")
    assert (order.status, len(order.items), order.notes) == ("refunded", 1, None)


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("words", ["shipped shipped", "packed shipped shipped", "new new shipped"])
def test_the_latest_row_wins_when_a_status_repeats(desk, words, step):
    rows = [f"1,{w},2026-09-0{n},2099-10-0{n},Mug\n" for n, w in enumerate(words.split(), 1)]
    order = desk.drop("order_id,status,updated,eta,item\n" + "".join(rows[::step])).order("1")
    assert (order.status, order.expected_delivery) == ("shipped", f"2099-10-0{len(rows)}")
    assert (len(order.items), order.notes) == (1, None)


@pytest.mark.parametrize(
    ("later", "status"),
    [
        ("1,shipped,2026-09-02,Mug\n1,shipped,2026-09-02,Tea\n", "shipped"),
        ("1,shipped,2026-09-02,Mug\n,,,Tea\n", "shipped"),
        ("1,cancelled,2026-09-02,\n", "cancelled"),
        ("1,shipped,2026-09-02,Tea\n", "partially_shipped"),
        ("1,cancelled,,\n1,shipped,2026-09-02,\n", "unknown"),
    ],
)
def test_the_history_of_an_order_of_two_items(desk, later, status):
    first = "order_id,status,updated,item\n1,packed,2026-09-01,Mug\n1,packed,2026-09-01,Tea\n"
    order = desk.drop(first + later).order("1")
    assert (order.status, sorted(item.name for item in order.items)) == (status, ["Mug", "Tea"])


def test_update_times_that_cannot_be_compared_are_noted(desk):
    desk.drop("order_id,status,updated\n1,shipped,03/09/26\n1,shipped,04/09/26\n")
    assert "latest row is not known" in desk.notes("1")


def test_a_word_that_the_dates_contradict_stands_with_a_note(desk):
    desk.drop("order_id,status,date_shipped\n1,packed,2026-09-01\n")
    assert (desk.order("1").status, "disagree" in desk.notes("1")) == ("packed", True)


@pytest.mark.parametrize(("name", "vague"), [("Amount", True), ("Order Total", False)])
def test_an_amount_on_each_line_may_not_be_the_total(desk, name, vague):
    desk.drop(f"order_id,status,item,{name}\n1,packed,Mug,10\n1,packed,Tea,10\n")
    assert (desk.order("1").total, "counted once" in desk.notes("1")) == ("10.00", vague)


def test_undated_rows_that_contradict_each_other_are_both_quoted(desk):
    order = desk.drop("order_id,status\n1,paid\n1,cancelled\n").order("1")
    assert (order.status, order.shop_status) == ("unknown", "paid, cancelled")


def test_a_space_between_digits_makes_another_order(desk):
    desk.drop("order_id,status\n26 1,packed\n2 61,shipped\nNo. 5,packed\nSH-7,packed\n")
    assert [desk.order(n).status for n in ("26 1", "2 61")] == ["packed", "shipped"]
    assert [desk.order(n).order_id for n in ("order#5", "sh – 7")] == ["No. 5", "SH-7"]
    with pytest.raises(OrderNotFound):
        desk.order("261")


def test_an_id_that_is_another_orders_number_shows_both(desk):
    desk.drop("order_id,order_number,status\n5,6,packed\n6,7,shipped\n")
    assert [order.status for order in desk.order("6").matches] == ["shipped", "packed"]
    assert desk.order("7").order_id == "6"


def test_numbers_with_the_same_digits_are_offered_but_never_answered(desk):
    desk.drop("order_id,status\nSH-1042,packed\n001042,packed\n10420,packed\n")
    with pytest.raises(OrderNotFound, match=r"same digits: SH-1042, 001042\. Ask"):
        desk.order("1042")


ITEMS = "Order,Customer,Status,Item,Amount\n1,Ada,packed,Mug,10\n"


@pytest.mark.parametrize("row", ["1,Ada,packed,Tea,5", "1,,,Tea,5", ",,,Tea,5"])
def test_amounts_that_differ_from_item_to_item_are_added_up(desk, row):
    order = desk.drop(f"{ITEMS}{row}\n").order("1")
    assert (order.total, [item.name for item in order.items]) == ("15.00", ["Mug", "Tea"])
    assert order.notes == ["Each item has an amount of its own, so the total is their sum."]
    assert desk.find().totals[0].total == "15.00"


def test_an_amount_on_a_later_row_alone_may_not_be_the_total(desk):
    desk.drop("Order,Status,Item,Amount\n1,packed,Mug,\n1,packed,Tea,5\n")
    assert (desk.order("1").total, "total is higher" in desk.notes("1")) == ("5.00", True)


def test_two_amounts_for_one_item_give_no_total(desk):
    assert desk.drop(f"{ITEMS}1,Ada,packed,Mug,12\n").order("1").total is None


@pytest.mark.parametrize("row", [",,shipped,Tea,5", ",,,December total,99"])
def test_an_order_names_the_skipped_row_under_it(desk, row):
    assert desk.drop(f"{ITEMS}{row}\n").order("1").total == "10.00"
    assert "line 3: row skipped" in desk.notes("1")


def test_a_no_under_delivered_is_shown(desk):
    order = desk.drop("Order,Date,Delivered\n1,2026-09-01,No\n").order("1")
    assert (order.status, order.shop_status) == ("unknown", "not delivered")


@pytest.mark.parametrize("cell", ["RM AB123456785GB", "AB 1234 5678 5GB", "AB 123456785GB"])
def test_a_carriers_initials_are_no_part_of_the_number(desk, cell):
    assert desk.column("tracking", cell)[0].tracking_number == "AB123456785GB"


def test_a_number_that_may_only_count_the_rows_is_named(desk):
    desk.drop("No.,PO,Customer,Status\n1,77,Ada,packed\n")
    with pytest.raises(OrderNotFound, match=r'"No\." was read as the number.*"PO"'):
        desk.order("77")


def test_a_list_of_shipments_may_name_their_items(desk):
    desk.drop("order_id,status,total\n1,shipped,5\n")
    desk.drop("order_id,tracking_number,ship_date,item\n1,1Z1,2026-09-01,Mug\n", "sent.csv")
    assert (desk.order("1").total, desk.order("1").tracking_number) == ("5.00", "1Z1")
