"""XLSX and XLS files, whose cells are dates and numbers as well as text."""

import zipfile
from datetime import datetime

import pytest

from quartet_orders.errors import OrderError
from stand_ins.order_exports import backdated, save_old_workbook, save_workbook

HEADER = ["order_id", "status", "order_date", "total", "carrier", "tracking_number"]


@pytest.fixture(
    params=[("a.xlsx", save_workbook), ("a.xls", save_old_workbook)], ids=["new", "old"]
)
def drop_book(request, desk):
    name, write = request.param
    desk.folder.mkdir()
    return lambda **sheets: write(desk.folder / name, **sheets).name


def test_dates_and_numbers(desk, drop_book):
    rows = [
        [1042, "shipped", datetime(2026, 4, 3, 10, 15), 0.1 + 0.2, "FedEx", 123456789012],
        [1043, "shipped", "", 29, "USPS", 9400110000000000000011],
    ]
    name = drop_book(Notes=[["hello"]], Orders=[["Title"], HEADER, *rows])
    order = desk.order("1042")
    assert (order.order_id, order.ordered_on, order.total) == ("1042", "2026-04-03", "0.30")
    assert order.tracking_number == "123456789012"
    assert desk.order("1043").parcels[0].tracking_damaged
    assert desk.problems()[0].startswith(f"{name} [Orders], line 4: the tracking number")
    assert desk.problems()[1].startswith(f"{name} [Notes]: unknown layout")


def test_orders_and_labels_on_several_sheets(desk, drop_book):
    name = drop_book(
        Open=[HEADER[:2], [1, "packed"], [2, "packed"]],
        Done=[HEADER[:2], [2, "shipped"]],
        Labels=[["order_id", "tracking_number"], [2, "1Z2"]],
    )
    assert (desk.order("1").status, desk.order("1Z2").source) == ("packed", f"{name} [Done]")


def test_a_table_further_down_keeps_its_line_numbers(desk, drop_book):
    drop_book(Orders=[[], [], HEADER[:4], [1, "packed", "", "lots"]])
    assert ", line 4: " in desk.problems()[0]


def test_typed_decimal_commas_do_not_make_thousands_of_a_number_cell(desk, drop_book):
    drop_book(Orders=[HEADER[:4], [1, "packed", "", 12.345], [2, "packed", "", "5,50"]])
    assert [desk.order(n).total for n in "12"] == [None, "5.50"]


def test_a_visible_sheet_beats_a_hidden_one(desk, drop_book):
    archive = [HEADER[:2], [1, "shipped"], [2, "delivered"]]
    drop_book(Orders=[HEADER[:2], [1, "on hold"]], Archive=archive, hidden=["Archive"])
    assert [desk.order(n).status for n in "12"] == ["on_hold", "delivered"]
    assert "[Archive], has this number as shipped" in desk.notes("1")


@pytest.mark.parametrize("far", ["Z1048576", "XFD1048576", "XFD5000"])
def test_a_far_cell_is_refused_before_it_costs_memory(desk, far):
    desk.drop("order_id,status\n1,packed\n")
    save_workbook(desk.folder / "far.xlsx", Orders={"A1": "order_id", "B1": "status", far: "x"})
    assert "far.xlsx: a sheet reaches row" in desk.notes("1")


@pytest.mark.parametrize("last_cell", ["", "x"])
def test_in_ods_a_far_cell_is_refused_and_empty_padding_is_not(desk, tmp_path, last_cell):
    def cell(text):
        if not text:
            return '<table:table-cell table:number-columns-repeated="25"/>'
        value = f'office:value-type="string"><text:p>{text}</text:p>'
        return f"<table:table-cell {value}</table:table-cell>"

    def row(*texts, times=1):
        cells = "".join(map(cell, texts))
        return f'<table:table-row table:number-rows-repeated="{times}">{cells}</table:table-row>'

    rows = row("order_id", "status") + row("1", "sent") + row("", times=10**6) + row("", last_cell)
    with zipfile.ZipFile(path := tmp_path / "a.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<table:table table:name="A">{rows}</table:table>')
    desk.serve(backdated(path))
    if last_cell:
        with pytest.raises(OrderError, match="reaches row 1,000,003 and column 26"):
            desk.order("1")
    else:
        assert desk.order("1").status == "shipped"


def test_an_unread_sheet_of_order_numbers_is_named_in_every_answer(desk, drop_book):
    returns = [["Returned", "Order ID"], ["Yes", 1]]
    name = drop_book(Orders=[HEADER[:2], [1, "sent"]], Returns=returns, People=[["Who", "Where"]])
    (note,) = desk.order("1").notes
    assert note.startswith(f"{name} [Returns]: unknown layout")


def test_a_far_cell_in_an_old_workbook(desk):
    desk.drop("order_id,status\n1,packed\n")
    save_old_workbook(desk.folder / "far.xls", Orders=[HEADER, *[[]] * 65_534, [""] * 255 + ["x"]])
    assert "far.xls: a sheet reaches row 65,536 and column 256" in desk.notes("1")


def test_a_far_cell_that_is_only_formatted_does_no_harm(desk, tmp_path):
    cells = {"A1": "order_id", "B1": "status", "A2": 1, "B2": "sent", "Z1048576": None}
    assert desk.serve(save_workbook(tmp_path / "a.xlsx", Orders=cells)).numbers() == ["1"]
