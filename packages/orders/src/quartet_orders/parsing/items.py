"""Exports that put all of an order's items on one row. Each item gets a row of its own here."""

import re
from collections.abc import Iterator

from quartet_orders.parsing.records import Row
from quartet_orders.parsing.table import Table
from quartet_orders.parsing.values.cells import tidied

# WebToffee: name:Mug|sku:M1|quantity:2
_WEBTOFFEE_KEY = re.compile(r"(?:^|\|)([^|:]+):")
# BigCommerce: Product ID: 7, Product Qty: 2, Product Name: Mug|Product ID: 8, ...
_BIGCOMMERCE_ITEM = "Product ID:"
_BIGCOMMERCE_KEY = re.compile(r", Product ([A-Z][A-Za-z ]{1,20}): ?")
_COUNT = re.compile(r"[0-9]{1,9}(?:\.[0-9]{1,6})?")


def with_item_rows(rows: Iterator[Row], table: Table) -> Iterator[Row]:
    numbered = [field for field in table.fields("item") if field != "item"]
    packed = [] if table.fields("item") else table.fields("packed_item")
    return _with_items(rows, table, numbered, packed) if numbered or packed else rows


def _with_items(
    rows: Iterator[Row], table: Table, numbered: list[str], packed: list[str]
) -> Iterator[Row]:
    def cell(field: str, index: int) -> str:
        return table.columns[field][index] if field in table.columns else ""

    for index, row in enumerate(rows):
        yield row
        for field in numbered:
            if name := cell(field, index):
                quantity, sku = (cell(field.replace("item", x), index) for x in ("quantity", "sku"))
                yield Row(row.line, item=name, quantity=quantity, sku=sku)
        for field in packed:
            yield from _unpacked(cell(field, index), row.line)


def _unpacked(cell: str, line: int) -> Iterator[Row]:
    if _BIGCOMMERCE_ITEM in cell:
        items = [_pairs(_BIGCOMMERCE_KEY, part) for part in cell.split(_BIGCOMMERCE_ITEM)]
    else:
        items = [_pairs(_WEBTOFFEE_KEY, cell)]
    for item in items:
        if name := item.get("name"):
            count = item.get("quantity") or item.get("qty", "")
            quantity = count if _COUNT.fullmatch(count) else ""
            variant = item.get("variation details", "")
            yield Row(line, item=name, quantity=quantity, sku=item.get("sku", ""), variant=variant)


def _pairs(key: re.Pattern[str], text: str) -> dict[str, str]:
    _, *parts = key.split(text.rstrip("| "))
    pairs = zip(parts[::2], parts[1::2], strict=True)
    return {name.lower(): tidied(value) for name, value in pairs}
