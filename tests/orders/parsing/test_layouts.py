"""Each platform's way of laying out an order, and a user's own."""

from collections import Counter

import pytest

from quartet_orders.errors import OrderError
from quartet_orders.parsing.layouts import everyday
from quartet_orders.parsing.values.spelling import bare_word
from stand_ins.order_exports import save

SHOPIFY = "Name,Id,Email,Financial Status,Fulfillment Status,Cancelled at,Total,Lineitem name\n"
EBAY = (
    "Sales Record Number,Order Number,Buyer Name,Item Title,Quantity,Total Price,Sale Date,"
    "Paid On Date,Shipped On Date\n"
)
WEBTOFFEE = "order_id,order_number,status,order_total,order_currency,"
OWN = """
[[layout]]
name = "Mine"
day_first = true
decimal_mark = ","
statuses = { "Unterwegs" = "shipped" }
columns = { order_id = "Nr", status = "Stand", total = "Betrag", ordered_on = ["Tag", "Datum"] }
"""


def items(order):
    return [(item.quantity, item.name) for item in order.items]


@pytest.mark.parametrize(
    ("cells", "status"),
    [
        ("paid,fulfilled,", "shipped"),
        ("paid,unfulfilled,", "processing"),
        ("pending,unfulfilled,", "pending"),
        ("pending,fulfilled,", "shipped"),
        ("paid,partial,", "partially_shipped"),
        ("refunded,fulfilled,", "refunded"),
        ("partially_refunded,fulfilled,", "shipped"),
        ("refunded,unfulfilled,2026-09-03 12:00:00 -0400", "cancelled"),
        ("paid,,", "unknown"),
        ("paid,teleported,", "unknown"),
    ],
)
def test_shopify_statuses(desk, cells, status):
    order = desk.drop(f"{SHOPIFY}#1,9,,{cells},5.00,Mug\n").order("1")
    assert (order.status, order.expected_delivery, order.delivered_on) == (status, None, None)


def test_shopify_names_need_not_be_unique(desk):
    rows = "#1,8,,paid,fulfilled,,5.00,Mug\n#1,,,,,,,Tea\n#1,9,,paid,,,7.00,Pot\n#1,,,,,,,Lid\n"
    found = desk.drop(SHOPIFY + rows).order("1").matches
    names = {order.total: [item.name for item in order.items] for order in found}
    assert names == {"5.00": ["Mug", "Tea"], "7.00": ["Pot", "Lid"]}


@pytest.mark.parametrize("second_row", ["5,Processing,37.50,Tea,1", ",,,Tea,1"])
def test_woocommerce_totals_are_not_doubled(desk, second_row):
    header = "Order Number,Order Status,Order Total Amount,Item Name,Quantity (- Refund)"
    order = desk.drop(f"{header}\n5,Processing,37.50,Mug,2\n{second_row}\n").order("5")
    assert (order.total, items(order)) == ("37.50", [(2, "Mug"), (1, "Tea")])


@pytest.mark.parametrize(
    "rest",
    [
        "line_item_1,line_item_2\n"
        "9,5,completed,30,EUR,name:Mug | red|quantity:2,name:Tea|quantity:1",
        "Product Item 1 Name,Product Item 1 Quantity,Product Item 2 Name,Product Item 2 Quantity\n"
        "9,5,completed,30,EUR,Mug | red,2,Tea,1",
        "item_name,item_quantity\n9,5,completed,30,EUR,Mug | red,2\n9,5,completed,30,EUR,Tea,1",
    ],
)
def test_webtoffee_items_in_each_of_its_forms(desk, rest):
    order = desk.drop(WEBTOFFEE + rest + "\n").order("5")
    assert (order.status, order.total) == ("shipped", "30.00")
    assert items(order) == [(2, "Mug | red"), (1, "Tea")]


@pytest.mark.parametrize("items_age", [10, 1000])
def test_etsy_items_join_their_order(desk, items_age):
    header = "Sale Date,Order ID,Date Shipped"
    desk.drop(f"{header},Number of Items,Order Total\n09/25/26,31,09/26/26,2,29\n")
    rows = f"{header},Listing ID,Item Name,Quantity\n09/25/26,31,09/26/26,7,Vase,2\n"
    order = desk.drop(rows, "items.csv", age=items_age).order("31")
    assert (order.status, order.total, items(order)) == ("shipped", "29.00", [(2, "Vase")])


def test_german_ebay(desk):
    desk.drop(
        ";;;;;;\nVerkaufsprotokollnummer;Bestellnummer;Name des Käufers;Gesamtbetrag;Verkauft am;"
        "Zahlungsdatum;Verschickt am - Datum\n1;23-1-1;Jö Muster;1.116,99 €;10-Dez-25;10-Dez-25;\n"
        "\n1;Verkaufsprotokoll(e) heruntergeladen;\nVerkäufername : muster",
        encoding="cp1252",
    )
    order = desk.order("23-1-1")
    assert (order.status, order.ordered_on) == ("processing", "2025-12-10")
    assert (order.total, order.currency, desk.problems()) == ("1116.99", "EUR", [])


@pytest.mark.parametrize("shipped", ["Dispatched on date", "Posted On Date"])
def test_ebay_in_other_english(desk, shipped):
    header = EBAY.replace("Shipped On Date", f"{shipped},Tracking number")
    order = desk.drop(header + "1,2-1,Cy,Peg,1,£9,10-Sep-26,10-Sep-26,11-Sep-26,\n").order("2-1")
    assert (order.status, order.currency, items(order)) == ("shipped", "GBP", [(1, "Peg")])


def test_an_ebay_record_becomes_its_order_once_paid(desk):
    desk.drop(EBAY + "103,,Cy,Peg,1,$9.00,Sep-10-26,,\n", age=1000)
    assert desk.order("103").status == "pending"
    desk.drop(EBAY + "103,11-1-3,Cy,Peg,1,$9.00,Sep-10-26,Sep-11-26,\n", "new.csv")
    assert (desk.numbers(), desk.order("103").status) == (["11-1-3"], "processing")


@pytest.mark.parametrize(("currency", "total"), [("USD", "23.00"), ("EUR", None)])
def test_amazon_tax_is_added_only_where_prices_never_hold_it(desk, currency, total):
    header = (
        "amazon-order-id\torder-status\tcurrency\titem-price\titem-tax\titem-promotion-discount"
    )
    order = desk.drop(f"{header}\n1-2\tShipped\t{currency}\t24\t2\t-3\n", "a.txt").order("1-2")
    assert (order.subtotal, order.total) == ("24.00", total)


def test_amazon_unshipped_report(desk):
    rows = 'order-id\tproduct-name\tquantity-purchased\tquantity-to-ship\n1-2\t"Big" mug\t2\t2\n'
    order = desk.drop(rows, "a.txt").order("1-2")
    assert (order.status, items(order)) == ("processing", [(2, '"Big" mug')])


def test_rows_that_disagree_claim_no_more_than_both(desk):
    rows = "1,shipped,5,Mug\n1,packed,7,Tea\n1,shipped,7,Pot\n"
    order = desk.drop("Order #,STATUS,Order Total,Item\n" + rows).order("1")
    assert (order.status, order.total) == ("partially_shipped", None)
    assert len(order.notes) == 2


def test_a_users_own_layout(desk, tmp_path):
    desk.serve(desk.folder, layouts=[save(tmp_path / "mine.toml", OWN)])
    order = desk.drop("Nr;Stand;Betrag;Datum\nA7;unterwegs;1.200;03/04/26\n").order("a7")
    assert (order.status, order.total, order.ordered_on) == ("shipped", "1200.00", "2026-04-03")


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("total =", "phone =", "no field is called phone"),
        ('"shipped"', '"gone"', "gone"),
        ('order_id = "Nr",', "", "no column for order_id"),
        ("day_first", "dayfirst", "dayfirst"),
        ("[[layout]]", "[[layout", "line 2"),
    ],
)
def test_a_bad_layout_names_its_fault(desk, tmp_path, right, wrong, cause):
    layout = save(tmp_path / "mine.toml", OWN.replace(right, wrong))
    with pytest.raises(OrderError, match=f"mine.toml cannot be used: .*{cause}"):
        desk.serve(desk.folder, layouts=[layout]).order("1")


PLATFORMS = {
    "Squarespace": "Order ID,Financial Status,Fulfillment Status,Total,Created at,Lineitem name,"
    "Lineitem variant,Billing Name\n7,PAID,pending,25,2026-09-20 10:00:00 -0500,Mug,Blue,Ada",
    "Wix": "Order number,Date created,Total order quantity,Item,Billing name,Payment status,Total,"
    'Fulfillment status\n7,"Sep 20, 2026",1,Mug,Ada,Paid,25,Unfulfilled',
    "BigCommerce": "Order ID,Customer Name,Order Date,Order Status,Order Total (inc tax),"
    'Product Details\n7,Ada,20/09/2026,Awaiting Fulfillment,25,"Product ID: 1, Product Name: Mug"',
    "Magento": "ID,Purchase Date,Bill-to Name,Grand Total (Base),Grand Total (Purchased),Status\n"
    '7,"Sep 20, 2026 9:01:06 AM",Ada,$30.00,€25.00,Processing',
    "PrestaShop": "ID;Reference;New client;Customer;Total;Payment;Status;Date\n"
    "7;XKBKNABJK;1;Ada;25,00 €;Bank wire;Processing in progress;2026-09-20 10:00:00",
    "TikTok Shop": "Order ID,Order Status,Order Substatus,Product Name,Order Amount,Created Time,"
    "Recipient\nPlatform unique order ID.,Current status.,,,,,\n"
    "7\t,To ship,Awaiting collection,Mug,USD 25,09/20/2026 9:01:06 AM\t,Ada",
}


@pytest.mark.parametrize("name", PLATFORMS)
def test_more_platforms(desk, name):
    (order,) = desk.drop(PLATFORMS[name] + "\n").find().orders
    assert (order.order_id, order.status, order.customer) == ("7", "processing", "Ada")
    assert (order.ordered_on, order.total) == ("2026-09-20", "25.00")
    assert order.items == {"Squarespace": "Mug (Blue)", "Magento": None, "PrestaShop": None}.get(
        name, "Mug"
    )
    assert desk.summary().files[0].layout == name


def test_bigcommerce_items_are_all_read_however_long_their_cell(desk):
    item = "Product ID: {0}, Product Qty: 2, Product SKU: M{0}, Product Name: Mug, no. {0}"
    cell = "|".join(item.format(n) for n in range(20))
    desk.drop(
        f'Order ID,Order Status,Order Total (inc tax),Product Details\n1,Shipped,9,"{cell}"\n'
    )
    order = desk.order("1")
    assert items(order) == [(2, f"Mug, no. {n}") for n in range(20)]
    assert desk.found(item="m19") == [order.order_id]


@pytest.mark.parametrize(
    ("header", "day", "word"),
    [
        ("Bestellnummer;Datum;Kunde;Artikel;Status;Betrag", "20. März 2026", "versendet"),
        ("N° de commande;Date;Client;Produit;Statut;Montant", "20 mars 2026", "Expédiée"),
        ("Nº de pedido;Fecha;Cliente;Producto;Estado;Importe", "20 de marzo de 2026", "Enviado"),
        ("Numero ordine;Data;Cliente;Prodotto;Stato;Totale", "20 marzo 2026", "Spedito"),
        ("Pedido;Data;Cliente;Produto;Situação;Valor", "20 de março de 2026", "Em trânsito"),
        ("Bestelnummer;Datum;Klant;Product;Status;Bedrag", "20 maart 2026", "Verzonden"),
        ("注文番号;注文日;顧客名;商品名;ステータス;合計", "2026年3月20日", "発送済み"),
        ("id;created_at;customer;product;status;total", "2026-03-20 23:30:00.123+00", "shipped"),
    ],
)
def test_everyday_names_and_words(desk, header, day, word):
    order = desk.drop(f"{header}\n1;{day};Ada;Mug;{word};25,00\n").order("1")
    assert (order.status, order.ordered_on, order.customer) == ("shipped", "2026-03-20", "Ada")
    assert (items(order), order.total, order.notes) == ([(None, "Mug")], "25.00", None)


def test_a_list_of_products_is_not_read_as_orders(desk):
    with pytest.raises(OrderError, match="unknown layout"):
        desk.drop("id,name,status,created_at,price\n1,Mug,new,2026-09-01,5\n").order("1")


def test_no_everyday_word_has_two_meanings():
    for lists in (everyday().statuses, everyday().columns):
        named = {
            (bare_word(word), key) for key in lists.keys() - {"other_id"} for word in lists[key]
        }
        assert [word for word, n in Counter(word for word, _ in named).items() if n > 1] == []
