"""A file as rows of text, each with its line number. Nothing here knows what an order is."""

import csv
import os
import zipfile
from collections.abc import Generator, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import chardet
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from quartet_orders.results import OrderError

MAX_FILE_BYTES = 1_000_000_000  # of a text file, or of a workbook once unzipped
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

Rows = Generator[tuple[int, list[str]], None, None]


class Misquoted(list[str]):
    """The cells of a line whose quotes do not pair up, split as if they were plain text."""


class Sheet(NamedTuple):
    name: str | None
    """None for a text file, which is offered once for each separator that it might use."""
    rows: Rows
    ends_cleanly: bool = True
    hidden: bool = False


def sheets(path: Path) -> Iterator[Sheet]:
    size = path.stat().st_size
    _check_size(size)
    if not size:
        raise OrderError("the file is empty.")
    with path.open("rb") as file:
        signature = file.read(4)
    # Shops also save text under the name .xls, so the name decides nothing.
    return _workbook(path) if signature in (_ZIP, _OLD_EXCEL) else _text(path)


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise OrderError(f"it holds over {MAX_FILE_BYTES:,} bytes; export a shorter period.")


def _text(path: Path) -> Iterator[Sheet]:
    with path.open("rb") as file:
        # The start, and the first lines that are not ASCII: the only accent may be on the last.
        sample = file.read(4096) + file.readline()
        sample += b"".join(islice((line for line in file if not line.isascii()), 200))
        file.seek(-min(2, file.tell()), os.SEEK_END)
        ends_cleanly = file.read().endswith((b"\n", b"\r", b"\n\0", b"\r\0"))
    found = chardet.detect(sample, max_bytes=len(sample), include_encodings=_ENCODINGS)
    encoding = found["encoding"]
    if encoding is None:
        raise OrderError("it is neither text nor a workbook.")
    return (Sheet(None, _csv_rows(path, encoding, mark), ends_cleanly) for mark in ",;\t|")


def _csv_rows(path: Path, encoding: str, separator: str) -> Rows:
    with path.open(encoding=encoding, errors="replace", newline="") as file:
        lines: Iterator[str] = file
        every_line: list[str] = []
        done = 0
        while True:
            reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
            skipped = done
            try:
                for cells in reader:
                    yield done + 1, cells
                    done = skipped + reader.line_num
                return
            except csv.Error:
                # A stray quote swallows the lines below it, so go back for them.
                file.seek(0)
                every_line = every_line or file.readlines()
                if done >= len(every_line):
                    raise OrderError("it changed while being read.") from None
                yield done + 1, _loose_cells(every_line[done], separator)
                done += 1
                lines = map(every_line.__getitem__, range(done, len(every_line)))


def _loose_cells(line: str, separator: str) -> list[str]:
    if line.count('"') % 2 == 0 and len(line) < csv.field_size_limit():
        return Misquoted(next(csv.reader([line], delimiter=separator, skipinitialspace=True)))
    return Misquoted(cell.strip().strip('"') for cell in line.split(separator))


def _workbook(path: Path) -> Iterator[Sheet]:
    try:
        with path.open("rb") as file:
            if zipfile.is_zipfile(file):
                _check_size(sum(entry.file_size for entry in zipfile.ZipFile(file).infolist()))
            file.seek(0)
            book = CalamineWorkbook.from_filelike(file)
        for about in book.sheets_metadata:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            if sheet.height:
                hidden = about.visible != SheetVisibleEnum.Visible
                yield Sheet(about.name, _sheet_rows(sheet), hidden=hidden)
    except (CalamineError, zipfile.BadZipFile) as error:
        advice = "unzip it if it is an archive, or else save it as CSV or XLSX"
        raise OrderError(f"it cannot be opened as a workbook ({error}); {advice}.") from None


def _sheet_rows(sheet: CalamineSheet) -> Rows:
    # A spreadsheet holds 15 digits. A longer number comes out as an exponent: visibly damaged.
    for line, cells in enumerate(sheet.iter_rows(), 1):
        yield line, [f"{cell:.15G}" if type(cell) is float else str(cell) for cell in cells]
