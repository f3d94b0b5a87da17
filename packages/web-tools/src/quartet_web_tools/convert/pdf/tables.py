"""Writes a page's rows as text, and the rows that line up in columns as a Markdown table.

A PDF has no tables, only words at places. As plain text an empty cell vanishes, and a debit then
looks like a credit. So:

1. A table runs from one row of several cells to the next, while they are close or line up.
2. Its columns are the stretches of width that its cells cover. The fullest rows are placed first,
   so that a heading across two columns cannot merge them.
3. A page's first table also gets the columns that it lacks from the last table of the page before,
   if it fits under them. A statement's second page may have no headings and no credits, and its
   debits must still stand in the same column.
4. Each cell goes under its column. A printed line stays one row, so a cell that wraps continues in
   the next row. Joining such rows would be a guess.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from quartet_web_tools.convert.pdf.rows import Cell, Row, cells_of
from quartet_web_tools.convert.pdf.words import Word, gap

CLOSE = 3.0  # in line heights, from one row to the next
MAX_WRAPPED_ROWS = 12
MAX_LABEL_ROWS = 2
NARROW_GAP = 0.5  # in line heights: wider than a space, and enough where other rows show columns
_LIST_MARK = re.compile(r"[^\w\s]|\(?\w{1,3}[.)]|\[\w+]|\d+(\.\d+)+\.?")

Column = Word
"""Only its left and right edges count."""


class Page(NamedTuple):
    lines: list[str]
    last_columns: list[Column]
    """Those of its last table, which may continue on the next page."""


def write_page(rows: list[Row], earlier_columns: list[Column]) -> Page:
    lines: list[str] = []
    last_columns: list[Column] = []
    done = 0
    for start, end in _table_spans(rows):
        table_rows = _from_the_top(rows[start:end])
        columns = _table_columns(table_rows, [] if last_columns else earlier_columns)
        if not columns:
            continue
        lines += [row.text for row in rows[done:start]]
        if lines and lines[-1]:
            lines.append("")
        lines += [*_markdown_table(table_rows, columns), ""]
        last_columns, done = columns, end
    return Page(lines + [row.text for row in rows[done:]], last_columns)


def _table_spans(rows: list[Row]) -> Iterator[tuple[int, int]]:
    """The start and end of each run of rows that may be a table."""
    split = [index for index, row in enumerate(rows) if len(row.cells) > 1]
    if not split:
        return
    start, fullest = split[0], rows[split[0]]
    for previous, index in pairwise(split):
        if _continues(rows[previous : index + 1], fullest):
            fullest = max(fullest, rows[index], key=lambda row: len(row.cells))
        else:
            yield start, _end_of_last_cell(rows, previous, fullest)
            start, fullest = index, rows[index]
    yield start, _end_of_last_cell(rows, split[-1], fullest)


def _continues(stretch: list[Row], fullest: Row) -> bool:
    """Whether the last of these rows belongs to the table of the first."""
    between, last = stretch[1:-1], stretch[-1]
    lines_up = _lines_up(last, fullest) or _lines_up(last, stretch[0])
    if lines_up and len(between) <= MAX_LABEL_ROWS:
        return True
    if len(between) > MAX_WRAPPED_ROWS or any(_crosses(row, fullest) for row in between):
        return False
    return lines_up or all(_are_close(*pair) for pair in pairwise(_from_the_top(stretch)))


def _from_the_top(rows: list[Row]) -> list[Row]:
    """Rows at the same height, to a point, stay in reading order."""
    return sorted(rows, key=lambda row: -round(row.middle))


def _lines_up(row: Row, above: Row) -> bool:
    """Most cells stand under one cell each, and none under two. Others may fill an empty cell."""
    counts = [len(_overlapped(cell, above.cells)) for cell in row.cells]
    return max(counts) == 1 and sum(counts) > len(counts) / 2


def _end_of_last_cell(rows: list[Row], last: int, fullest: Row) -> int:
    """The table's last row may wrap too, or a lone total may follow it."""
    first_column_end = min(cell.right for cell in fullest.cells)
    for index in range(last + 1, len(rows)):
        row = rows[index]
        is_in_later_column = len(row.cells) == 1 and row.cells[0].left > first_column_end
        if not is_in_later_column or _crosses(row, fullest) or not _are_close(rows[index - 1], row):
            return index
    return len(rows)


def _are_close(one: Row, other: Row) -> bool:
    return abs(one.middle - other.middle) <= CLOSE * max(one.height, other.height)


def _crosses(row: Row, fullest: Row) -> bool:
    return len(_overlapped(row.cells[0], fullest.cells)) > 1


def _overlapped(cell: Cell | Column, columns: list[Column] | list[Cell]) -> list[int]:
    return [index for index, column in enumerate(columns) if gap(cell, column) < 0]


def _table_columns(rows: list[Row], earlier: list[Column]) -> list[Column]:
    """The columns of these rows, or none if they are not a table."""
    split = [row for row in rows if len(row.cells) > 1]
    if all(_is_list_item(row) for row in split):
        return []
    columns = _with_headings_joined(_columns(rows), rows)
    if len(columns) < 2:
        return []
    continued = _continued(columns, earlier)
    if len(split) > 1:
        return continued or columns
    return continued if len(columns) > 2 else []  # a lone row of two is a page's header


def _is_list_item(row: Row) -> bool:
    return len(row.cells) == 2 and _LIST_MARK.fullmatch(row.cells[0].text) is not None


def _markdown_table(rows: list[Row], columns: list[Column]) -> list[str]:
    grid = [_under_columns(row, columns) for row in rows]
    grid.insert(1, ["-"] * len(columns))
    return ["|" + "|".join(text.replace("|", "\\|") for text in texts) + "|" for texts in grid]


def _columns(rows: list[Row]) -> list[Column]:
    counted = [(len(row.cells), cell) for row in rows for cell in row.cells]
    counted.sort(key=lambda pair: (pair[0], pair[1].right - pair[1].left), reverse=True)
    columns: list[Column] = []
    for _, cell in counted:
        touched = _overlapped(cell, columns)
        if not touched:
            columns.append(Column("", cell.left, cell.right, 0, 0))
        elif len(touched) == 1:
            column = columns[touched[0]]
            column.left, column.right = min(column.left, cell.left), max(column.right, cell.right)
    return sorted(columns, key=lambda column: column.left)


def _continued(columns: list[Column], earlier: list[Column]) -> list[Column]:
    """These columns with the earlier ones that they lack, or none if the two sets do not fit."""
    if not all(_overlapped(column, earlier) for column in columns):
        return []
    by_place = {_column_of(column, earlier): column for column in columns}
    if len(by_place) < len(columns) or len(columns) <= len(earlier) / 2:
        return []
    return [by_place.get(place, column) for place, column in enumerate(earlier)]


def _under_columns(row: Row, columns: list[Column]) -> list[str]:
    texts = [""] * len(columns)
    for cell in row.cells:
        spans_columns = len(_overlapped(cell, columns)) > 1
        for piece in cells_of(cell.words, NARROW_GAP * row.height) if spans_columns else [cell]:
            index = _column_of(piece, columns)
            texts[index] = f"{texts[index]} {piece.text}".lstrip()
    return texts


def _column_of(cell: Cell | Column, columns: list[Column]) -> int:
    """The column that shares the most width with the cell, or else the nearest."""

    def shared_width(index: int) -> float:
        return min(cell.right, columns[index].right) - max(cell.left, columns[index].left)

    return max(range(len(columns)), key=shared_width)


def _with_headings_joined(columns: list[Column], rows: list[Row]) -> list[Column]:
    """A heading set to the left may not reach its figures set to the right. They are one column."""
    headings, *body = [_under_columns(row, columns) for row in rows]
    joined = list(columns)
    for index in reversed(range(len(columns) - 1)):
        is_heading = headings[index] and not any(map(str.isdigit, headings[index]))
        has_nothing_below = not any(texts[index] for texts in body)
        if is_heading and has_nothing_below and _belongs_to_the_right(index, columns, headings):
            joined[index].right = joined.pop(index + 1).right
    return joined


def _belongs_to_the_right(index: int, columns: list[Column], headings: list[str]) -> bool:
    """A centred heading may belong to the column on its left. If in doubt, it stays alone."""
    if headings[index + 1]:
        return False
    if index == 0 or headings[index - 1]:
        return True
    left, heading, right = columns[index - 1 : index + 2]
    return gap(heading, right) < gap(heading, left)
