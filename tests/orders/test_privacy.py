"""Addresses and phone numbers stay out of answers, also when typed into another column."""

import msgspec
import pytest

from quartet_orders.errors import OrderError


def everything_shown(desk):
    return msgspec.json.encode([desk.order("1"), desk.find(), desk.summary()]).decode()


@pytest.mark.parametrize(
    "column", ["customer", "email", "status", "payment", "eta", "carrier", "service", "total"]
)
@pytest.mark.parametrize(
    "phone",
    [
        *("(555) 010-0100", "+44 7700 900123", "555.010.0100", "Tel:5550100", "555-0100"),
        *("Lee/07700 900123", "Lee-07700 900123", "06 39 98 0100", "06.39.98.01.0100"),
    ],
)
def test_a_phone_number_typed_after_other_text(desk, column, phone):
    desk.drop(f"order_id,{column},status,tracking\n1,Ada {phone},packed,1Z1\n")
    shown = everything_shown(desk)
    assert "0100" not in shown
    assert "900123" not in shown


@pytest.mark.parametrize(
    ("cell", "shown"),
    [
        ("Ada Example, 12 Rue Exemple, Testville", "Ada Example…"),
        ("Ada Example Beispielweg 5 Testville", "Ada Example Beispielweg…"),
        ("見本 太郎 港区1-2-3 Testville", "見本 太郎 港区…"),
        ("Studio 54 Testville", "Studio…"),
    ],
)
def test_a_name_is_shown_up_to_a_number_and_searched_whole(desk, cell, shown):
    assert desk.column("customer", cell)[0].customer == shown
    assert "Testville" not in everything_shown(desk)
    assert desk.found(customer=cell) == ["1"]
    assert "Testville" not in str(desk.find(customer="Testvile").notes)


@pytest.mark.parametrize(
    ("cell", "shown"),
    [
        ("Shipped 12/20", "Shipped 12/20"),
        ("Sent on 3 Dec", "Sent on 3 Dec"),
        ("Left at 3 Mayfield Road", "Left at…"),
        ("Left at Beispielweg 5", "Left at Beispielweg…"),
    ],
)
def test_a_status_keeps_its_date_but_not_an_address(desk, cell, shown):
    assert desk.drop(f"order_id,status\n1,{cell}\n").order("1").shop_status == shown
    assert f'"{shown}"' in desk.notes("1")


def test_a_file_without_a_header_is_refused_without_quoting_it(desk):
    with pytest.raises(OrderError, match="no header") as caught:
        desk.drop("A7,Ada,Beispielweg 5,sent\n").order("1")
    assert "Beispiel" not in str(caught.value)


@pytest.mark.parametrize(
    ("column", "cell"),
    [
        ("customer", "3 Little Lane Bakery"),
        ("customer", "21st Street Coffee"),
        ("customer", "ada85"),
        ("customer", "Example, Ada"),
        ("email", "12345678@example.com"),
        ("email", "ada.1234567@example.com"),
        ("carrier", "Royal Mail Tracked 48 Large Letter"),
        ("expected_delivery", "14.09.2026 - 18.09.2026"),
        ("expected_delivery", "14-09-26 or later"),
        ("expected_delivery", "03.04.26"),
        ("expected_delivery", "03 04 2026"),
        ("expected_delivery", "03.04.2026 10:15"),
        ("expected_delivery", "2026-09-14 10:00 - 2026-09-18 10:00"),
    ],
)
def test_other_digits_are_shown(desk, column, cell):
    assert getattr(desk.column(column, cell)[0], column) == cell


@pytest.mark.parametrize("private", ["Ship To", "Tel", "Contact"])
def test_a_slipped_row_is_skipped_whatever_its_private_column_is_called(desk, private):
    desk.drop(f"order_id,status,{private},item\n1,packed,,Mug\n2,packed,9,Example St,\n")
    assert desk.numbers() == ["1"]


@pytest.mark.parametrize("column", ["customer", "recipient", "first_name", "surname", "email"])
@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\r", "\v", "\u2028"])
def test_a_name_ends_at_its_first_line_break(desk, column, line_break):
    cell = line_break.join(["", "Ada ", "12 Rue Exemple", "Testville"])
    (order,) = desk.column(column, cell)
    assert (order.customer or order.email) == "Ada"
