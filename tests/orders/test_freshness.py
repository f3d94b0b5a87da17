"""Files that change, overlap, disappear or stop half way."""

import os

import pytest

from quartet_orders.reading import sources, tracked
from quartet_orders.reading.sources import Sources
from quartet_orders.results import OrderError

HEADER = "order_id,status,email,order_date,item\n"


def row(status, number=1, email="ada@example.com", day="2026-09-01", item="Mug"):
    return f"{number},{status},{email},{day},{item}\n"


@pytest.mark.parametrize(("new", "old"), [("a.csv", "b.csv"), ("b.csv", "archive/a.csv")])
def test_the_newer_export_wins(desk, new, old):
    desk.drop(HEADER + row("packed") + row("packed", 2), old, age=9000)
    order = desk.drop(HEADER + row("shipped"), new).order("1")
    assert (order.status, order.source, len(order.items)) == ("shipped", new, 1)
    assert desk.order("2").as_of < order.as_of


def test_an_order_that_went_backwards_says_so(desk):
    desk.drop(HEADER + row("shipped"), "a.csv", age=9000).drop(HEADER + row("packed"))
    assert desk.order("1").status == "packed"
    assert "a.csv, has this number as shipped" in desk.notes("1")


def test_of_files_copied_together_the_one_further_along_wins(desk):
    desk.drop(HEADER + row("shipped"), "a.csv", age=60.5).drop(HEADER + row("packed"), age=60)
    assert desk.order("1").status == "shipped"


def test_an_update_time_outranks_the_files_time(desk):
    desk.drop("order_id,status,updated\n1,shipped,2026-09-02T09:00:00\n", "a.csv", age=9000)
    assert desk.drop("order_id,status,updated\n1,packed,2026-09-02 08:00\n").order("1").status == (
        "shipped"
    )


@pytest.mark.parametrize(
    ("other", "name"),
    [
        (HEADER + row("packed", email="ben@example.com"), "b.csv"),
        (HEADER + row("packed", day="2025-01-01"), "b.csv"),
        ("order_id,status\n1,packed\n", "second shop/b.csv"),
        ("Order Number,Order Status,Email (Billing)\n1,packed,ada@example.com\n", "b.csv"),
    ],
)
def test_two_shops_orders_are_both_shown(desk, other, name):
    answer = desk.drop(HEADER + row("shipped")).drop(other, name, age=9000).order("1")
    assert (answer.status, answer.carrier) == ("unknown", None)
    assert [order.status for order in answer.matches] == ["shipped", "packed"]


def test_only_changed_files_are_read_again(desk):
    first = desk.drop(HEADER + row("packed"), "a.csv").sources.read()
    assert desk.sources.read() is first
    assert (
        desk.drop(HEADER + row("packed", 2), "b.csv").sources.read().exports[0] is first.exports[0]
    )
    (desk.folder / "a.csv").unlink()
    assert desk.numbers() == ["2"]


def test_one_missing_source_is_named_and_the_other_serves(desk, tmp_path):
    desk.sources = Sources([desk.folder, tmp_path / "gone", desk.folder / "orders.csv"])
    assert "gone: it does not exist" in desk.drop(HEADER + row("packed")).notes("1")
    assert desk.numbers() == ["1"]


def test_an_empty_folder_is_an_error(tmp_path):
    with pytest.raises(OrderError, match="holds no CSV"):
        Sources([tmp_path]).read()


def test_wherever_a_rewrite_stops_no_order_is_lost_or_garbled(desk):
    def export(status):
        return HEADER + row(status) + row(status, item='"Tea,\nloose"') + row(status, 2, item="Pot")

    desk.drop(export("packed")).order("1")
    new = export("shipped")
    for length in range(len(new)):
        desk.drop(new[:length])
        for number, names in (("1", ["Mug", "Tea, loose"]), ("2", ["Pot"])):
            order = desk.order(number)
            assert [item.name for item in order.items] == names, new[:length]
            assert order.status in ("packed", "shipped")
            assert "orders.csv" in order.notes[0]
    assert (desk.drop(new).order("2").status, desk.order("2").notes) == ("shipped", None)


def test_a_new_file_that_was_cut_does_not_hide_a_whole_order(desk):
    desk.drop(HEADER + row("packed") + row("packed", item="Tea"), "old.csv", age=9000)
    desk.drop(HEADER + row("shipped", 2) + row("shipped") + "1,ship", "new.csv")
    assert (desk.order("2").status, len(desk.order("1").items)) == ("shipped", 2)
    assert "new.csv, line 4: the file stops in the middle" in desk.notes("1")


def test_a_shorter_file_is_believed_in_the_end(desk, monkeypatch):
    monkeypatch.setattr(tracked, "DOUBT_SECONDS", 0)
    assert desk.drop(HEADER + row("packed") + row("packed", 2)).numbers() == ["1", "2"]
    assert (desk.drop(HEADER + row("shipped")).numbers(), desk.problems()) == (["1"], [])


@pytest.mark.parametrize("asked_meanwhile", [False, True])
def test_a_file_deleted_and_half_written_again_loses_no_order(desk, tmp_path, asked_meanwhile):
    desk.drop(HEADER + row("packed", 3), "other.csv")
    assert desk.drop(HEADER + row("packed") + row("packed", 2)).numbers() == ["1", "2", "3"]
    os.replace(desk.folder / "orders.csv", tmp_path / "deleted")  # keeps its inode from reuse
    if asked_meanwhile:
        assert desk.numbers() == ["3"]
    desk.drop(HEADER + row("shipped"))
    assert [desk.order(n).status for n in "12"] == ["shipped", "packed"]
    assert "still be being written" in desk.notes("2")


@pytest.mark.parametrize(
    ("last_cell", "status", "total", "doubted"),
    [
        ("12", "packed", "120.50", True),
        ("", "shipped", "120.50", True),
        ("99", "shipped", "99.00", True),
        ("120.50", "shipped", "120.50", False),
        ("12\n", "shipped", "12.00", False),
    ],
)
def test_a_new_file_that_ends_inside_its_last_column(desk, last_cell, status, total, doubted):
    desk.drop("order_id,status,total\n1,packed,5\n2,packed,120.50\n", "old.csv", age=9000)
    order = desk.drop(f"order_id,status,total\n1,shipped,6\n2,shipped,{last_cell}").order("2")
    assert (order.status, order.total, "cut short" in desk.notes("2")) == (status, total, doubted)
    assert (desk.order("1").total, "cut short" in desk.notes("1")) == ("6.00", False)


@pytest.mark.parametrize(("rewrites", "status"), [(1, "delivered"), (99, "packed")])
def test_a_file_replaced_while_being_read_is_read_again(desk, monkeypatch, rewrites, status):
    desk.drop(HEADER + row("packed")).order("1")
    read_file, left = sources.read_file, iter(range(1, rewrites + 1))

    def read_while_replaced(*arguments):
        contents = read_file(*arguments)
        if n := next(left, None):
            desk.drop(HEADER + row("delivered") + "\n" * n)
        return contents

    monkeypatch.setattr(sources, "read_file", read_while_replaced)
    assert desk.drop(HEADER + row("shipped")).order("1").status == status
    assert ("still being written" in desk.notes("1")) == (status == "packed")


def test_a_locked_file_keeps_its_orders_and_is_tried_again(desk, monkeypatch):
    def locked(*arguments):
        raise PermissionError(13, "Permission denied")

    desk.drop(HEADER + row("packed")).order("1")
    with monkeypatch.context() as patch:
        patch.setattr(sources, "read_file", locked)
        assert "Permission denied" in desk.drop(HEADER + row("shipped")).notes("1")
    assert desk.order("1").status == "shipped"
