"""Files as people and spreadsheets save them, bad rows, and the limits on size."""

import pytest

from quartet_orders.errors import OrderError
from quartet_orders.sources.files import folder, sheets
from stand_ins.order_exports import save_workbook

HEADER = "order_id,status,customer,total\n"
CLEAN = HEADER + "1,shipped,Zoë Example,12.50\n2,packed,Ben Example,7.00\n"
FORMS = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ",").encode(),
    "tabs in UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "UTF-16 with no mark": CLEAN.encode("utf-16-le"),
    "Windows-1252": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "separate accents": CLEAN.replace("ë", "e\u0308"),
    "title and footer": f"sep=,\nMy orders, September\n\n{CLEAN},,,\nTotal,,,19.50",
    "remarks": f"{CLEAN}Exported: 3 September,,,\nPage 1 of 1",
    "headings": CLEAN.replace("2,packed", "October,,,\n2,packed"),
    "empty rows": CLEAN.replace("\n", "\n \n,,,\n"),
    "spaces": CLEAN.replace(",", " , ").replace(" Ex", "\xa0Ex"),
    "header case": CLEAN.replace(HEADER, "Order ID,STATUS ,Customer Name,Total\n"),
    "no last line end": CLEAN.strip(),
    "header twice": CLEAN.replace("2,packed", HEADER + "2,packed"),
    "trailing separators": CLEAN.replace("0\n", "0,,\n"),
    "text escapes": CLEAN.replace("1,s", '="1",s').replace("2,p", "'2,p"),
    "colour codes": CLEAN.replace("Zoë", "\x1b[31mZoë\x1b[0m") + "\n" * 500,
}


@pytest.mark.parametrize("form", FORMS)
def test_an_ordinary_form_reads_like_the_clean_file(desk, form):
    order = desk.drop(FORMS[form]).order("1")
    assert (order.status, order.customer, order.total) == ("shipped", "Zoë Example", "12.50")
    assert (desk.numbers(), desk.problems()) == (["1", "2"], [])


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accent_is_on_the_last_line(desk, encoding):
    rows = "".join(f"{n},packed,Ben Example,7.00\n" for n in range(2, 12_000))
    desk.drop(f"{HEADER}{rows}1,packed,Zoë,1\n", encoding=encoding)
    assert desk.order("1").customer == "Zoë"


def test_a_long_file_keeps_each_rows_cells_together(desk):
    desk.drop(HEADER + "".join(f"{n},packed,{n} Ltd,{n}\n" for n in range(1, 45_000)))
    for n in (1, 20_000, 20_001, 44_999):
        order = desk.order(str(n))
        assert (order.customer, order.total) == (f"{n} Ltd", f"{n}.00")


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *(("Иван Петров", "cp1251"), ("見本 太郎 青いマグ", "cp932"), ("Łukasz Wójcik", "cp1250")),
        *(("François", "cp1252"), ("Niccolò", "cp1252"), ("Inês", "cp1252")),
        *(("Søren Dæhlie", "cp1252"), ("Γιώργος Παπάς", "cp1253")),
    ],
)
def test_a_guessed_encoding_is_named(desk, name, encoding):
    order = desk.drop(CLEAN.replace("Zoë Example", name), encoding=encoding).order("1")
    assert order.customer == name
    assert f"was read as {encoding}" in order.notes[0]
    assert f"was read as {encoding}" in desk.find().notes[0]


def test_text_named_as_a_workbook(desk):
    assert desk.drop(CLEAN, "ORDERS.XLS").numbers() == ["1", "2"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("3,packed,Example, Cy,7.00", "it has 5 cells where the header has 4"),
        ("3", "it has 1 cells where the header has 4"),
        (",packed,Cy,7.00", "it has no order number"),
        ("1.1E+11,packed,Cy,7.00", "the order number was damaged"),
        ('3,packed,"Example, Cy,7.00', "its quotes do not pair up"),
    ],
)
def test_a_bad_row_is_named_and_the_rest_serve(desk, row, cause):
    desk.drop(f'{HEADER}1,packed,"Two\nlines",1\n{row}\n2,packed,"Ben",7\n')
    assert desk.numbers() == ["1", "2"]
    with pytest.raises(OrderError) as caught:
        desk.order("3")
    assert f"orders.csv, line 4: row skipped: {cause}" in str(caught.value)


def test_a_stray_quote_does_not_swallow_the_rows_below(desk):
    desk.drop(f'{HEADER}1,packed,"Ada,1\n2,packed,Ben,2\n3,packed,"Cy",3\n')
    assert [desk.order(n).customer for n in "123"] == ["Ada", "Ben", "Cy"]


@pytest.mark.parametrize("row", ["2,packed,9 Example St,,", "2,packed,Ben,9,Example St,,"])
def test_a_slipped_row_cannot_move_an_address_into_view(desk, row):
    desk.drop(f"order_id,status,customer,address,carrier,item\n1,packed,Ada,,,\n{row}\n")
    assert desk.numbers() == ["1"]
    assert "line 3: row skipped" in desk.problems()[0]


def test_typed_rows_may_leave_out_their_last_cells(desk):
    assert desk.drop(f"{HEADER}1,packed\n2,shipped").numbers() == ["1", "2"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("order_id,colour\n1,red\n", "no column was recognised as status"),
        ("a,b\n1,2\n", "no column was recognised as order_id"),
        ("", "the file is empty"),
        ("<html><table><tr><th>Order</th></tr></table></html>", "this is HTML"),
        (bytes(range(256)), "neither text nor a workbook"),
        (b"PK\x03\x04 half a workbook", "cannot be opened as a workbook"),
    ],
)
def test_an_unreadable_file_is_named_in_every_answer(desk, content, cause):
    with pytest.raises(OrderError, match=f"other.csv: .*{cause}"):
        desk.drop(content, "other.csv").order("1")
    assert cause in desk.drop(CLEAN).notes("1")


def test_lock_files_and_hidden_files_are_no_exports(desk):
    for name in ("~$orders.xlsx", "._orders.csv", ".trash/old.csv", "new.csv.crdownload"):
        desk.drop(b"\0\1", name)
    assert desk.drop(CLEAN).problems() == []


def test_the_header_is_within_fifty_rows(desk):
    assert desk.drop("title\n" * 49 + CLEAN).numbers() == ["1", "2"]
    assert "first 50 rows" in desk.drop("title\n" * 50 + CLEAN, "late.csv").problems()[0]


@pytest.mark.parametrize(("length", "end"), [(500, "x"), (501, "…"), (200_000, "…")])
def test_a_value_keeps_500_characters(desk, length, end):
    assert desk.column("customer", "x" * length)[0].customer == "x" * 499 + end


@pytest.mark.parametrize(("count", "cut"), [(250, False), (251, True)])
def test_an_answer_lists_250_items(desk, count, cut):
    rows = "".join(f"1,packed,Mug {n},1\n" for n in range(count))
    order = desk.drop("order_id,status,item,qty\n" + rows).order("1")
    assert (len(order.items), order.units, bool(order.notes)) == (250, count, cut)


def test_twenty_orders_may_share_a_number(desk):
    rows = [f"1,packed,Customer {n},1\n" for n in range(21)]
    assert len(desk.drop(HEADER + "".join(rows[:20])).order("1").matches) == 20
    assert desk.problems() == []
    assert "line 22: row skipped: more than 20" in desk.drop(HEADER + "".join(rows)).problems()[0]


def test_the_size_limit_counts_a_workbook_unzipped(desk, monkeypatch):
    monkeypatch.setattr(sheets, "MAX_FILE_BYTES", 5000)
    desk.drop(CLEAN.encode().ljust(5000)).drop(CLEAN.encode().ljust(5001), "big.csv")
    assert save_workbook(desk.folder / "big.xlsx", A=[["x" * 5000]]).stat().st_size < 5000
    assert [problem.partition(": it holds over")[0] for problem in desk.problems()] == [
        "big.csv",
        "big.xlsx",
    ]


def test_the_limit_on_a_folder(desk, monkeypatch):
    monkeypatch.setattr(folder, "MAX_ENTRIES", 2)
    assert desk.drop(CLEAN).drop("", "a.jpg").numbers() == ["1", "2"]
    with pytest.raises(OrderError, match="narrower folder"):
        desk.drop("", "b.jpg").numbers()


@pytest.mark.parametrize("separator", [",", "\t", ";"])
@pytest.mark.parametrize("number", ["{}", "A-{}"])
def test_two_stray_quotes_do_not_merge_the_rows_between(desk, separator, number):
    items = ['"Best Dad mug', "Teapot", 'Cake tin 12"', "Plate"]
    rows = [f"{number.format(n)},sent,{item},{n} Example St,{n}\n" for n, item in enumerate(items)]
    desk.drop(("order_id,status,item,address,total\n" + "".join(rows)).replace(",", separator))
    rows = desk.find().orders[::-1]
    assert [row.items for row in rows] == ["Best Dad mug", *items[1:]]
    assert [row.total for row in rows] == ["0.00", "1.00", "2.00", "3.00"]


def test_an_address_of_several_lines_is_not_taken_for_rows(desk):
    desk.drop('order_id,status,address\n1,sent,"Ada\n12, Example St, Testville"\n')
    assert (desk.numbers(), desk.problems()) == (["1"], [])


@pytest.mark.parametrize(
    ("cell", "name"),
    [
        ('"Hose, 1/2" bore"', 'Hose, 1/2" bore'),
        (r'"Print \"Ann\", please"', 'Print "Ann", please'),
        ('"Big" mug', '"Big" mug'),
        ("Salt &amp; pepper", "Salt & pepper"),
        ("R&D &copy kit", "R&D &copy kit"),
    ],
)
def test_an_item_as_exports_escape_it_or_fail_to(desk, cell, name):
    order = desk.drop(f'order_id,status,item,total\n"1","sent",{cell},"18.00"\n').order("1")
    assert (order.items[0].name, order.total) == (name, "18.00")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_byte_that_guards_leading_zeros(desk, encoding):
    desk.drop("order_id;status;customer\n\x1f001001;shipped;Jörg Müller\n", encoding=encoding)
    assert desk.order("001001").customer == "Jörg Müller"


def test_stray_quotes_in_rows_that_leave_out_their_last_cells(desk):
    header = "order_id,status,item,remark\n"
    desk.drop(header + '1,sent,"Best mug\n2,sent,Pot,private\n3,sent,Tin 9"\n')
    assert [row.items for row in desk.find().orders] == ['Tin 9"', "Pot", "Best mug"]
    desk.drop(header + '1,sent,"Best mug\n2,sent,Tin 9"\n3,sent,Pot,\n')
    assert desk.numbers() == ["3"]
    assert "line 2: row skipped: its quotes do not pair up" in desk.problems()[0]
