"""All the exports as one index of orders. A catalog never changes; new files make a new one."""

import zlib
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from quartet_orders.model.order import timestamp
from quartet_orders.parsing.gaps import SETTLE_DATES
from quartet_orders.parsing.merging import merge, same_order
from quartet_orders.parsing.parcels import parcels_of
from quartet_orders.parsing.records import ROW_SKIPPED, Export, Problem, Record
from quartet_orders.parsing.values.dates import moment_of
from quartet_orders.parsing.values.order_numbers import order_key
from quartet_orders.sources.files.search import Search


def _recency(record: Record) -> str:
    """Sorts by the order's time and then its number, with undated orders as the oldest."""
    return moment_of(record.rows[0].ordered_on).ljust(19) + record.key.rjust(30)


class Catalog:
    def __init__(self, exports: Sequence[Export], file_problems: Sequence[Problem] = ()) -> None:
        self.exports = exports
        self.file_problems = file_problems
        """Problems with whole files, which put every answer in some doubt."""
        self.as_of = timestamp(max((export.origin.saved for export in exports), default=0))
        files = [(each.origin.file, each.origin.saved, len(each.records)) for each in exports]
        self.version = f"{zlib.crc32(repr(files).encode()):x}"
        self._orders = _index(exports)
        self._other_keys: dict[str, list[str]] = {}
        self._problems: dict[str, list[Problem]] = {}
        for export in exports:
            for other, key in export.other_keys:
                self._other_keys.setdefault(other, []).append(key)
            for problem in export.problems:
                self._problems.setdefault(problem.key, []).append(problem)
        in_rows = [problem for export in exports for problem in export.problems]
        self.row_problems = len(in_rows)
        self.skipped_rows = sum(problem.cause.startswith(ROW_SKIPPED) for problem in in_rows)
        self.with_unsettled_dates = {each.file for each in in_rows if each.advice == SETTLE_DATES}
        self._drop_renumbered()
        everything = chain.from_iterable(self._orders.values())
        numbered = (record for record in everything if record.rows[0].order_id)
        self.oldest_first = sorted(numbered, key=_recency)
        self.search = Search(self.oldest_first)

    def find(self, typed: str) -> Sequence[Record]:
        """The orders with exactly this number or, failing that, this tracking or second number."""
        key = order_key(typed)
        own, others = self._orders.get(key, ()), self._by_other_key(key.replace(" ", ""))
        if not own:
            return others
        # One order's id can be another's number in the same kind of export. Either may be meant.
        layouts = {record.origin.layout.name for record in own}
        rivals = (
            record
            for record in others
            if record.key != key
            and record.origin.layout.name in layouts
            and order_key(record.rows[0].other_id) == key
        )
        return [*own, *rivals]

    def _by_other_key(self, key: str) -> list[Record]:
        return [
            record
            for owner in dict.fromkeys(self._other_keys.get(key, ()))
            for record in self._orders.get(owner, ())
            if key in _other_keys_of(record)
        ]

    def recent(self) -> Iterator[Record]:
        """The newest orders, for searches that must take no longer as the shop grows."""
        return islice(reversed(self.oldest_first), 10_000)

    def problems_of(self, key: str) -> list[Problem]:
        return self._problems.get(key, []) if key else []

    def problems(self) -> list[Problem]:
        return [
            *self.file_problems,
            *chain.from_iterable(export.problems for export in self.exports),
        ]

    def _drop_renumbered(self) -> None:
        """eBay gives an order its number once paid, which retires its entry as a mere record."""
        for other in self._other_keys.keys() & self._orders.keys():
            keys = self._other_keys[other]
            heirs = [record for key in keys for record in self._orders.get(key, ())]
            self._orders[other] = tuple(
                record
                for record in self._orders[other]
                if record.rows[0].order_id != record.rows[0].other_id
                or not any(same_order(record, heir) for heir in heirs)
            )


def _index(exports: Sequence[Export]) -> dict[str, tuple[Record, ...]]:
    orders: dict[str, tuple[Record, ...]] = {}
    to_merge: dict[str, list[Record]] = {}
    for export in exports:
        keys = export.records.keys()
        for key in keys if export.origin.lists_labels else keys & orders.keys():
            if key not in to_merge:
                to_merge[key] = list(orders.get(key, ()))
            to_merge[key] += export.records[key]
        orders.update(export.records)
    orders.update((key, merge(entries)) for key, entries in to_merge.items())
    return orders


def _other_keys_of(record: Record) -> set[str]:
    numbers = [parcel.tracking_number for parcel in parcels_of(record)]
    return {order_key(number) for number in (record.rows[0].other_id, *numbers) if number}
