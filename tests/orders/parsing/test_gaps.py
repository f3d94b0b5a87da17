"""An answer is right, or it says what was not read."""

import asyncio
from datetime import date

import pytest

from quartet_orders.errors import OrderError
from stand_ins.order_exports import save

ODD = "order_id,status,Who,When,Goods,Owed,Arrives,Street\n1,sent,Ada,2026-09-01,Mug,5,,\n"


def test_a_look_up_names_the_unread_columns(desk):
    (note,) = desk.drop(ODD).order("1").notes
    assert "read as customer or order date or item or total or due date or tracking" in note
    assert '"Who", "When", "Goods", "Owed", "Arrives", "Street"' in note


@pytest.mark.parametrize(
    ("filters", "fact"),
    [
        ({"customer": "Ada"}, "customer"),
        ({"item": "mug"}, "item"),
        ({"since": date(2026, 9, 1)}, "order date"),
        ({"late": True}, "due date"),
    ],
)
def test_a_filter_says_what_it_could_not_judge_and_why(desk, filters, fact):
    page = desk.drop(ODD).find(**filters)
    assert page.total_matches == 0
    assert page.notes[0].startswith("Left out 1 order")
    assert (
        f'No column of orders.csv was read as {fact}. Not read (see --layout): "Who"'
        in page.notes[0]
    )


def test_an_order_that_another_filter_rules_out_is_not_in_doubt(desk):
    assert desk.drop(ODD).find(customer="Ada", status="packed").notes is None


def test_a_platforms_own_columns_are_not_listed_but_an_added_one_is(desk):
    header = "Name,Financial Status,Fulfillment Status,Email,Created at,Total,Lineitem name,"
    row = "\n#1,paid,fulfilled,a@example.com,2026-09-01,5,Mug,x\n"
    assert desk.drop(header + "Vendor" + row).order("1").notes is None
    assert '"Parcel tracker"' in desk.drop(header + "Parcel tracker" + row).notes("1")


def test_unknown_status_words_are_named(desk):
    desk.drop("order_id,status\n1,sent\n2,Lost\n3,Lost\n4,At Ben's\n")
    (note,) = desk.find(status="shipped").notes
    assert note.startswith("Left out 3 orders whose status is unknown.")
    assert note.endswith(""": "Lost", "At Ben's".""")
    assert '"Lost"' in desk.notes("2")
    assert '"Lost"' in desk.summary().notes[0]


def test_a_refusal_shows_a_layout_that_only_needs_completing(desk, tmp_path):
    desk.drop('Title\nJob;Stage;Customer;"Size 9"""\nA7;sent;Ada;1\n')
    with pytest.raises(OrderError) as caught:
        desk.order("A7")
    message = str(caught.value)
    assert '"Job", "Stage", "Customer", "Size 9\\""' in message
    layout = message[message.index("[[layout]]") :]
    layout = layout.replace('# order_id = "?"', 'order_id = "Job"')
    layout = layout.replace('# status = "?"', 'status = "Stage"')
    order = desk.serve(desk.folder, layouts=[save(tmp_path / "a.toml", layout)]).order("A7")
    assert (order.status, order.customer) == ("shipped", "Ada")


def test_beside_good_files_the_long_refusal_is_in_the_summary_alone(desk):
    desk.drop("order_id,status\n1,sent\n").drop("Job,Stage\nA7,sent\n", "jobs.csv")
    assert desk.notes("1").endswith("shop_summary says more.")
    assert "[[layout]]" in asyncio.run(desk.service.summary()).text


@pytest.mark.parametrize(("order", "found"), [("month-first", ["2", "1"]), ("day-first", [])])
def test_date_order_settles_what_the_file_cannot(desk, order, found):
    desk.drop("order_id,order_date,status\n1,12/1/2026,sent\n2,12/7/2026,sent\n")
    week = {"since": date(2026, 12, 1), "until": date(2026, 12, 7)}
    assert "--date-order" in desk.find(**week).notes[0]
    page = desk.serve(desk.folder, date_order=order).find(**week)
    assert ([row.order_id for row in page.orders], page.notes) == (found, None)


def test_date_order_does_not_overrule_a_file_that_settles_it(desk):
    desk.serve(desk.folder, date_order="month-first")
    assert desk.column("order_date", "03/04/2026", "25/04/2026")[0].ordered_on == "2026-04-03"


def test_in_a_wide_file_the_likely_columns_are_named_first(desk):
    others = ",".join(f"flag_{letter}" for letter in "abcdefghijklmnop")
    desk.drop(f"order_id,status,{others},info_buyer_name\n1,sent{',' * 17}\n")
    assert '(see --layout): "info_buyer_name", "flag_a"' in desk.find(customer="Ada").notes[0]


def test_counts_say_how_many_rows_were_skipped(desk):
    desk.drop("order_id,status\n1,sent\n2,sent,by post\n,sent\n")
    for result in (desk.find(), desk.summary()):
        assert "Left out 2 rows that could not be read." in result.notes


@pytest.mark.parametrize("column", ["Return status", "cancel_reason", "Paid in currency"])
def test_an_unread_column_that_may_change_the_answer_is_named(desk, column):
    desk.drop(f"order_id,status,customer,date,item,total,{column}\n1,sent,Ada,,Mug,5,x\n")
    note = f'Not read in orders.csv, but may change a status or an amount: "{column}".'
    assert note in desk.order("1").notes
    assert desk.find().notes == [note]
