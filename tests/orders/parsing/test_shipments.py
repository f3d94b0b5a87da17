"""Tracking numbers, and shipment exports joined to orders."""

import pytest

from quartet_orders.errors import OrderNotFound

ORDERS = "order_id,status,customer,email\n"
ADA = "#1,shipped,Ada Example,ada@example.com\n"
LABELS = "Order ID,Recipient,Email,Carrier,Tracking Number,Status,Tracking Status,Label Size\n"


def label(number, scan="", status="Purchased", order="1", who="Ada Example,ada@example.com"):
    return f"{order},{who},UPS,{number},{status},{scan},\n"


def numbers(order):
    return [parcel.tracking_number for parcel in order.parcels or ()]


def test_several_parcels_and_a_voided_label(desk):
    labels = label("1Z1") + label("1Z2", status="Voided") + label("1Z3")
    order = desk.drop(ORDERS + ADA).drop(LABELS + labels, "labels.csv").order("1z3")
    assert (order.order_id, order.carrier, numbers(order)) == ("#1", "UPS", ["1Z1", "1Z3"])
    assert order.tracking_url.endswith("trackNums=1Z1")
    with pytest.raises(OrderNotFound):
        desk.order("1Z2")


def test_a_newer_export_voids_a_label(desk):
    desk.drop(ORDERS + ADA).drop(LABELS + label("1Z1") + label("1Z2"), "a.csv", age=1000)
    desk.drop(LABELS + label("1Z1", status="Refunded"), "b.csv")
    assert numbers(desk.order("1")) == ["1Z2"]


@pytest.mark.parametrize(
    ("before", "scans", "after"),
    [
        ("shipped", ["Delivered", "Delivered"], "delivered"),
        ("shipped", ["Delivered", ""], "shipped"),
        ("shipped", ["Not delivered"], "shipped"),
        ("shipped", ["Delivered to sender"], "shipped"),
        ("shipped", ["Delivered to ParcelShop"], "shipped"),
        ("shipped", ["Delivered to wrong address"], "shipped"),
        ("shipped", ["Delivered - In/At Mailbox", "Delivered 14/09/2026 2pm"], "delivered"),
        ("partial", ["Delivered"], "partially_shipped"),
        ("processing", [""], "processing"),
        ("processing", ["In Transit"], "shipped"),
        ("refunded", ["Delivered"], "refunded"),
    ],
)
def test_only_the_carriers_word_moves_an_order_on(desk, before, scans, after):
    labels = "".join(label(f"1Z{n}", scan) for n, scan in enumerate(scans))
    desk.drop(ORDERS + ADA.replace("shipped", before)).drop(LABELS + labels, "labels.csv")
    assert desk.order("1").status == after


def test_a_label_goes_to_the_right_one_of_two_shops(desk):
    desk.drop(ORDERS + ADA).drop(ORDERS + "1,packed,Ben Example,ben@example.com\n", "other.csv")
    desk.drop(LABELS + label("1Z1") + label("1Z2", who="Someone Else,"), "labels.csv")
    parcels = {order.customer: numbers(order) for order in desk.order("1").matches}
    assert parcels == {"Ada Example": ["1Z1"], "Ben Example": [], "Someone Else": ["1Z2"]}
    assert desk.order("1Z1").customer == "Ada Example"


@pytest.mark.parametrize("email", ["", "friend@example.com", "ada@example.com"])
def test_a_gift_is_joined_and_its_recipient_named(desk, email):
    desk.drop(ORDERS + ADA).drop(LABELS + label("1Z1", who=f"A Friend,{email}"), "labels.csv")
    assert (desk.order("1").customer, numbers(desk.order("1"))) == ("Ada Example", ["1Z1"])
    assert "another recipient, A Friend" in desk.notes("1")


def test_a_strangers_label_is_no_gift_when_the_order_names_its_recipient(desk):
    desk.drop("order_id,status,email,recipient\n1,shipped,ada@example.com,A Friend\n")
    desk.drop(LABELS + label("1Z1", who="Cy Example,cy@example.com"), "labels.csv")
    assert [numbers(order) for order in desk.order("1").matches] == [[], ["1Z1"]]


def test_a_label_in_another_folder_needs_the_same_recipient(desk):
    labels = label("1Z1", who="Ada Example,") + label("1Z2", who="Cy Example,")
    desk.drop(ORDERS + ADA, "shop a/orders.csv").drop(LABELS + labels, "shop b/labels.csv")
    parcels = {order.customer: numbers(order) for order in desk.order("1").matches}
    assert parcels == {"Ada Example": ["1Z1"], "Cy Example": ["1Z2"]}
    assert desk.order("1Z2").customer == "Cy Example"
    assert "recipient" not in desk.notes("1Z1")


def test_a_label_from_before_the_order_is_another_orders(desk):
    desk.drop("order_id,status,customer,order_date\n1,packed,Ada,2026-09-10\n")
    desk.drop("order_id,recipient,tracking,ship_date\n1,Cy,1Z1,2025-01-01\n", "labels.csv")
    parcels = {order.customer: numbers(order) for order in desk.order("1").matches}
    assert parcels == {"Ada": [], "Cy": ["1Z1"]}


def test_a_label_without_an_order_number_is_found_by_its_own(desk):
    desk.drop(LABELS + label("1Z1", "Delivered", order=""))
    assert (desk.order("1Z1").status, desk.numbers()) == ("delivered", [])


def test_shipstation(desk):
    header = "Order - Number,Shipment - Tracking Number,Carrier - Name,Shipment - Service,Voided"
    rows = "#1,9400 1000 0000 0000 0000 11,Stamps.com,USPS Priority,False\n1,9402,USPS,,True\n"
    order = desk.drop(ORDERS + ADA).drop(f"{header}\n{rows}", "labels.csv").order("1")
    assert numbers(order) == ["9400100000000000000011"]
    assert order.tracking_url.startswith("https://tools.usps.com/")


@pytest.mark.parametrize(
    "cell", ["9.40011E+21", "9,40011E+21", "9e+21", "9400110123456780000000", "1.23457E+11"]
)
def test_a_ruined_number_is_never_linked_or_found(desk, cell):
    order = desk.drop(f"order_id;status;carrier;tracking\n1;shipped;USPS;{cell}\n").order("1")
    assert (order.carrier, order.tracking_number, order.tracking_url) == ("USPS", None, None)
    assert "damaged" in desk.notes("1")
    with pytest.raises(OrderNotFound):
        desk.order(cell)


@pytest.mark.parametrize(
    ("cell", "found"),
    [
        ("AB123456789GB, AB987654321GB", ["AB123456789GB", "AB987654321GB"]),
        ("AB123456789GB\nAB987654321GB", ["AB123456789GB", "AB987654321GB"]),
        ("123,456,789,012", ["123456789012"]),
        ("AB123456789GB and AB987654321GB", ["AB123456789GB", "AB987654321GB"]),
        ("1234567890 / 1234567891", ["1234567890", "1234567891"]),
        ("1234567890/1234567891", ["1234567890", "1234567891"]),
        ("Royal Mail: AB 1234 5678 9GB", ["AB123456789GB"]),
        ("JJD 0003 9000 1234", ["JJD000390001234"]),
        ("1234567890 (2 boxes)", ["1234567890"]),
        ("1234567890 sent on 14/09/2026", ["1234567890"]),
        ("https://www.ups.com/track?tracknum=1Z999AA10123456785", ["1Z999AA10123456785"]),
        ("https://parcels.example/t/ab12cd34", ["https://parcels.example/t/ab12cd34"]),
        ("to follow", []),
        ("will send on 5th", []),
        ("collecting, call 07700 900123", []),
        ("0", []),
    ],
)
def test_the_numbers_in_one_cell(desk, cell, found):
    assert numbers(desk.column("tracking_number", cell)[0]) == found


def test_a_carrier_typed_beside_the_number(desk):
    desk.column("tracking_number", "UPS 1Z999AA10123456784")
    order = desk.order("1Z 999 AA1 01 2345 6784")
    assert (order.carrier, order.tracking_url[-19:]) == ("UPS", "=1Z999AA10123456784")


@pytest.mark.parametrize(("carrier", "number"), [("Groups Ltd", "12345"), ("UPS", "1&x=2")])
def test_no_link_is_guessed(desk, carrier, number):
    order = desk.drop(f"order_id,status,carrier,tracking\n1,shipped,{carrier},{number}\n").order(
        "1"
    )
    assert (order.tracking_number, order.tracking_url) == (number, None)


def test_an_order_number_comes_before_a_tracking_number(desk):
    desk.drop("order_id,status,tracking\n1,shipped,2\n2,packed,\n")
    assert desk.order("2").status == "packed"


@pytest.mark.parametrize(
    ("number", "linked"),
    [
        ("123456789012340", True),
        ("1234567890123450", False),
        ("1234567890123456", True),
        ("12345678901234500", False),
        ("123456789012345000", False),
        ("123456789012345600", True),
    ],
)
def test_a_number_that_may_have_been_rounded_is_shown_but_not_linked(desk, number, linked):
    order = desk.drop(f"order_id,status,carrier,tracking\n1,shipped,DHL,{number}\n").order("1")
    assert (order.tracking_number, bool(order.tracking_url)) == (number, linked)
    assert ("may have rounded" in desk.notes("1")) != linked


@pytest.mark.parametrize(("count", "cut"), [(250, False), (251, True)])
def test_an_answer_lists_250_parcels(desk, count, cut):
    labels = "".join(label(f"1Z{n}") for n in range(count))
    order = desk.drop(ORDERS + ADA).drop(LABELS + labels, "labels.csv").order("1")
    assert (len(order.parcels), "250 at most" in desk.notes("1")) == (250, cut)


@pytest.mark.parametrize(("column", "matches"), [("Tracking Status", 0), ("Status", 2)])
def test_the_header_alone_says_whether_a_sheet_lists_labels(desk, column, matches):
    desk.drop("Name,Fulfillment Status,Financial Status\n#1,fulfilled,paid\n")
    order = desk.drop(f"Order,Tracking,{column}\n1,1Z1,Delivered\n", "labels.csv").order("1")
    assert (order.status, len(order.matches or ())) == (
        "unknown" if matches else "delivered",
        matches,
    )


@pytest.mark.parametrize(
    ("carrier", "number", "site"),
    [
        ("Evri", "H000000000000041", "www.evri.com"),
        ("Canada Post", "1234567890123445", "www.canadapost-postescanada.ca"),
        ("AusPost", "33ABC1234567", "auspost.com.au"),
        ("Australia Post", "33ABC1234567", "auspost.com.au"),
        ("GLS Germany", "12345678901", "gls-group.eu"),
        ("PostNL", "3SABCD1234567", "jouw.postnl.nl"),
        ("", "1Z999AA10123456784", "wwwapps.ups.com"),
    ],
)
def test_more_carriers_are_linked(desk, carrier, number, site):
    order = desk.drop(f"order_id,status,carrier,tracking\n1,sent,{carrier},{number}\n").order("1")
    assert order.tracking_url.startswith(f"https://{site}/")
    assert order.tracking_url.endswith(number)
    assert order.carrier == (carrier or "UPS")
