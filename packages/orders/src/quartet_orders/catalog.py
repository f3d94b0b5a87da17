"""All the exports as one index of orders. A catalog never changes; new files make a new one."""

import functools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from quartet_orders.merging import merge, same_order
from quartet_orders.parcels import parcels_of
from quartet_orders.records import Export, Problem, Record, folded, moment_of, order_key
from quartet_orders.results import Status


def recency(record: Record) -> str:
    """Sorts by the order's time and then its number, with undated orders as the oldest."""
    return moment_of(record.rows[0].ordered_on).ljust(19) + record.key.rjust(30)


class Catalog:
    def __init__(
        self, exports: Sequence[Export], troubles: Sequence[Problem] = (), *, sample: bool = False
    ) -> None:
        self.exports = exports
        self.troubles = troubles
        """Problems with whole files, which put every answer in some doubt."""
        self.sample = sample
        self._orders = _index(exports)
        self._other_keys: dict[str, list[str]] = {}
        self._problems: dict[str, list[Problem]] = {}
        for export in exports:
            for other, key in export.other_keys:
                self._other_keys.setdefault(other, []).append(key)
            for problem in export.problems:
                self._problems.setdefault(problem.key, []).append(problem)
        self._drop_renumbered()
        everything = chain.from_iterable(self._orders.values())
        numbered = (record for record in everything if record.rows[0].order_id)
        self.oldest_first = sorted(numbered, key=recency)
        self.by_status: dict[Status, list[Record]] = defaultdict(list)
        for record in self.oldest_first:
            self.by_status[record.status].append(record)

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
        return [*self.troubles, *chain.from_iterable(export.problems for export in self.exports)]

    @functools.cached_property
    def by_customer(self) -> dict[str, list[Record]]:
        """Orders under their folded " names email ". Built at the first search by customer."""
        people = defaultdict(list)
        for record in self.oldest_first:
            head = record.rows[0]
            people[folded(f" {head.customer} {head.other_name} {head.email} ")].append(record)
        return people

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
        is_shipments = export.origin.layout.kind == "shipments"
        for key in export.records if is_shipments else export.records.keys() & orders.keys():
            if key not in to_merge:
                to_merge[key] = list(orders.get(key, ()))
            to_merge[key] += export.records[key]
        orders.update(export.records)
    orders.update((key, merge(entries)) for key, entries in to_merge.items())
    return orders


def _other_keys_of(record: Record) -> set[str]:
    numbers = [parcel.tracking_number for parcel in parcels_of(record)]
    return {order_key(number) for number in (record.rows[0].other_id, *numbers) if number}
