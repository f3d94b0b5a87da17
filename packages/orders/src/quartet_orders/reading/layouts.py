"""Loading layouts, which are data, and finding the one that fits a header."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from quartet_orders.reading.amounts import CURRENCY_IN_HEADER
from quartet_orders.records import Layout, Row, bare_word
from quartet_orders.results import OrderError

BUILT_IN = Path(__file__).with_name("layouts.toml")
# What a layout may name: a row's own fields, and those that `rows` folds into them.
FIELDS = {*Row.__struct_fields__, "first_name", "last_name", "paid_on", "voided", "packed_item"}
FIELDS -= {"line", "line_total"}
_NUMBERED = ("item", "quantity", "packed_item")


class _LayoutFile(msgspec.Struct, forbid_unknown_fields=True):
    layout: list[Layout]


class Match(NamedTuple):
    layout: Layout
    positions: dict[str, int]
    """Each field's column. Fields of which there are several are `item 1`, `charge 2` and so on."""
    lacking: list[str]
    """The columns that the layout needs and the header does not have."""


def load_layouts(path: Path) -> list[Layout]:
    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        return [_checked(layout) for layout in msgspec.convert(document, _LayoutFile).layout]
    except (OSError, ValueError) as error:
        raise OrderError(f"The layout file {path} cannot be used: {error}") from None


def _checked(layout: Layout) -> Layout:
    if unknown := layout.columns.keys() - FIELDS:
        raise ValueError(f"no field is called {min(unknown)}. Use {', '.join(sorted(FIELDS))}.")
    for field in ("order_id", *layout.needs):
        if not layout.columns.get(field):
            raise ValueError(f"layout {layout.name} names no column for {field}.")
    statuses = {bare_word(word): status for word, status in layout.statuses.items()}
    return replace(layout, statuses=statuses)


def best_match(header: Sequence[str], layouts: Sequence[Layout]) -> Match:
    """The first layout that fits or, if none does, the one that knows the most columns."""
    columns: dict[str, int] = {}
    for position, name in enumerate(header):
        columns.setdefault(_bare_name(name), position)
    columns.pop("", None)
    matches = [_match(layout, columns) for layout in layouts]
    fitting = (match for match in matches if not match.lacking)
    return next(fitting, None) or max(matches, key=closeness)


def closeness(match: Match) -> int:
    unmarked = any(name in match.lacking for name in match.layout.markers)
    return len(match.positions) - len(match.lacking) - unmarked


def column_names(layout: Layout, *fields: str) -> set[str]:
    return {_bare_name(name) for field in fields for name in _names(layout, field)}


def _match(layout: Layout, columns: dict[str, int]) -> Match:
    positions = {}
    for field in layout.columns:
        for name in _names(layout, field):
            if "{n}" in name and field in _NUMBERED:
                n = 1
                while (numbered := _bare_name(name.replace("{n}", str(n)))) in columns:
                    positions[f"{field} {n}"] = columns[numbered]
                    n += 1
            elif _bare_name(name) in columns:
                positions[field] = columns[_bare_name(name)]
                break
    for field, names in (("charge", layout.charges), ("discount", layout.discounts)):
        present = [columns[name] for name in map(_bare_name, names) if name in columns]
        positions.update((f"{field} {n}", position) for n, position in enumerate(present, 1))
    needed = ("order_id", *layout.needs)
    lacking = [_names(layout, field)[0] for field in needed if field not in positions]
    if layout.markers and not any(_bare_name(name) in columns for name in layout.markers):
        lacking.append(layout.markers[0])
    return Match(layout, positions, lacking)


def _names(layout: Layout, field: str) -> list[str]:
    names = layout.columns[field]
    return [names] if isinstance(names, str) else names


def _bare_name(name: str) -> str:
    return bare_word(CURRENCY_IN_HEADER.sub("", name[:100]).replace("#", "number"))
