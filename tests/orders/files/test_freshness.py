"""Files that change, overlap, disappear or stop half way."""

import pytest

from quartet_orders.errors import OrderError
from quartet_orders.sources.files import folder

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
    files = folder.Folder([desk.drop(HEADER + row("packed"), "a.csv").folder])
    first = files.read()
    assert files.read() is first
    desk.drop(HEADER + row("packed", 2), "b.csv")
    assert files.read().exports[0] is first.exports[0]
    assert desk.numbers() == ["1", "2"]
    (desk.folder / "a.csv").unlink()
    assert desk.numbers() == ["2"]


def test_one_missing_source_is_named_and_the_other_serves(desk, tmp_path):
    desk.serve(desk.folder, tmp_path / "gone", desk.folder / "orders.csv")
    assert "gone: it does not exist" in desk.drop(HEADER + row("packed")).notes("1")
    assert desk.numbers() == ["1"]


def test_an_empty_folder_is_an_error(desk, tmp_path):
    with pytest.raises(OrderError, match="holds no CSV"):
        desk.serve(tmp_path).order("1")


@pytest.mark.parametrize(
    "written", ["", "order_id,sta", HEADER, HEADER + "1,shipped,ad", HEADER + row("shipped")[:-2]]
)
def test_a_half_written_file_keeps_its_last_good_contents(desk, written):
    desk.drop(HEADER + row("packed") + row("packed", 2)).order("1")
    assert desk.drop(written).numbers() == ["1", "2"]
    assert (desk.order("1").status, "earlier contents" in desk.notes("1")) == ("packed", True)
    desk.drop(HEADER + row("shipped"))
    assert (desk.numbers(), desk.order("1").status, desk.notes("1")) == (["1"], "shipped", "")


def test_a_row_typed_at_the_end_needs_no_line_break(desk):
    desk.drop(HEADER + row("packed")).order("1")
    assert desk.drop(HEADER + row("packed") + row("packed", 2).strip()).numbers() == ["1", "2"]


def test_a_new_file_that_was_cut_does_not_hide_a_whole_order(desk):
    desk.drop(HEADER + row("packed") + row("packed", item="Tea"), "old.csv", age=9000)
    desk.drop(HEADER + row("shipped", 2) + row("shipped") + "1,ship", "new.csv")
    assert (desk.order("2").status, len(desk.order("1").items)) == ("shipped", 2)
    assert "new.csv, line 4: the file stops in the middle" in desk.notes("1")


@pytest.mark.parametrize(
    ("last_column", "ending", "marked"),
    [("total", "12", True), ("total", "12\n", False), ("colour", "12", False)],
)
def test_a_last_row_that_may_be_cut_is_marked(desk, last_column, ending, marked):
    desk.drop(f"order_id,status,{last_column}\n1,shipped,6\n2,shipped,{ending}")
    assert ["cut short" in desk.notes(n) for n in "12"] == [False, marked]
    assert ("get_order_status has a note on: 2." in (desk.find().notes or ())) == marked


@pytest.mark.parametrize(("rewrites", "status"), [(1, "delivered"), (99, "packed")])
def test_a_file_replaced_while_being_read_is_read_again(desk, monkeypatch, rewrites, status):
    desk.drop(HEADER + row("packed")).order("1")
    read_file, left = folder.read_file, iter(range(1, rewrites + 1))

    def read_while_replaced(*arguments):
        contents = read_file(*arguments)
        if n := next(left, None):
            desk.drop(HEADER + row("delivered") + "\n" * n)
        return contents

    monkeypatch.setattr(folder, "read_file", read_while_replaced)
    assert desk.drop(HEADER + row("shipped")).order("1").status == status
    assert ("still being written" in desk.notes("1")) == (status == "packed")


def test_a_locked_file_keeps_its_orders_and_is_tried_again(desk, monkeypatch):
    def locked(*arguments):
        raise PermissionError(13, "Permission denied")

    desk.drop(HEADER + row("packed")).order("1")
    with monkeypatch.context() as patch:
        patch.setattr(folder, "read_file", locked)
        assert "Permission denied" in desk.drop(HEADER + row("shipped")).notes("1")
    assert desk.order("1").status == "shipped"
