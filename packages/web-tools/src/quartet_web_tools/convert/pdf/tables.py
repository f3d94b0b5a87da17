"""Writes a page's rows as text, and the rows that line up in columns as a Markdown table.

A PDF has no tables, only words at places. As plain text an empty cell vanishes, and a debit then
looks like a credit. So:

1. A table runs from one row of several cells to the next, while they are close or line up.
2. Its columns are the stretches of width that its cells cover. The fullest rows are placed first,
   so that a heading across two columns cannot merge them.
3. Each cell goes under its column. A printed line stays one row, so a cell that wraps continues in
   the next row. Joining such rows would be a guess.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from quartet_web_tools.convert.pdf.rows import Cell, Row, cells_of
from quartet_web_tools.convert.pdf.words import Word, gap

CLOSE = 3.0  # in line heights, from one row to the next
MAX_WRAPPED_ROWS = 12
MAX_LABEL_ROWS = 2
NARROW_GAP = 0.5  # in line heights: wider than a space, and enough where other rows show columns
_LIST_MARK = re.compile(r"[^\w\s]|\(?\w{1,3}[.)]|\[\w+]|\d+(\.\d+)+\.?")

Column = Word
"""Only its left and right edges count."""


def written_lines(rows: list[Row]) -> list[str]:
    lines: list[str] = []
    done = 0
    for start, end in _table_spans(rows):
        if table := _table(rows[start:end]):
            lines += [row.text for row in rows[done:start]]
            lines += table if lines[-1:] in ([], [""]) else ["", *table]
            lines.append("")
            done = end
    return lines + [row.text for row in rows[done:]]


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
    lines_up = all(len(_overlapped(cell, fullest.cells)) == 1 for cell in last.cells)
    if lines_up and len(between) <= MAX_LABEL_ROWS:
        return True
    if len(between) > MAX_WRAPPED_ROWS or any(_crosses(row, fullest) for row in between):
        return False
    return all(_are_close(upper, lower) for upper, lower in pairwise(stretch))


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


def _overlapped(cell: Cell, columns: list[Column] | list[Cell]) -> list[int]:
    return [index for index, column in enumerate(columns) if gap(cell, column) < 0]


def _table(rows: list[Row]) -> list[str]:
    """The lines of a Markdown table, or none if these rows are not one."""
    split = [row for row in rows if len(row.cells) > 1]
    is_list = all(len(row.cells) == 2 and _LIST_MARK.fullmatch(row.cells[0].text) for row in split)
    if len(split) < 2 or is_list:
        return []
    rows = sorted(rows, key=lambda row: -row.middle)
    columns = _columns(rows)
    grid = [_under_columns(row, columns) for row in rows]
    _join_headings_to_figures(grid)
    lines = ["|" + "|".join(text.replace("|", "\\|") for text in texts) + "|" for texts in grid]
    return [lines[0], "|" + "-|" * len(grid[0]), *lines[1:]]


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


def _under_columns(row: Row, columns: list[Column]) -> list[str]:
    texts = [""] * len(columns)
    for cell in row.cells:
        spans_columns = len(_overlapped(cell, columns)) > 1
        for piece in cells_of(cell.words, NARROW_GAP * row.height) if spans_columns else [cell]:
            index = _column_of(piece, columns)
            texts[index] = f"{texts[index]} {piece.text}".lstrip()
    return texts


def _column_of(cell: Cell, columns: list[Column]) -> int:
    """The column that shares the most width with the cell, or else the nearest."""

    def shared_width(index: int) -> float:
        return min(cell.right, columns[index].right) - max(cell.left, columns[index].left)

    return max(range(len(columns)), key=shared_width)


def _join_headings_to_figures(grid: list[list[str]]) -> None:
    """A heading set to the left may not reach its figures set to the right. They are one column."""
    headings, *body = grid
    for index in reversed(range(len(headings) - 1)):
        is_only_a_heading = headings[index] and not any(texts[index] for texts in body)
        if is_only_a_heading and not headings[index + 1]:
            del headings[index + 1]
            for texts in body:
                del texts[index]
