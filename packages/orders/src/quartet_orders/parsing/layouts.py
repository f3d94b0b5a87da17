"""Layouts, which are data: how to recognise one kind of export, and what its columns hold."""

import functools
import tomllib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace

from quartet_orders.errors import OrderError
from quartet_orders.model.order import Status
from quartet_orders.parsing.values.spelling import bare_word

FIELDS = (
    *("order_id", "other_id", "internal_id", "status", "fulfilment", "payment"),
    *("customer", "first_name", "last_name", "other_name", "email"),
    *("ordered_on", "updated_on", "paid_on", "ship_by", "shipped_on", "expected_delivery"),
    *("delivered_on", "cancelled_on", "returned_on", "total", "refunded", "currency"),
    *("item", "sku", "variant", "quantity", "item_status", "line_price", "packed_item"),
    *("carrier", "service", "tracking_number", "tracking_status", "voided"),
)
ADDED_BY_HAND = ("carrier", "tracking_number", "expected_delivery", "sku")
"""Shops add these to a platform's export, so every built-in layout reads their everyday names."""


# A layout is compared by identity, so that it can be the key of a cache.
class Layout(msgspec.Struct, frozen=True, eq=False, forbid_unknown_fields=True):
    """The README explains each key."""

    name: str
    columns: dict[str, str | list[str]] = {}
    kind: Literal["orders", "shipments"] = "orders"
    platform: str = ""
    needs: list[str | list[str]] = []
    markers: list[str] = []
    statuses: dict[str, Status | Literal[""]] = {}
    default_status: Status = "unknown"
    unique_numbers: bool = False
    day_first: bool | None = None
    decimal_mark: Literal[".", ","] | None = None
    charges: list[str] = []
    discounts: list[str] = []

    @property
    def is_plain(self) -> bool:
        """Whether it goes by everyday names, and so knows nothing of what wrote the file."""
        return self.name in ("Plain", "Plain shipments")

    def names(self, field: str) -> list[str]:
        return as_list(self.columns.get(field, []))


class _LayoutFile(msgspec.Struct, forbid_unknown_fields=True):
    layout: list[Layout]


class Everyday(_LayoutFile):
    columns: dict[str, list[str]]
    statuses: dict[str, list[str]]


def as_list(one_or_several: str | list[str]) -> list[str]:
    return [one_or_several] if isinstance(one_or_several, str) else one_or_several


def load_layouts(layout_files: Sequence[Path] = (), date_order: str | None = None) -> list[Layout]:
    """The user's layouts and then the built-in ones, in the order in which they are tried."""
    layouts = [*(layout for path in layout_files for layout in _own(path)), *_built_in()]
    if date_order is None:
        return layouts
    day_first = date_order == "day-first"
    return [
        replace(layout, day_first=day_first) if layout.day_first is None else layout
        for layout in layouts
    ]


@functools.cache
def everyday() -> Everyday:
    return msgspec.convert(_read(Path(__file__).with_name("everyday.toml")), Everyday)


@functools.cache
def _built_in() -> list[Layout]:
    platforms = _layouts_in(Path(__file__).with_name("layouts.toml"))
    return [
        *(_with_everyday_names(layout, ADDED_BY_HAND) for layout in platforms),
        *(_with_everyday_names(layout, everyday().columns) for layout in everyday().layout),
    ]


def _with_everyday_names(layout: Layout, fields: Iterable[str]) -> Layout:
    more = {field: [*layout.names(field), *everyday().columns[field]] for field in fields}
    return replace(layout, columns={**layout.columns, **more})


def _own(path: Path) -> list[Layout]:
    try:
        return _layouts_in(path)
    except (OSError, ValueError) as error:
        raise OrderError(f"The layout file {path} cannot be used: {error}") from None


def _layouts_in(path: Path) -> list[Layout]:
    return [_checked(layout) for layout in msgspec.convert(_read(path), _LayoutFile).layout]


def _read(path: Path) -> dict[str, object]:
    return tomllib.loads(path.read_text(encoding="utf-8-sig"))


def _checked(layout: Layout) -> Layout:
    if unknown := layout.columns.keys() - FIELDS:
        raise ValueError(f"no field is called {min(unknown)}. Use {', '.join(FIELDS)}.")
    for need in ("order_id", *layout.needs):
        for field in as_list(need):
            if not layout.columns.get(field):
                raise ValueError(f"layout {layout.name} names no column for {field}.")
    statuses = {bare_word(word): status for word, status in layout.statuses.items()}
    return replace(layout, statuses=statuses)
