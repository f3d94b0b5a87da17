"""A table's columns as the fields of an order, and its rows as orders.

Columns are matched as a file's header is, and rows are read by the same code as a file's rows.
Only the matched columns ever appear in a statement.
"""

import time
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import sqlalchemy as sa
from msgspec.structs import replace
from sqlalchemy.dialects.postgresql import MONEY
from sqlalchemy.types import NullType

from quartet_orders.errors import SourceError
from quartet_orders.model.order import Order
from quartet_orders.model.privacy import without_contact_details
from quartet_orders.model.query import Fact
from quartet_orders.parsing import gaps
from quartet_orders.parsing.columns import Match, best_match, listed_names
from quartet_orders.parsing.layouts import Layout
from quartet_orders.parsing.orders import orders_from
from quartet_orders.parsing.records import Origin
from quartet_orders.sources.sql.database import Database, Description

Sql = sa.ColumnElement[Any]
Select = sa.Select[*tuple[Any, ...]]
Cells = Sequence[str | None]

SOURCE_NAME = "the database"
_AMOUNTS = ("total", "refunded", "line_price")
_WORDS_SHOWN = 15


def bound(value: object) -> Sql:
    """A value that is sent apart from the statement. The database works out its type."""
    return sa.bindparam(None, value, type_=NullType())


def _match_of_orders(table: str, header: list[str], layouts: Sequence[Layout]) -> Match:
    match = best_match(header, layouts)
    if match.lacking:
        raise SourceError(f'In the table "{table}", {match.refusal()}')
    if match.layout.kind == "shipments":  # a label's status is not its order's
        raise SourceError(
            f'The table "{table}" seems to list shipping labels. Give --table a table or view '
            "with each order's number and status."
        )
    return match


class Table:
    def __init__(
        self, database: Database, description: Description, layouts: Sequence[Layout]
    ) -> None:
        header = list(description.types)
        match = _match_of_orders(description.name, header, layouts)
        self.rows = database.rows
        self.is_sqlite = description.is_sqlite
        names = {field: header[position] for field, position in match.positions.items()}
        self._from = sa.table(description.name, *map(sa.column, header), schema=description.schema)
        self.columns: dict[str, Sql] = {field: self._from.c[name] for field, name in names.items()}
        self.types = {field: description.types[name] for field, name in names.items()}
        self.number = self.columns["order_id"]
        self.has_one_row_per_order = names["order_id"] in description.unique

        # Our rows have one cell for each field. The other names follow, for notes to list them.
        positions = {field: position for position, field in enumerate(names)}
        layout = match.layout
        if any(map(self._is_number_column, _AMOUNTS)):  # so 1.250 is not a thousand
            layout = replace(layout, decimal_mark=".")
        self._match = Match(layout, [*names.values(), *match.unread], positions, [])

    def select_rows(self) -> Select:
        cells = (
            self.amount(field) if self._needs_rounding(field) else column
            for field, column in self.columns.items()
        )
        return sa.select(*(sa.cast(cell, sa.Text).label(None) for cell in cells))

    def cell(self, row: Cells, field: str) -> str:
        position = self._match.positions.get(field)
        return "" if position is None else row[position] or ""

    def orders_in(self, rows: Iterable[Cells]) -> list[Order]:
        cells = ([cell or "" for cell in row] for row in rows)
        return orders_from(self._match, cells, SOURCE_NAME)

    def row_with(self, cells: Mapping[str, str]) -> Cells:
        return [cells.get(field) for field in self.columns]

    def why_missing(self, facts: Sequence[Fact], orders: Iterable[Order]) -> list[str]:
        """Notes that name the unread columns and unknown words which kept a filter from judging."""
        origin, notes = Origin(SOURCE_NAME, self._match, time.time()), []
        if unread := [fact for fact in facts if not origin.reads(*gaps.FIELDS_FOR[fact])]:
            notes.append(gaps.no_column_for(origin, *unread))
        unknown = {order.shop_status for order in orders if order.status == "unknown"}
        if "status" in facts and (words := sorted(filter(None, unknown))):
            listed = listed_names(list(map(without_contact_details, words)), _WORDS_SHOWN)
            notes.append(f"Status words not understood (--layout can define them): {listed}.")
        return notes

    def _needs_rounding(self, field: str) -> bool:
        """PostgreSQL writes a float as 0.30000000000000004, and money with a sign of its own."""
        return field in _AMOUNTS and self._is_number_column(field) and not self.is_sqlite

    def _is_number_column(self, field: str) -> bool:
        return isinstance(self.types.get(field), sa.Integer | sa.Numeric | sa.Float | MONEY)

    # Each of these is NULL for an empty cell, and for a field that has no column.

    def text(self, field: str) -> Sql:
        column = self.columns.get(field, sa.null())
        return sa.func.nullif(sa.func.trim(sa.cast(column, sa.Text)), "", type_=sa.Text)

    def joined(self, *fields: str) -> Sql:
        """The fields' texts with a space between them."""
        whole: Sql = sa.cast("", sa.Text)
        for field in filter(self.columns.__contains__, fields):
            whole = whole + " " + sa.func.coalesce(self.text(field), "")
        return sa.func.nullif(sa.func.trim(whole), "", type_=sa.Text)

    def is_date_column(self, field: str) -> bool:
        """SQLite has no dates, only text in columns that may be declared so."""
        return not self.is_sqlite and isinstance(self.types.get(field), sa.Date | sa.DateTime)

    def moment(self, field: str) -> Sql:
        """A date in a form that sorts. NULL also for text that does not start with an ISO day."""
        if self.is_date_column(field):
            return self.columns[field]
        text = self.text(field)
        return sa.case((text.like("19__-__-__%") | text.like("20__-__-__%"), text))

    def day(self, field: str) -> Sql:
        """The ISO day of `moment`."""
        return sa.func.substr(sa.cast(self.moment(field), sa.Text), 1, 10, type_=sa.Text)

    def amount(self, field: str) -> Sql:
        """NULL also for text that is more than a plain number, such as `1.234,50 €`."""
        column = self.columns.get(field, sa.null())
        number = sa.type_coerce(sa.cast(column, sa.Numeric), NullType())
        is_plain_text = self.text(field).regexp_match(r"^[0-9]{1,15}(\.[0-9][0-9]?)?$")
        if self.is_sqlite:
            is_number = sa.func.typeof(column).in_(["integer", "real"])
            return sa.case((is_number, number), (column.is_(None), None), (is_plain_text, number))
        return number if self._is_number_column(field) else sa.case((is_plain_text, number))
