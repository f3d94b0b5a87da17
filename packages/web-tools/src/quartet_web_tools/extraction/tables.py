"""Tell tables of data from tables that only lay out the page."""

from selectolax.lexbor import LexborNode

_LONGEST_CELL = 1_500  # characters; a longer cell is a column of the page


def is_data_table(table: LexborNode) -> bool:
    if table.attributes.get("role") in ("presentation", "none") or _holds_layout(table):
        return False
    rows = [cells_of(row) for row in rows_of(table)]
    if len(rows) < 2 or max(map(len, rows)) < 2:
        return False
    if any(cell.tag == "th" for cell in rows[0]):
        return True
    if table.css_first("pre") is not None:
        return False
    return all(len(cell.text()) <= _LONGEST_CELL for row in rows for cell in row)


def _holds_layout(table: LexborNode) -> bool:
    inside = table.traverse()
    next(inside)  # the table itself
    return any(node.tag in ("table", "h1", "h2") for node in inside)


def rows_of(table: LexborNode) -> list[LexborNode]:
    order = {"thead": 0, "tbody": 1, "tfoot": 2}
    sections = [section for section in table.iter() if section.tag in order]
    sections.sort(key=lambda section: order[section.tag or ""])
    return [row for section in sections for row in section.iter() if row.tag == "tr"]


def cells_of(row: LexborNode) -> list[LexborNode]:
    return [cell for cell in row.iter() if cell.tag in ("td", "th")]
