"""Finding the rows of one order.

An index finds a value only as it is stored. So the usual spellings of the number are tried first,
in the column of order numbers and then in those of other numbers. Only if that fails is the whole
table read for a loose match. Whatever comes back is checked here.
"""

import contextlib
from collections.abc import Sequence
from uuid import UUID

import sqlalchemy as sa
from sqlalchemy.types import NullType

from quartet_orders.errors import SourceError
from quartet_orders.model.order import Order
from quartet_orders.parsing.values.order_numbers import order_key
from quartet_orders.parsing.values.tracking_numbers import tracking_numbers
from quartet_orders.sources.sql.table import Cells, Sql, Table, bound

MAX_ROWS = 5000
SHORTEST_PART = 8
"""A number this long is also looked for inside a cell, which may hold a link or two numbers."""
_LONGEST_INTEGER = 18


class Finder:
    def __init__(self, table: Table) -> None:
        self.table = table
        self._other_fields = [f for f in ("other_id", "tracking_number") if f in table.columns]
        self._rows = table.select_rows().limit(MAX_ROWS + 1)
        spellings = sa.bindparam("spellings", expanding=True, type_=NullType())
        self._by_number = self._rows.where(table.number.in_(spellings))

    async def find(self, typed: str) -> list[Order]:
        key = order_key(typed)
        if not key or not key.isprintable():
            return []
        if spellings := self._spellings("order_id", typed):
            rows = await self.table.rows(self._by_number, {"spellings": spellings})
            if found := self._checked(rows, key):
                return found
        for condition in (self._exact(typed), self._loose(key)):
            numbers = sa.select(self.table.number).where(condition).correlate(None)
            rows = await self.table.rows(self._rows.where(self.table.number.in_(numbers)))
            if found := self._checked(rows, key):
                return found
        return []

    def _spellings(self, field: str, typed: str) -> list[object]:
        """PostgreSQL refuses to compare a column with a value of another type."""
        key, kind = order_key(typed), self.table.types[field]
        is_integer = key.isascii() and key.isdigit() and len(key) <= _LONGEST_INTEGER
        integers: list[object] = [int(key)] if is_integer else []
        as_typed = [typed.strip()] if typed.isprintable() else []
        texts = list(dict.fromkeys([key, key.upper(), f"#{key.upper()}", *as_typed]))
        if self.table.is_sqlite:
            return [*integers, *texts]
        if isinstance(kind, sa.Integer | sa.Numeric | sa.Float):
            return integers
        if isinstance(kind, sa.Uuid):
            with contextlib.suppress(ValueError):
                return [UUID(key)]
            return []
        return [*texts]

    def _exact(self, typed: str) -> Sql:
        conditions = (
            self.table.columns[field] == bound(spelling)
            for field in self._other_fields
            for spelling in self._spellings(field, typed)
        )
        return sa.or_(sa.false(), *conditions)

    def _loose(self, key: str) -> Sql:
        wanted = key.replace(" ", "")
        conditions = []
        for field in ("order_id", *self._other_fields):
            stored = sa.func.lower(sa.func.replace(self.table.text(field), " ", ""), type_=sa.Text)
            if len(wanted) >= SHORTEST_PART:
                conditions.append(stored.contains(wanted, autoescape=True))
            else:
                conditions.append(stored.in_([wanted, f"#{wanted}"]))
        return sa.or_(*conditions)

    def _checked(self, rows: Sequence[Cells], key: str) -> list[Order]:
        if len(rows) > MAX_ROWS:
            raise SourceError(f"More than {MAX_ROWS:,} rows of the database have this number.")
        cell = self.table.cell
        numbers = {cell(row, "order_id") for row in rows if self._has_number(row, key)}
        wanted = [row for row in rows if cell(row, "order_id") in numbers]
        return self.table.orders_in(wanted) if wanted else []

    def _has_number(self, row: Cells, key: str) -> bool:
        cell = self.table.cell
        if key in (order_key(cell(row, "order_id")), order_key(cell(row, "other_id"))):
            return True
        parcels = tracking_numbers(cell(row, "tracking_number"))
        return key.replace(" ", "") in map(order_key, parcels)
