"""Some desks add a row, with the time, whenever an order moves on. The latest word counts."""

from collections import defaultdict
from collections.abc import Sequence
from operator import attrgetter

from msgspec.structs import asdict, replace

from quartet_orders.parsing.records import Row
from quartet_orders.parsing.values.dates import moment_of

_goods = attrgetter("item", "sku", "variant", "tracking_number")


def same_goods(a: Row, b: Row) -> bool:
    """Whether two rows of an order name neither different items nor different parcels."""
    pairs = zip(_goods(a), _goods(b), strict=True)
    return not any(ours and theirs and ours != theirs for ours, theirs in pairs)


def can_be_ordered(rows: Sequence[Row]) -> bool:
    """A status with no clear time could belong anywhere in the history."""
    return all(moment_of(row.updated_on) for row in rows if row.status_word or row.updated_on)


def latest_rows(rows: Sequence[Row]) -> list[Row]:
    """An order's rows with every update applied, the most recently changed first."""
    updates: dict[str, list[Row]] = defaultdict(list)
    moment, above = "", rows[0]
    for row in rows:
        if updated := moment_of(row.updated_on):
            moment, above = updated, row
            updates[moment].append(row)
        else:  # a further item of the row above
            updates[moment].append(replace(row, status=above.status, fulfilment=above.fulfilment))
    current: list[Row] = []
    for moment in sorted(updates):
        current = _updated(current, updates[moment])
    return current


def _updated(current: list[Row], update: list[Row]) -> list[Row]:
    unused, changed, unchanged = update.copy(), [], []
    for old in current:
        if new := next((row for row in unused if same_goods(old, row)), None):
            unused.remove(new)
            changed.append(_overlaid(old, new))
        elif new := next((row for row in update if same_goods(old, row)), None):
            # One row can speak for several, but the item that it names is counted once.
            both = _overlaid(old, new)
            changed.append(replace(both, item="", sku="", quantity="") if new.item else both)
        else:
            unchanged.append(old)
    return [*changed, *unused, *unchanged]


def _overlaid(old: Row, new: Row) -> Row:
    return replace(old, **{field: value for field, value in asdict(new).items() if value})
