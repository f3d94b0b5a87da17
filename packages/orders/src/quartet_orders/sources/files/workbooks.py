"""An XLSX, XLS or ODS workbook as sheets of rows.

The reader holds a sheet as a full rectangle, at 32 bytes a cell. One stray cell at Z1048576 would
cost 900 MB. So the rectangle is measured first, and a nearly empty one is refused.
"""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from quartet_orders.errors import OrderError
from quartet_orders.sources.files.sheets import Rows, Sheet, check_size

MAX_SPARSE_CELLS = 3_000_000  # a larger sheet needs a byte in the file for each cell
# A cell that is only formatted closes itself, as in <c r="Z9" s="1"/>. It takes no memory.
_XLSX_CELL = re.compile(rb""" r=["']([A-Za-z]{1,3})(\d{1,9})["'][^<>/]*>""")
# The DIMENSIONS record of an XLS sheet: its first row, last row, first column and last column.
_XLS_EXTENT = re.compile(rb"\x00\x02\x0e\x00..\0\0(..[\0\1]\0).\0(.[\0\1])\0\0", re.S)
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)([ />][^<>]*)")
_ODS_REPEAT = re.compile(rb"""-repeated=["'](\d{1,9})""")


def workbook_sheets(path: Path) -> Iterator[Sheet]:
    try:
        with path.open("rb") as file:
            if zipfile.is_zipfile(file):
                _check_archive(zipfile.ZipFile(file))
            else:
                file.seek(0)
                _check_xls(file.read())
            file.seek(0)
            book = CalamineWorkbook.from_filelike(file)
        for about in book.sheets_metadata:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            if sheet.height:
                hidden = about.visible != SheetVisibleEnum.Visible
                yield Sheet(about.name, _rows(sheet), hidden=hidden)
    except (CalamineError, zipfile.BadZipFile) as error:
        advice = "unzip it if it is an archive, or else save it as CSV or XLSX"
        raise OrderError(f"it cannot be opened as a workbook ({error}); {advice}.") from None


def _rows(sheet: CalamineSheet) -> Rows:
    # A spreadsheet holds 15 digits. A longer number comes out as an exponent: visibly damaged.
    for line, cells in enumerate(sheet.iter_rows(), 1):
        if cells.count("") < len(cells):
            yield line, [f"{cell:.15G}" if type(cell) is float else str(cell) for cell in cells]
        else:
            yield line, []


def _check_archive(archive: zipfile.ZipFile) -> None:
    check_size(sum(entry.file_size for entry in archive.infolist()))
    for entry in archive.infolist():
        is_ods = entry.filename == "content.xml"
        if not is_ods and "worksheets/" not in entry.filename:
            continue
        with archive.open(entry) as xml:
            rows, columns = _ods_extent(xml) if is_ods else _xlsx_extent(xml)
        _check_extent(rows, columns, entry.file_size)


def _check_xls(content: bytes) -> None:
    for rows, columns in _XLS_EXTENT.findall(content):
        _check_extent(
            int.from_bytes(rows, "little"), int.from_bytes(columns, "little"), len(content)
        )


def _check_extent(rows: int, columns: int, size: int) -> None:
    if rows * columns > max(MAX_SPARSE_CELLS, size):
        raise OrderError(
            f"a sheet reaches row {rows:,} and column {columns:,}, but is nearly empty. "
            "Delete the stray cell far from the table, or save the sheet as CSV."
        )


def _xlsx_extent(xml: IO[bytes]) -> tuple[int, int]:
    rows, letters = 0, {b""}
    for chunk in _whole_tags(xml):
        if cells := _XLSX_CELL.findall(chunk):
            columns, numbers = zip(*cells, strict=True)
            rows = max(rows, *map(int, set(numbers)))
            letters.update(columns)
    return rows, max(map(_column_number, letters))


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters.upper():
        number = number * 26 + letter - ord("A") + 1
    return number


def _ods_extent(xml: IO[bytes]) -> tuple[int, int]:
    """ODS gives no cell's address. It says how often each row and cell is repeated."""
    rows = columns = row = column = 0
    for chunk in _whole_tags(xml):
        for tag, attributes in _ODS_TAG.findall(chunk):
            repeat = _ODS_REPEAT.search(attributes)
            times = int(repeat[1]) if repeat else 1
            if tag == b"table":
                row = 0
            elif tag == b"table-row":
                row, column = row + times, 0
            else:
                column += times
                if b"value-type" in attributes:
                    rows, columns = max(rows, row), max(columns, column)
    return rows, columns


def _whole_tags(xml: IO[bytes]) -> Iterator[bytes]:
    """The XML in chunks that never end inside a tag."""
    rest = b""
    while chunk := xml.read(200_000):
        before, bracket, after = chunk.rpartition(b"<")
        yield rest + before
        rest = bracket + after
    yield rest
