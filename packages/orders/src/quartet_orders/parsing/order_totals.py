"""An order's total, where several of its rows give an amount.

In a sheet typed by hand, a plain "Amount" may be the order's or each line's. Amounts that differ
from item to item can only be the lines'. One amount on every row could be either.
"""

import re
from decimal import Decimal

from quartet_orders.parsing.records import Origin, Record

_OF_THE_ORDER = re.compile("order|grand", re.I)
_ADDED_UP = "Each item has an amount of its own, so the total is their sum."
_FROM_A_LATER_ROW = (
    "The first item has no amount, so the total is a later row's. If that is the amount of one "
    "line, the total is higher."
)
_SEVERAL_TOTALS = (
    "The rows of this order give different totals, so none is shown. If each is the amount of "
    "one line, name that column line_price with --layout."
)


def order_total(record: Record) -> tuple[str, str]:
    """The total or "", and a note on how it was found, if that is in any doubt."""
    head, may_be_lines = record.rows[0], _may_hold_line_amounts(record.origin)
    amounts = [row.total for row in record.rows if row.total]
    if not amounts:
        return "", ""
    if len(set(amounts)) == 1:
        first_item_lacks_one = may_be_lines and head.item_name and not head.total
        return amounts[0], _FROM_A_LATER_ROW if first_item_lacks_one else ""
    if may_be_lines and _is_one_row_for_each_item(record):
        return f"{sum(map(Decimal, amounts)):f}", _ADDED_UP
    return "", _SEVERAL_TOTALS


def has_doubtful_total(record: Record) -> bool:
    """Whether one amount is on several rows, and could be the amount of each."""
    if len(record.rows) == 1 or not _may_hold_line_amounts(record.origin):
        return False
    return sum(bool(row.total) for row in record.rows) > 1


def total_column(origin: Origin) -> str:
    match = origin.match
    return match.name_at(match.positions["total"]) if "total" in match.positions else ""


def _may_hold_line_amounts(origin: Origin) -> bool:
    return origin.layout.is_plain and not _OF_THE_ORDER.search(total_column(origin))


def _is_one_row_for_each_item(record: Record) -> bool:
    rows = record.rows
    items = {(row.item, row.sku, row.variant) for row in rows if row.item_name and row.total}
    currencies = {row.currency for row in rows if row.currency}
    return len(items) == len(rows) and len(currencies) <= 1
