"""One file, read from end to end into its exports."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from quartet_orders.grouping import group
from quartet_orders.reading.rows import rows_of
from quartet_orders.reading.sheets import sheets
from quartet_orders.reading.table import Table, UnknownLayout
from quartet_orders.records import Export, Layout, Origin, Problem
from quartet_orders.results import OrderError


class Contents(NamedTuple):
    exports: list[Export]
    ends_cleanly: bool
    cut: Problem | None = None


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Reading makes no cycles, and each search for them would walk every cell while calls wait."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_collector_paused()
def read_file(path: Path, name: str, saved: float, layouts: Sequence[Layout]) -> Contents:
    exports: list[Export] = []
    unknown: list[tuple[str, UnknownLayout]] = []
    for sheet in sheets(path):
        file = name if sheet.name is None else f"{name} [{sheet.name}]"
        try:
            with closing(sheet.rows):
                table = Table(sheet, file, layouts)
        except UnknownLayout as error:
            unknown.append((file, error))
            continue
        origin = Origin(file, str(path.parent), table.layout, saved)
        export = group(rows_of(table), len(table.lines), origin)
        export.problems = sorted(table.problems + export.problems, key=lambda each: each.line or 0)
        if sheet.name is None:
            return _text_contents(export, table, sheet.ends_cleanly)
        exports.append(export)
    if not exports:
        errors = (error for _, error in unknown)
        raise max(errors, key=lambda error: error.closeness, default=OrderError("it is empty."))
    exports[0].problems += [Problem(file, str(error)) for file, error in unknown]
    return Contents(exports, ends_cleanly=True)


def _text_contents(export: Export, table: Table, ends_cleanly: bool) -> Contents:
    if table.cut is None:
        return Contents([export], ends_cleanly)
    # The cut row's order would lack items, and could hide a whole copy in an older export.
    export.records.pop(table.cut.key, None)
    return Contents([export], ends_cleanly, table.cut)
