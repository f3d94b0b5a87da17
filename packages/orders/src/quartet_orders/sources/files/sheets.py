"""A file as rows of text, each with its line number. Nothing here knows what an order is."""

from collections.abc import Generator
from typing import NamedTuple

from quartet_orders.errors import OrderError

MAX_FILE_BYTES = 1_000_000_000  # of a text file, or of a workbook once unzipped

Rows = Generator[tuple[int, list[str]], None, None]


class Sheet(NamedTuple):
    name: str | None
    """None for a text file, which is offered once for each separator that it might use."""
    rows: Rows
    ends_cleanly: bool = True
    hidden: bool = False
    guessed_encoding: str = ""


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise OrderError(f"it holds over {MAX_FILE_BYTES:,} bytes; export a shorter period.")
