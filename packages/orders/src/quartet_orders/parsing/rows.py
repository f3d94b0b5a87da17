"""A table's columns as rows in our own terms. A bad cell is reported and costs only itself."""

import functools
import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import chain, repeat

from quartet_orders.model.listed import counted
from quartet_orders.parsing.gaps import SETTLE_DATES
from quartet_orders.parsing.items import with_item_rows
from quartet_orders.parsing.records import DATE_FIELDS, Problem, Row
from quartet_orders.parsing.table import Table
from quartet_orders.parsing.values.amounts import (
    CURRENCY_IN_HEADER,
    are_plain,
    currency_code,
    decimal_mark,
    read_amount,
    read_quantity,
)
from quartet_orders.parsing.values.cells import drained, in_pieces
from quartet_orders.parsing.values.dates import (
    AsWritten,
    NotADate,
    evidence_in,
    is_a_date,
    is_iso,
    read_dates,
)
from quartet_orders.parsing.values.order_numbers import order_key
from quartet_orders.parsing.values.spelling import bare_word
from quartet_orders.parsing.values.statuses import fulfilment_from_ticks, meaning, tick

_MONEY = ("total", "refunded", "line_price", "charge", "discount")
_DATES_OR_TICKS = ("shipped_on", "delivered_on", "cancelled_on")
_POUNDS_OR_YEN = re.compile("[£¥￥円]|金額|合計")  # in these, 2,400 is over two thousand
_LONGEST_TICK = len("false")

Columns = dict[str, list[str]]


def rows_of(table: Table) -> Iterator[Row]:
    columns = table.columns
    _read_ticks(columns)
    _read_dates(table)
    _read_numbers(table)
    _join_names(table)
    _read_payment_dates(columns)
    _mark(columns, "voided", "status", "voided")
    _mark(columns, "returned_on", "fulfilment", "returned")
    cells = [
        chain.from_iterable(drained(columns[field])) if field in columns else repeat("")
        for field in Row.__struct_fields__[1:]
    ]
    return with_item_rows(map(Row, table.lines, *cells), table)


def _read_ticks(columns: Columns) -> None:
    """Move Yes and No out of the date columns, into a word for the fulfilment."""
    if not any(_has_ticks(columns.get(field, [])) for field in _DATES_OR_TICKS):
        return
    words = map(fulfilment_from_ticks, *(columns.get(each, repeat("")) for each in _DATES_OR_TICKS))
    given = columns.get("fulfilment", repeat(""))
    columns["fulfilment"] = [
        word if word == "cancelled" else own or word
        for word, own in zip(words, given, strict=False)
    ]
    for field in columns.keys() & _DATES_OR_TICKS:
        columns[field] = [cell if tick(cell) is None else "" for cell in columns[field]]


def _has_ticks(cells: list[str]) -> bool:
    short = {cell for cell in cells if len(cell) <= _LONGEST_TICK}
    return any(tick(cell) is not None for cell in short)


def _distinct(*columns: list[str]) -> set[str]:
    cells: set[str] = set()
    for piece in chain.from_iterable(map(in_pieces, columns)):
        cells.update(piece)
    return cells - {""}


def _report(table: Table, index: int, cause: str) -> None:
    key = order_key(table.columns["order_id"][index])
    table.problems.append(Problem(table.file, cause, table.lines[index], key))


def _read_dates(table: Table) -> None:
    columns = table.columns
    dated = (field for field in DATE_FIELDS if field in columns)
    fields = [field for field in dated if not all(map(is_iso, in_pieces(columns[field])))]
    evidence = {field: evidence_in(columns[field]) for field in fields}
    in_file = {each for found in evidence.values() for each in found}
    day_first = table.match.layout.day_first
    for field in fields:
        columns[field] = read_dates(columns[field], evidence[field], in_file, day_first)
        _report_dates(table, field, NotADate, "is not a full date")
        _report_dates(table, field, AsWritten, "could be day first or month first", SETTLE_DATES)


def _report_dates(table: Table, field: str, kind: type, doubt: str, advice: str = "") -> None:
    kinds = list(map(type, table.columns[field]))
    if count := kinds.count(kind):
        where = f"here and on {counted(count - 1, 'more row')}" if count > 1 else "here"
        cause = f'"{table.name_of(field)}" {doubt} {where}, so it is shown as written.'
        line = table.lines[kinds.index(kind)]
        table.problems.append(Problem(table.file, cause, line, advice=advice))


def _read_numbers(table: Table) -> None:
    columns, money = table.columns, table.fields(*_MONEY)
    amounts = _distinct(*(columns[field] for field in money))
    plain = are_plain(amounts)
    mark = _decimal_mark_of(table, amounts, plain)
    read_money = functools.cache(lambda cell: read_amount(cell, mark))
    priced = "total" if "total" in columns else "line_price"
    totals = columns.get(priced, [])
    if not plain:
        for field in money:
            _convert(table, field, lambda cell: read_money(cell).value)
    for field in table.fields("quantity"):
        _convert(table, field, lambda cell: read_quantity(cell, mark))
    if "currency" in columns:
        _convert(table, "currency", currency_code)
    if totals and not (plain and "currency" in columns):
        pairs = zip(totals, columns[priced], strict=True)
        beside_totals = [read and read_money(cell).currency for cell, read in pairs]
        _settle_currency(table, table.name_of(priced), beside_totals)
    if "line_price" in columns:
        _add_up_lines(table)


def _decimal_mark_of(table: Table, amounts: set[str], plain: bool) -> str | None:
    """What the layout says, else what the amounts show, else what their columns' names show."""
    mark = table.match.layout.decimal_mark or ("." if plain and amounts else decimal_mark(amounts))
    if table.has_number_cells and mark == ",":
        return None
    names = map(table.name_of, table.fields(*_MONEY))
    return mark or ("." if any(map(_POUNDS_OR_YEN.search, names)) else None)


def _settle_currency(table: Table, column_name: str, beside_totals: list[str]) -> None:
    """A total's own code or €, else the currency column, else the header, else a bare $ or kr."""
    in_header = CURRENCY_IN_HEADER.search(column_name)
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
    for field in table.fields("charge", "discount"):
        for index, amount in enumerate(table.columns[field]):
            if amount:  # a discount is written with or without its minus
                totals[index] += Decimal(amount) if "charge" in field else -abs(Decimal(amount))
    doubtful = {problem.line for problem in table.problems if problem.key}
    table.columns["line_total"] = [
        "" if total.is_nan() or line in doubtful else f"{total:f}"
        for total, line in zip(totals, table.lines, strict=True)
    ]


def _join_names(table: Table) -> None:
    columns = table.columns
    has_first_name_alone = "first_name" in columns and "last_name" not in columns
    if has_first_name_alone and "customer" in columns and _is_called_name(table, "customer"):
        columns["last_name"] = columns.pop("customer")  # as in the German "Vorname; Name"
    names = [columns[part] for part in ("first_name", "last_name") if part in columns]
    if names and "customer" not in columns:
        columns["customer"] = [" ".join(parts).strip() for parts in zip(*names, strict=True)]


def _is_called_name(table: Table, field: str) -> bool:
    return bare_word(table.name_of(field)) in ("name", "naam")


def _read_payment_dates(columns: Columns) -> None:
    def payment(cell: str, total: str) -> str:
        if _is_set(cell):
            return "paid"
        if cell:
            return "unpaid" if tick(cell) is False else cell
        # Only the row with the order's total speaks for it; its item rows leave the date blank.
        return "unpaid" if total else ""

    if "paid_on" in columns and "payment" not in columns:
        totals = columns.get("total", columns["order_id"])
        columns["payment"] = list(map(payment, columns["paid_on"], totals))


def _mark(columns: Columns, flags: str, field: str, word: str) -> None:
    """Put `word` in `field` on each row whose `flags` column has a Yes, a date or that word."""
    if flags in columns:
        rows = zip(columns[flags], columns.get(field, repeat("")), strict=False)
        columns[field] = [
            word if _is_set(flag) or meaning(flag) == meaning(word) else own for flag, own in rows
        ]


def _is_set(cell: str) -> bool:
    """Whether a cell holds a Yes or a date."""
    says_yes = tick(cell)
    if says_yes is not None:
        return says_yes
    return any(map(str.isdigit, cell)) and is_a_date(cell)
