"""What a search needs to know of each order, as SQL.

An order's signature is all that decides its status, its currency and whether it is late, joined
into one text. Of a date it keeps only which side of today it is on, so many orders share one.
"""

from collections.abc import Sequence
from datetime import date, timedelta

import sqlalchemy as sa

from quartet_orders.model.order import Order
from quartet_orders.model.query import Query
from quartet_orders.sources.sql import filters
from quartet_orders.sources.sql.table import Select, Sql, Table, bound

_WORDS = ("status", "fulfilment", "payment", "tracking_status", "voided", "currency")
_DAYS = (
    *("paid_on", "ship_by", "shipped_on", "expected_delivery"),
    *("delivered_on", "cancelled_on", "returned_on"),
)
_SEPARATOR = "\x1f"
_LONG_AGO, _FAR_AHEAD = "2000-01-01", "2099-01-01"
_LONGEST_TICK = len("false")  # a date's column may hold Yes or No


def of_each_order(table: Table, query: Query) -> sa.Subquery:
    """One row for each order that no filter rules out."""
    verdicts = filters.verdicts(table, query)
    facts: dict[str, Sql] = {
        "signature": _signature(table, query.today),
        "moment": table.moment("ordered_on"),
        "total": table.amount("total"),
        "refunded": sa.func.abs(table.amount("refunded")),
        "irregular": sa.case((_has_irregular_cell(table), 1), else_=0),
        "numbered": sa.case((table.text("order_id").is_(None), 0), else_=1),
        **{str(fact): verdict for fact, verdict in verdicts.items()},
    }
    rows = sa.select(table.number.label("number"))
    may_match = filters.may_match(table, query)
    if table.has_one_row_per_order:
        labelled = (fact.label(name) for name, fact in facts.items())
        return rows.add_columns(*labelled).where(may_match).subquery()
    if verdicts:  # an order's other rows count too
        numbers = sa.select(table.number).where(may_match).correlate(None)
        rows = rows.where(table.number.in_(numbers))
    return _merged(table, rows, facts, list(verdicts))


def examples(table: Table, signatures: Sequence[str]) -> list[Order]:
    """For each signature, an order that has it."""
    rows = []
    for number, signature in enumerate(signatures, 1):
        cells = dict(zip(_signed_fields(table), signature.split(_SEPARATOR), strict=False))
        rows.append(table.row_with({**cells, "order_id": str(number)}))
    return table.orders_in(rows)


def _merged(table: Table, rows: Select, facts: dict[str, Sql], verdicts: list[str]) -> sa.Subquery:
    """An order's rows as one. If they differ in a fact, the order is irregular."""
    merged: dict[str, Sql] = {name: sa.func.max(fact) for name, fact in facts.items()}

    must_agree = [facts[name] for name in ("signature", "moment", "total", "refunded")]
    must_agree += [table.text(field) for field in ("customer", "email") if field in table.columns]
    rows_differ = sa.or_(*(sa.func.min(fact) != sa.func.max(fact) for fact in must_agree))
    merged["irregular"] = sa.case((rows_differ, 1), else_=merged["irregular"])

    passes = (
        (sa.func.coalesce(merged[fact], 1) == 1) | (merged["irregular"] == 1) for fact in verdicts
    )
    labelled = (fact.label(name) for name, fact in merged.items())
    return rows.add_columns(*labelled).group_by(table.number).having(*passes).subquery()


def _signed_fields(table: Table) -> list[str]:
    return [field for field in (*_WORDS, *_DAYS, "total", "refunded") if field in table.columns]


def _signature(table: Table, today: date) -> Sql:
    signature: Sql = sa.cast("", sa.Text)
    for field in _signed_fields(table):
        if field in _DAYS:
            part = _side_of_today(table, field, today)
        elif field == "total":
            part = sa.case((table.amount(field).is_not(None), "1"))
        elif field == "refunded":
            part = _share_refunded(table)
        else:
            part = table.text(field)
        signature = signature + sa.func.coalesce(part, "") + _SEPARATOR
    return signature


def _side_of_today(table: Table, field: str, today: date) -> Sql:
    """The days around today stay as they are, since time zones make them a matter for the rules."""
    moment = table.moment(field)
    return sa.case(
        (moment < bound(str(today - timedelta(1))), _LONG_AGO),
        (moment >= bound(str(today + timedelta(2))), _FAR_AHEAD),
        (moment.is_not(None), table.day(field)),
        (sa.func.length(table.text(field)) <= _LONGEST_TICK, table.text(field)),
    )


def _share_refunded(table: Table) -> Sql:
    """The refund of an example order, whose total is 1."""
    total, refunded = table.amount("total"), sa.func.abs(table.amount("refunded"))
    return sa.case(((refunded > 0) & (refunded >= total), "1"), (refunded > 0, "0.50"))


def _has_irregular_cell(table: Table) -> Sql:
    """Whether a date or an amount is given in a way that only Python can read."""
    irregular: list[Sql] = []
    for field in table.columns:
        text = table.text(field)
        if field in ("total", "refunded"):
            irregular.append(table.amount(field).is_(None) & text.is_not(None))
        elif field in ("ordered_on", *_DAYS) and not table.is_date_column(field):
            allowed = 0 if field == "ordered_on" else _LONGEST_TICK
            irregular.append(table.moment(field).is_(None) & (sa.func.length(text) > allowed))
        elif field == "line_price":  # Python adds the lines up, with their charges
            irregular.append(table.amount("total").is_(None))
    return sa.or_(sa.false(), *irregular)
