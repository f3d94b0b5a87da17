"""One file, read from end to end into its exports."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from quartet_orders.errors import OrderError
from quartet_orders.parsing.grouping import group
from quartet_orders.parsing.layouts import Layout
from quartet_orders.parsing.records import Export, Origin, Problem
from quartet_orders.sources.files.headers import UnknownLayout
from quartet_orders.sources.files.sheets import Sheet, check_size
from quartet_orders.sources.files.tables import FoundTable, tables

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class Contents(NamedTuple):
    exports: list[Export]
    cut: Problem | None = None
    """Set if the file stops in the middle of a row."""
    unread_sheets: Sequence[Problem] = ()
    """Sheets with order numbers that fit no layout. A list of returns could change any answer."""
    ends_cleanly: bool = True
    """False for a text file with no line break at its end."""

    @property
    def rows(self) -> int:
        return sum(export.rows for export in self.exports)

    @property
    def is_whole(self) -> bool:
        return not self.cut and any(export.records for export in self.exports)


def read_file(path: Path, name: str, saved: float, layouts: Sequence[Layout]) -> Contents:
    exports: list[Export] = []
    refusals: dict[str, UnknownLayout] = {}
    for sheet in _sheets(path):
        file = name if sheet.name is None else f"{name} [{sheet.name}]"
        try:
            with closing(sheet.rows):
                found = list(tables(sheet, file, layouts))
        except UnknownLayout as refusal:
            refusals[file] = _closest(refusals.get(file, refusal), refusal)
            continue
        exports += (_export(each, sheet, str(path.parent), saved) for each in found)
        if sheet.name is None:  # this separator was the right one
            return Contents(exports, found[-1].cut, ends_cleanly=sheet.ends_cleanly)
    if not exports:
        raise _closest(*refusals.values()) if refusals else OrderError("it is empty.")
    unread_sheets: list[Problem] = []
    for file, why in refusals.items():
        problems = unread_sheets if why.has_order_numbers else exports[0].problems
        problems.append(Problem(file, str(why), advice=why.advice))
    return Contents(exports, unread_sheets=unread_sheets)


def _closest(*refusals: UnknownLayout) -> UnknownLayout:
    return max(refusals, key=lambda refusal: refusal.closeness)


def _sheets(path: Path) -> Iterator[Sheet]:
    size = path.stat().st_size
    check_size(size)
    if not size:
        raise OrderError("the file is empty.")
    with path.open("rb") as file:
        signature = file.read(4)
    # Shops also save text under the name .xls, so the name decides nothing.
    # Each reader is slow to import, so it waits for a file that needs it.
    if signature not in (_ZIP, _OLD_EXCEL):
        from quartet_orders.sources.files.text import text_sheets

        return text_sheets(path)
    from quartet_orders.sources.files.workbooks import workbook_sheets

    return workbook_sheets(path)


def _export(found: FoundTable, sheet: Sheet, folder: str, saved: float) -> Export:
    table = found.table
    origin = Origin(
        table.file,
        table.match,
        saved,
        folder,
        sheet.hidden,
        sheet.guessed_encoding,
        found.open_line,
    )
    export = group(table, origin)
    if found.cut:  # its order would lack items, and could hide a whole copy in an older export
        export.records.pop(found.cut.key, None)
    return export
