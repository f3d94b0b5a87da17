"""A CSV, TSV or other text file as rows."""

import codecs
import csv
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import chardet

from quartet_orders.errors import OrderError
from quartet_orders.sources.files.quotes import Misquoted, Multiline
from quartet_orders.sources.files.sheets import Rows, Sheet

# The detector misreads more short files with each encoding that resembles Windows-1252. With the
# Baltic one to choose from, it reads "François" as "Franēois".
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp874"),
    *("iso8859-2", "koi8-r", "cp932", "euc-jp", "gb18030", "big5", "cp949"),
)
_ZERO_GUARD = b"\x1f"  # exports put this control code before a number to keep its leading zeros
_PAGE_STARTS = (b"<html", b"<!doctype", b"<table", b"<?xml", b"<meta", b"<head", b"<style")


def text_sheets(path: Path) -> Iterator[Sheet]:
    sample = _sample(path)
    if sample.removeprefix(codecs.BOM_UTF8).lstrip().lower().startswith(_PAGE_STARTS):
        raise OrderError("this is HTML or XML; open it in a spreadsheet and save it as XLSX.")
    encoding = chardet.detect(
        sample, max_bytes=len(sample), include_encodings=_ENCODINGS, compat_names=False
    )["encoding"]
    if encoding is None:
        raise OrderError("it is neither text nor a workbook.")
    guessed = "" if encoding.startswith(("ascii", "utf")) else encoding
    ends_cleanly = _ends_in_a_line_break(path)
    for separator in ",;\t|":
        rows = _rows(path, encoding, separator)
        yield Sheet(None, rows, ends_cleanly, guessed_encoding=guessed)


def _sample(path: Path) -> bytes:
    """The start, and the first lines that are not ASCII: the only accent may be on the last."""
    with path.open("rb") as file:
        start = file.read(4096) + file.readline()
        further = islice((line for line in file if not line.isascii()), 200)
        return b"".join([start, *further]).replace(_ZERO_GUARD, b" ")


def _ends_in_a_line_break(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 4))
        return file.read().rstrip(b"\0").endswith((b"\n", b"\r"))  # UTF-16 pads it with zeros


def _rows(path: Path, encoding: str, separator: str) -> Rows:
    with path.open(encoding=encoding, errors="replace", newline="") as file:
        lines: Iterator[str] = file
        every_line: list[str] = []
        done = 0
        while True:
            reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
            skipped = done
            try:
                for cells in reader:
                    first, done = done + 1, skipped + reader.line_num
                    yield first, cells if done == first else Multiline(cells, separator)
                return
            except csv.Error:
                # A stray quote swallows the lines below it, so go back for them.
                file.seek(0)
                every_line = every_line or file.readlines()
                if done >= len(every_line):
                    raise OrderError("it changed while being read.") from None
                yield done + 1, Misquoted(every_line[done], separator)
                done += 1
                lines = map(every_line.__getitem__, range(done, len(every_line)))
