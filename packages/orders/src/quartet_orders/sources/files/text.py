"""A CSV, TSV or other text file as rows."""

import codecs
import csv
import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from quartet_orders.errors import OrderError
from quartet_orders.sources.files.quotes import Misquoted, Multiline
from quartet_orders.sources.files.sheets import Rows, Sheet

# With DOS and old Mac encodings to choose from too, the detector misreads many short files.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874"),
    *("iso8859-2", "koi8-r", "cp932", "euc-jp", "gb18030", "big5", "cp949"),
)
# One name fits several encodings nearly as well, and Windows-1252 is by far the commonest.
_WEIGHTS = {"cp1252": 1.2}
_PAGE_STARTS = (b"<html", b"<!doctype", b"<table", b"<?xml", b"<meta", b"<head", b"<style")


def text_sheets(path: Path) -> Iterator[Sheet]:
    with path.open("rb") as file:
        # The start, and the first lines that are not ASCII: the only accent may be on the last.
        sample = file.read(4096) + file.readline()
        sample += b"".join(islice((line for line in file if not line.isascii()), 200))
        file.seek(-min(4, file.tell()), os.SEEK_END)
        ends_cleanly = file.read().rstrip(b"\0").endswith((b"\n", b"\r"))
    if sample.removeprefix(codecs.BOM_UTF8).lstrip().lower().startswith(_PAGE_STARTS):
        raise OrderError("this is HTML or XML; open it in a spreadsheet and save it as XLSX.")
    encoding = "utf-8-sig" if _is_utf8(sample) else _detected(sample)
    guessed = "" if encoding.startswith("utf") else encoding
    for separator in ",;\t|":
        rows = _rows(path, encoding, separator)
        yield Sheet(None, rows, ends_cleanly, guessed_encoding=guessed)


def _is_utf8(sample: bytes) -> bool:
    """Most files are, and loading the detector would double the wait for their first answer."""
    return b"\0" not in sample and sample.decode(errors="ignore").encode() == sample


def _detected(sample: bytes) -> str:
    import chardet

    guesses = chardet.detect_all(
        sample.replace(b"\x1f", b" "),  # exports put it before a number to keep its zeros
        ignore_threshold=True,
        include_encodings=_ENCODINGS,
        max_bytes=len(sample),
        compat_names=False,
    )
    best = max(
        guesses, key=lambda each: each["confidence"] * _WEIGHTS.get(each["encoding"] or "", 1)
    )
    if best["encoding"] is None:
        raise OrderError("it is neither text nor a workbook.")
    return best["encoding"]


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
