"""Invented exports for the tests and the benchmark: text, workbooks and large Shopify files."""

import csv
import os
import random
import time
import zipfile
from datetime import datetime, timedelta
from xml.sax.saxutils import escape

import xlwt

FIRST_ORDER = 1001
_ADDRESS = "Name,Street,Address1,Address2,Company,City,Zip,Province,Country,Phone"
SHOPIFY_HEADER = (
    "Name,Email,Financial Status,Paid at,Fulfillment Status,Fulfilled at,Accepts Marketing,"
    "Currency,Subtotal,Shipping,Taxes,Total,Discount Code,Discount Amount,Shipping Method,"
    "Created at,Lineitem quantity,Lineitem name,Lineitem price,Lineitem compare at price,"
    "Lineitem sku,Lineitem requires shipping,Lineitem taxable,Lineitem fulfillment status,"
    + "".join(f"{to} {part}," for to in ("Billing", "Shipping") for part in _ADDRESS.split(","))
    + "Notes,Note Attributes,Cancelled at,Payment Method,Payment Reference,Refunded Amount,Vendor,"
    "Outstanding Balance,Employee,Location,Device ID,Id,Tags,Risk Level,Source,Lineitem discount,"
    + "".join(f"Tax {n} Name,Tax {n} Value," for n in range(1, 6))
    + "Phone,Receipt Number,Duties,Billing Province Name,Shipping Province Name,Payment ID,"
    "Payment Terms Name,Next Payment Due At,Payment References"
).split(",")


def save(path, content, *, age=60, encoding="utf-8"):
    """Write a file that was saved `age` seconds ago."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return backdated(path, age)


def backdated(path, age=60):
    os.utime(path, (time.time() - age,) * 2)
    return path


def save_workbook(path, hidden=(), **sheets):
    """Write an XLSX. A sheet is a list of rows, or a dict of cells such as {"B7": 3}."""
    office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    names = links = ""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        for n, (name, cells) in enumerate(sheets.items(), 1):
            state = "hidden" if name in hidden else "visible"
            names += f'<sheet name="{name}" state="{state}" sheetId="{n}" r:id="r{n}"/>'
            links += (
                f'<Relationship Id="r{n}" Type="{office}/worksheet" Target="worksheets/{n}.xml"/>'
            )
            rows = (
                [[_cell(v, ref) for ref, v in cells.items()]]
                if isinstance(cells, dict)
                else (map(_cell, row) for row in cells)
            )
            data = "".join(f"<row>{''.join(row)}</row>" for row in rows)
            book.writestr(
                f"xl/worksheets/{n}.xml", f"<worksheet><sheetData>{data}</sheetData></worksheet>"
            )
        main = f'<Relationship Id="r" Type="{office}/officeDocument" Target="xl/workbook.xml"/>'
        book.writestr("_rels/.rels", f"<Relationships>{main}</Relationships>")
        book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        book.writestr(
            "xl/workbook.xml", f'<workbook xmlns:r="{office}"><sheets>{names}</sheets></workbook>'
        )
        styles = '<cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs>'
        book.writestr("xl/styles.xml", f"<styleSheet>{styles}</styleSheet>")
    return backdated(path)


def save_old_workbook(path, hidden=(), **sheets):
    """Write an XLS. A sheet is a list of rows."""
    book, plain, dated = xlwt.Workbook(), xlwt.easyxf(), xlwt.easyxf(num_format_str="D/M/YY")
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        sheet.visibility = int(name in hidden)
        for y, row in enumerate(rows):
            for x, value in enumerate(row):
                sheet.write(y, x, value, dated if isinstance(value, datetime) else plain)
    book.save(path)
    return backdated(path)


def _cell(value, ref=None):
    place = f' r="{ref}"' if ref else ""
    if value is None:
        return f'<c{place} s="1"/>'
    if isinstance(value, datetime):
        return f'<c{place} s="1"><v>{(value - datetime(1899, 12, 30)) / timedelta(1)}</v></c>'
    if isinstance(value, str):
        return f'<c{place} t="inlineStr"><is><t>{escape(value)}</t></is></c>'
    return f"<c{place}><v>{value}</v></c>"


def save_shopify(path, rows):
    """Write a 79-column Shopify export of at least `rows` rows; returns its number of orders."""
    chance = random.Random(1)
    orders = written = 0
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, SHOPIFY_HEADER)
        writer.writeheader()
        while written < rows:
            lines = _shopify_order(FIRST_ORDER + orders, chance.randrange(rows // 2 + 1), chance)
            writer.writerows(lines)
            orders, written = orders + 1, written + len(lines)
    backdated(path)
    return orders


def _shopify_order(number, customer, chance):
    placed = datetime(2020, 1, 1) + timedelta(seconds=number * 300 + chance.randrange(300))
    sent = chance.random() < 0.9
    lines = [
        {
            "Name": f"#{number}",
            "Email": f"customer{customer}@example.com",
            "Created at": f"{placed} -0400",
            "Lineitem quantity": chance.randint(1, 3),
            "Lineitem name": f"Sample product {chance.randrange(400)}, blue",
            "Lineitem price": "12.00",
            "Lineitem requires shipping": "true",
            "Lineitem taxable": "true",
            "Lineitem fulfillment status": "fulfilled" if sent else "pending",
            "Vendor": "Example Shop",
            "Lineitem discount": "0.00",
        }
        for _ in range(chance.choice((1, 1, 1, 2, 2, 3)))
    ]
    total = f"{chance.randrange(500, 30_000) / 100:.2f}"
    lines[0] |= {
        "Financial Status": "paid",
        "Paid at": f"{placed} -0400",
        "Fulfillment Status": "fulfilled" if sent else "unfulfilled",
        "Fulfilled at": f"{placed + timedelta(hours=30)} -0400" if sent else "",
        "Currency": "USD",
        "Subtotal": total,
        "Total": total,
        "Shipping Method": "Standard",
        "Payment Method": "Shopify Payments",
        "Refunded Amount": "0.00",
        "Id": 5_000_000_000_000 + number,
    }
    name = f"{'Sämple' if customer % 20 == 0 else 'Sample'} Customer{customer}"
    address = (name, "1 Example St", "1 Example St", "", "", "Testville", "'02134", "MA", "US")
    for kind in ("Billing", "Shipping"):
        fields = (f"{kind} {part}" for part in _ADDRESS.split(","))
        lines[0] |= zip(fields, (*address, "555-0100"), strict=True)
    return lines
