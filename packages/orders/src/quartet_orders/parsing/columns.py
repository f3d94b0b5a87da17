"""Finding the layout that fits a header, and saying why none does."""

import functools
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from quartet_orders.parsing.layouts import Layout, as_list
from quartet_orders.parsing.values.amounts import CURRENCY_IN_HEADER
from quartet_orders.parsing.values.cells import tidied
from quartet_orders.parsing.values.spelling import bare_word

_NUMBERED = ("item", "quantity", "sku", "packed_item")
_MAIN_FIELDS = ("order_id", "status", "ordered_on", "customer", "item", "total")
_LONGEST_NAME = 60


@dataclass(frozen=True)
class Match:
    layout: Layout
    header: Sequence[str]
    positions: dict[str, int]
    """Each field's column. Fields of which there are several are `item 1`, `charge 2` and so on."""
    lacking: list[str]
    """The columns that the layout needs and the header does not have."""

    @functools.cached_property
    def unread(self) -> list[str]:
        read = set(self.positions.values())
        names = (self.name_at(place) for place in range(len(self.header)) if place not in read)
        return list(filter(None, names))

    @property
    def closeness(self) -> int:
        """For choosing the most helpful refusal. A platform without its marker is a poor guess."""
        is_unmarked = any(name in self.lacking for name in self.layout.markers)
        return len(self.positions) - len(self.lacking) - (100 if is_unmarked else 0)

    def name_at(self, position: int) -> str:
        return tidied(self.header[position])[:_LONGEST_NAME]

    def cause(self) -> str:
        return f"no column was recognised as {' or '.join(self.lacking)}."

    def advice(self) -> str:
        """All that an assistant needs to write the user's layout."""
        names = [name for name in map(self.name_at, range(len(self.header))) if name]
        known = {field: at for field, at in self.positions.items() if " " not in field}
        lines = [f"{field} = {_quoted(self.name_at(at))}" for field, at in known.items()]
        lines += [f'# {field} = "?"' for field in _MAIN_FIELDS if field not in known]
        return "\n".join(
            [
                f"Its columns are {listed_names(names, 100)}.",
                "Complete this layout, save it as a TOML file, and give that with --layout:",
                '[[layout]]\nname = "My shop"\n[layout.columns]',
                *lines,
            ]
        )

    def refusal(self) -> str:
        return f"{self.cause()} {self.advice()}"


def listed_names(names: Sequence[str], most: int) -> str:
    shown = ", ".join(map(_quoted, names[:most]))
    return f"{shown} and {len(names) - most} more" if len(names) > most else shown


def _quoted(name: str) -> str:
    return json.dumps(name, ensure_ascii=False)  # a JSON string is a TOML string too


def best_match(header: Sequence[str], layouts: Sequence[Layout]) -> Match:
    """The first layout that fits or, if none does, the one that knows the most columns."""
    columns: dict[str, int] = {}
    for position, name in enumerate(header):
        columns.setdefault(bare_name(name), position)
    columns.pop("", None)
    misses = []
    for layout in layouts:
        positions = dict(_positions(layout, columns))
        match = Match(layout, header, positions, _lacking(layout, positions, columns))
        if not match.lacking:
            return match
        misses.append(match)
    return max(misses, key=lambda miss: miss.closeness)


def _positions(layout: Layout, columns: dict[str, int]) -> Iterator[tuple[str, int]]:
    for field in layout.columns:
        for name in layout.names(field):
            if "{n}" in name and field in _NUMBERED:
                yield from _numbered(field, name, columns)
            elif bare_name(name) in columns:
                yield field, columns[bare_name(name)]
                break
    for field, names in (("charge", layout.charges), ("discount", layout.discounts)):
        present = [columns[name] for name in map(bare_name, names) if name in columns]
        yield from ((f"{field} {n}", position) for n, position in enumerate(present, 1))


def _numbered(field: str, pattern: str, columns: dict[str, int]) -> Iterator[tuple[str, int]]:
    for n in count(1):
        name = bare_name(pattern.replace("{n}", str(n)))
        if name not in columns:
            return
        yield f"{field} {n}", columns[name]


def _lacking(layout: Layout, positions: dict[str, int], columns: dict[str, int]) -> list[str]:
    needs = [as_list(need) for need in ("order_id", *layout.needs) if need]
    lacking = [fields[0] for fields in needs if positions.keys().isdisjoint(fields)]
    if layout.markers and not any(bare_name(name) in columns for name in layout.markers):
        lacking.append(layout.markers[0])
    return lacking


@functools.lru_cache(maxsize=4096)
def bare_name(name: str) -> str:
    """One spelling for `Order #` and `order_number`, and for `Total` and `Total (£)`."""
    without_currency = CURRENCY_IN_HEADER.sub("", name[:100])
    return bare_word(re.sub("[#＃]", "number", without_currency))
