"""One file, read from end to end into its exports."""

import gc
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from quartet_orders.grouping import group
from quartet_orders.reading.headers import UnknownLayout
from quartet_orders.reading.label_lists import as_labels, could_list_labels
from quartet_orders.reading.rows import rows_of
from quartet_orders.reading.sheets import sheets
from quartet_orders.reading.table import Table, tables
from quartet_orders.records import Export, Layout, Origin, Problem, Row
from quartet_orders.results import OrderError

_OF_ORDER = re.compile("order|grand", re.I)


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
                found = list(tables(sheet, file, layouts))
        except UnknownLayout as error:
            unknown.append((file, error))
            continue
        exports += (_export(table, str(path.parent), saved, sheet.hidden) for table in found)
        if sheet.name is None:
            return Contents(exports, sheet.ends_cleanly, found[-1].cut)
    if not exports:
        errors = (error for _, error in unknown)
        raise max(errors, key=lambda error: error.closeness, default=OrderError("it is empty."))
    exports[0].problems += [Problem(file, str(error)) for file, error in unknown]
    return Contents(exports, ends_cleanly=True)


def _export(table: Table, folder: str, saved: float, hidden: bool) -> Export:
    total = table.name_of("total") if "total" in table.positions else ""
    vague_total = total if table.layout.name == "Plain" and not _OF_ORDER.search(total) else ""
    origin = Origin(table.file, folder, table.layout, saved, hidden, table.open_end, vague_total)
    rows: Iterable[Row] = rows_of(table)
    labels = None
    if could_list_labels(table):
        rows = list(rows)
        labels = as_labels(rows, origin)
    export = group(rows, len(table.lines), origin, table.seams)
    export.as_labels = labels
    for each in filter(None, (export, labels)):
        each.problems = sorted(table.problems + each.problems, key=lambda found: found.line or 0)
        if table.cut:  # its order would lack items, and could hide a whole copy in an older export
            each.records.pop(table.cut.key, None)
    return export
