"""Write a data table as a pipe table."""

from collections.abc import Callable

from selectolax.lexbor import LexborNode

from quartet_web_tools.extraction.tables import cells_of, rows_of

_MOST_COLUMNS = 100  # spans are cut here, so that a few bytes cannot ask for millions of cells
_LONGEST_REPEAT = 200  # characters of a cell that are repeated down its rowspan


def write_table(table: LexborNode, write_cell: Callable[[LexborNode], str]) -> str:
    """The first row is the header, since a pipe table must have one."""
    grid = [row for row in _grid(table, write_cell) if any(row)]
    if not grid:
        return ""
    width = max(map(len, grid))
    grid[0] += [""] * (width - len(grid[0]))  # other rows may be short, but not the header
    grid.insert(1, ["---"] * width)
    return "\n".join(f"| {' | '.join(row)} |" for row in grid)


def _grid(table: LexborNode, write_cell: Callable[[LexborNode], str]) -> list[list[str]]:
    """The text of each cell in its own column. A rowspan repeats, so each row reads alone."""
    grid: list[list[str]] = []
    spanning: dict[int, tuple[str, int]] = {}  # by column: the text, and the row it ends before
    for number, row in enumerate(rows_of(table)):
        above = {column: text for column, (text, end) in spanning.items() if end > number}
        line: list[str] = []
        for cell in cells_of(row):
            while len(line) in above:
                line.append(above[len(line)])
            text = write_cell(cell).replace("|", "\\|")
            columns = max(1, min(_span(cell, "colspan"), _MOST_COLUMNS - len(line)))
            end = number + _span(cell, "rowspan")
            for part in [text] + [""] * (columns - 1):
                if end > number + 1 and len(line) < _MOST_COLUMNS:
                    spanning[len(line)] = (part if len(part) <= _LONGEST_REPEAT else "", end)
                line.append(part)
        line += [above.get(column, "") for column in range(len(line), max(above, default=-1) + 1)]
        grid.append(line)
    return grid


def _span(cell: LexborNode, name: str) -> int:
    value = (cell.attributes.get(name) or "").strip()[:6]
    return max(1, int(value)) if value.isdecimal() else 1
