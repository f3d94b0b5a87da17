"""Tell tables of data from tables used for layout, and write the former as pipe tables."""

from collections.abc import Callable

from selectolax.lexbor import LexborNode

_LONGEST_CELL = 1_500  # characters; a longer cell is a column of the page
_MOST_COLUMNS = 100  # spans are cut here, so that a few bytes cannot ask for millions of cells
_LONGEST_REPEAT = 200  # characters of a cell that are repeated down its rowspan


def is_data_table(table: LexborNode) -> bool:
    if table.attributes.get("role") in ("presentation", "none") or _holds_layout(table):
        return False
    rows = [_cells(row) for row in _rows(table)]
    if len(rows) < 2 or max(map(len, rows)) < 2:
        return False
    if any(cell.tag == "th" for cell in rows[0]):
        return True
    if table.css_first("pre") is not None:
        return False
    return all(len(cell.text()) <= _LONGEST_CELL for row in rows for cell in row)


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
    for number, row in enumerate(_rows(table)):
        above = {column: text for column, (text, end) in spanning.items() if end > number}
        line: list[str] = []
        for cell in _cells(row):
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


def _holds_layout(table: LexborNode) -> bool:
    inside = table.traverse()
    next(inside)  # the table itself
    return any(node.tag in ("table", "h1", "h2") for node in inside)


def _rows(table: LexborNode) -> list[LexborNode]:
    order = {"thead": 0, "tbody": 1, "tfoot": 2}
    sections = [section for section in table.iter() if section.tag in order]
    sections.sort(key=lambda section: order[section.tag or ""])
    return [row for section in sections for row in section.iter() if row.tag == "tr"]


def _cells(row: LexborNode) -> list[LexborNode]:
    return [cell for cell in row.iter() if cell.tag in ("td", "th")]


def _span(cell: LexborNode, name: str) -> int:
    value = (cell.attributes.get(name) or "").strip()[:6]
    return max(1, int(value)) if value.isdecimal() else 1
