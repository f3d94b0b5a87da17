"""Several tables, or overlapping exports, pasted into one file."""

import pytest

from stand_ins.order_exports import save_shopify

FIRST = "order_id,status,customer,total\n1,shipped,Ada,10\n"
ITEMS = "order_id,status,item\n"
SHOPIFY = "Name,Id,Financial Status,Fulfillment Status,Total,Lineitem name\n"


def names(order):
    return [item.name for item in order.items]


def shopify(status):
    return f"{SHOPIFY}#1,9,paid,{status},5.00,Mug\n#1,,,,,Tea\n"


@pytest.mark.parametrize(
    "second",
    [
        "order_id,status,quantity,total\n2,packed,3,45\n",
        "\nOctober\norder_id,status,address,total\n2,packed,Rue Exemple 12,45\n",
        "Total,Status,Order No\n45,packed,2\n",
        "Address1,Status,Ref,Phone,Total\nRue Exemple 12,packed,2,,45\n",
        ",Order,Status,Total\n,2,packed,45\n",
    ],
)
def test_a_further_header_names_the_columns_under_it(desk, second):
    order = desk.drop(FIRST + second).order("2")
    assert (order.status, order.customer, order.total) == ("packed", None, "45.00")
    assert (desk.order("1").customer, desk.numbers(), desk.problems()) == ("Ada", ["1", "2"], [])


@pytest.mark.parametrize(
    "above",
    [
        "3,new,,\norder_id,colour,address,phone",
        "3,new,,\nColour,Ref,Address,Total",
        "\nNr,Stand,Anschrift,Betrag",
    ],
)
def test_rows_under_an_unknown_header_are_named_and_not_read(desk, above):
    desk.drop(f"{FIRST}{above}\n2,red,Rue Exemple 12,45\norder_id,status\n3,packed\n")
    assert desk.numbers() == ["1", "3"]
    assert "line 4: a further header fits no layout" in desk.problems()[0]


@pytest.mark.parametrize(
    "row", ["A2,Ordered,Customer,", "ABC,Ordered,Customer,", "\nTBC,new,Ben,free"]
)
def test_a_row_of_words_is_no_header(desk, row):
    assert len(desk.drop(f"{FIRST}{row}\n3,packed,Cy,1\n").numbers()) == 3


def test_an_export_pasted_three_times_reads_like_one(desk, tmp_path):
    save_shopify(tmp_path / "one.csv", 20)
    export = (tmp_path / "one.csv").read_bytes()

    def facts():
        return [(each.status, each.items, each.notes) for each in map(desk.order, desk.numbers())]

    desk.drop(export)
    clean = facts()
    desk.drop(export * 3)
    assert facts() == clean


@pytest.mark.parametrize("step", [1, -1])
def test_of_two_pasted_copies_the_one_further_along_wins(desk, step):
    order = desk.drop("".join(map(shopify, ["unfulfilled", "fulfilled"][::step]))).order("1")
    assert (order.status, names(order)) == ("shipped", ["Mug", "Tea"])
    assert order.notes == ["The file lists this order again, as processing."]


def test_a_header_on_each_page_does_not_split_an_order(desk):
    order = desk.drop(f"{ITEMS}1,packed,Mug\n{ITEMS}1,packed,Tea\n").order("1")
    assert (names(order), order.notes) == (["Mug", "Tea"], None)


def test_rows_repeated_under_one_header_are_counted_with_a_note(desk):
    desk.drop(ITEMS + "1,packed,Mug\n2,packed,Tea\n" * 2)
    assert names(desk.order("1")) == ["Mug", "Mug"]
    assert "pasted together" in desk.notes("1")


def test_a_label_voided_in_one_pasted_copy_is_void(desk):
    labels = "order_id,tracking,voided\n"
    desk.drop(FIRST).drop(f"{labels}1,1Z1,no\n{labels}1,1Z1,yes\n", "labels.csv")
    assert desk.order("1").parcels is None
