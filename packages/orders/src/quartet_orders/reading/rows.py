"""A table's columns as rows in our own terms. A bad cell is reported and costs only itself."""

import functools
import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import chain, repeat

from quartet_orders.reading.amounts import (
    CURRENCY_IN_HEADER,
    are_plain,
    currency_code,
    decimal_mark,
    read_amount,
    read_quantity,
)
from quartet_orders.reading.cells import drained, in_pieces
from quartet_orders.reading.dates import evidence_in, is_iso, read_dates
from quartet_orders.reading.table import Table
from quartet_orders.records import AsWritten, NotADate, Problem, Row, bare_word, counted, order_key

_MONEY = ("total", "refunded", "line_price", "charge", "discount")
_UNSETTLED = "could be day first or month first"
_YES = ("true", "yes", "y", "1", "voided")
_PACKED = re.compile(r"(?:^|\|)(name|quantity):(.*?)(?=\|[^|:]+:|$)")


def rows_of(table: Table) -> Iterator[Row]:
    _unpack_items(table)
    _read_dates(table)
    _read_numbers(table)
    _fold_helper_columns(table.columns)
    columns = [
        chain.from_iterable(drained(table.columns[field])) if field in table.columns else repeat("")
        for field in Row.__struct_fields__[1:]
    ]
    rows = map(Row, table.lines, *columns)
    return _with_numbered_items(rows, table) if "item 1" in table.columns else rows


def _fields(table: Table, *kinds: str) -> list[str]:
    return [field for field in table.columns if field.split()[0] in kinds]


def _distinct(*columns: list[str]) -> set[str]:
    cells: set[str] = set()
    for piece in chain.from_iterable(map(in_pieces, columns)):
        cells.update(piece)
    return cells - {""}


def _report(table: Table, index: int, cause: str) -> None:
    key = order_key(table.columns["order_id"][index])
    table.problems.append(Problem(table.file, cause, table.lines[index], key))


def _read_dates(table: Table) -> None:
    dated = (field for field in table.columns if field.endswith(("_on", "_delivery")))
    fields = [field for field in dated if not all(map(is_iso, in_pieces(table.columns[field])))]
    evidence = {field: evidence_in(table.columns[field]) for field in fields}
    in_file = {each for found in evidence.values() for each in found}
    for field in fields:
        dates = read_dates(table.columns[field], evidence[field], in_file, table.layout.day_first)
        table.columns[field] = dates
        kinds = list(map(type, dates))
        for kind, doubt in ((NotADate, "is not a full date"), (AsWritten, _UNSETTLED)):
            if (count := kinds.count(kind)) and field != "paid_on":
                line = table.lines[kinds.index(kind)]
                where = f"here and on {counted(count - 1, 'more row')}" if count > 1 else "here"
                cause = f'"{table.name_of(field)}" {doubt} {where}, so it is shown as written.'
                table.problems.append(Problem(table.file, cause, line))


def _read_numbers(table: Table) -> None:
    columns, money = table.columns, _fields(table, *_MONEY)
    amounts = _distinct(*(columns[field] for field in money))
    plain = are_plain(amounts)
    mark = table.layout.decimal_mark or ("." if plain and amounts else decimal_mark(amounts))
    if table.is_workbook and mark == ",":  # its number cells have a point, whatever was typed
        mark = None
    read_money = functools.cache(lambda cell: read_amount(cell, mark))
    totals = columns.get("total", [])
    if not plain:
        for field in money:
            _convert(table, field, lambda cell: read_money(cell).value)
    for field in _fields(table, "quantity"):
        _convert(table, field, lambda cell: read_quantity(cell, mark))
    if "currency" in columns:
        _convert(table, "currency", currency_code)
    if totals and not (plain and "currency" in columns):
        pairs = zip(totals, columns["total"], strict=True)
        _settle_currency(table, [read and read_money(cell).currency for cell, read in pairs])
    if "line_price" in columns:
        _add_up_lines(table)


def _settle_currency(table: Table, beside_totals: list[str]) -> None:
    """A total's own code or €, else the currency column, else the header, else a bare $ or kr."""
    in_header = CURRENCY_IN_HEADER.search(table.name_of("total"))
    usual = currency_code(in_header[1]) if in_header else ""
    named = table.columns.get("currency", repeat(""))
    table.columns["currency"] = [
        own if len(own) == 3 and own.isalpha() else column or usual or own
        for own, column in zip(beside_totals, named, strict=False)
    ]


def _convert(table: Table, field: str, read: Callable[[str], str]) -> None:
    cells = table.columns[field]
    values, failures = {"": ""}, {}
    for cell in _distinct(cells):
        try:
            values[cell] = read(cell)
        except ValueError as error:
            values[cell], failures[cell] = "", error
    for index, cell in enumerate(cells if failures else ()):
        if cell in failures:
            _report(table, index, f'"{table.name_of(field)}" {failures[cell]}, so it is left out.')
    table.columns[field] = [values[cell] for cell in cells]


def _add_up_lines(table: Table) -> None:
    totals = [Decimal(price or "NaN") for price in table.columns["line_price"]]
    for field in _fields(table, "charge", "discount"):
        for index, amount in enumerate(table.columns[field]):
            if amount:  # a discount is written with or without its minus
                totals[index] += Decimal(amount) if "charge" in field else -abs(Decimal(amount))
    doubtful = {problem.line for problem in table.problems if problem.key}
    table.columns["line_total"] = [
        "" if total.is_nan() or line in doubtful else f"{total:f}"
        for total, line in zip(totals, table.lines, strict=True)
    ]


def _fold_helper_columns(columns: dict[str, list[str]]) -> None:
    """Turn the columns that have no field of their own into ones that do."""
    names = [columns[part] for part in ("first_name", "last_name") if part in columns]
    if names and "customer" not in columns:
        columns["customer"] = [" ".join(parts).strip() for parts in zip(*names, strict=True)]
    if "paid_on" in columns and "payment" not in columns:
        # Only the row with the order's total speaks for it; its item rows leave the date blank.
        rows = zip(columns["paid_on"], columns.get("total", repeat("any")), strict=False)
        columns["payment"] = ["paid" if day else total and "unpaid" for day, total in rows]
    if "voided" in columns:
        words = zip(columns["voided"], columns.get("status", repeat("")), strict=False)
        columns["status"] = ["voided" if bare_word(flag) in _YES else word for flag, word in words]


def _unpack_items(table: Table) -> None:
    """Split cells such as `name:Mug|sku:M1|quantity:2` into an item and a quantity column."""
    for field in _fields(table, "packed_item"):
        item, quantity = (field.replace("packed_item", part) for part in ("item", "quantity"))
        if item not in table.columns:
            pairs = [dict(_PACKED.findall(cell)) for cell in table.columns[field]]
            table.columns[item] = [each.get("name", "") for each in pairs]
            table.columns[quantity] = [each.get("quantity", "") for each in pairs]
            table.positions[quantity] = table.positions[field]


def _with_numbered_items(rows: Iterator[Row], table: Table) -> Iterator[Row]:
    """Give each item of a one-row order the row that other exports would give it."""
    blank = [""] * len(table.lines)
    pairs = [
        (table.columns[field], table.columns.get(field.replace("item", "quantity"), blank))
        for field in _fields(table, "item")
        if field != "item"
    ]
    for index, row in enumerate(rows):
        yield row
        for items, quantities in pairs:
            if items[index]:
                yield Row(row.line, item=items[index], quantity=quantities[index])
