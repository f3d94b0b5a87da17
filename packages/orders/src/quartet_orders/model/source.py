"""The interface of a place that holds orders: the sample, files, a live shop or a database."""

from abc import ABC, abstractmethod
from datetime import date

import msgspec

from quartet_orders.model.order import Order, Status
from quartet_orders.model.query import Query
from quartet_orders.model.totals import Totals


class Lookup(msgspec.Struct, kw_only=True):
    orders: list[Order]
    """Every order with the number. Order numbers need not be unique."""
    notes: list[str] = []
    """Shown with the answer, whether or not this source has the order."""
    hints: list[str] = []
    """Shown only if no source has the order: why this one may have missed it."""
    searched: int | None = None
    """How many orders the source holds, if that is known at no cost."""


class Matches(msgspec.Struct, kw_only=True):
    orders: list[Order]
    """The part that was asked for, newest first. Orders without a clear date come last."""
    count: int
    """How many match in all, on every page."""
    totals: Totals
    as_of: str
    complete: bool = True
    """False if the source stopped early, so that `count` and `totals` are too low."""
    notes: list[str] = []
    """Must name each filter that was not applied, and the orders that one could not judge."""
    version: str = ""
    """Changes when the data is replaced. A cursor from another version is refused."""


class FileRead(msgspec.Struct, omit_defaults=True):
    file: str
    layout: str
    rows: int
    as_of: str
    unread_columns: list[str] | None = None


class Overview(msgspec.Struct, kw_only=True):
    by_status: dict[Status, int]
    late: int
    waiting_longest: list[Order]
    """The ten oldest orders that have not shipped, oldest first."""
    totals: Totals
    as_of: str
    notes: list[str] = []
    """Must say so if the counts leave orders out."""
    problems: list[str] = []
    files: list[FileRead] = []


class Source(ABC):
    """A source that cannot answer raises `SourceError`. It never returns "nothing" instead."""

    name: str
    """What errors and notes call it."""
    deadline: float | None = 20
    """The seconds after which the service gives up on a question."""

    @abstractmethod
    async def look_up(self, number: str) -> Lookup:
        """The orders with this order number or tracking number, as the user typed it."""

    @abstractmethod
    async def find(self, query: Query, skip: int, limit: int) -> Matches:
        """The orders that match, leaving out the first `skip` and giving `limit` at most."""

    @abstractmethod
    async def summary(self, today: date) -> Overview:
        """The state of the whole shop."""

    async def complete(self, typed: str) -> list[str]:
        """Order numbers that start with this text, if the source can tell at no cost."""
        return []

    async def prepare(self) -> None:  # noqa: B027 (optional, so not abstract)
        """Do slow work, such as reading files, before the first question comes."""

    async def close(self) -> None:  # noqa: B027
        """Release connections when the server stops."""
