"""Rows whose quotes break the rules of CSV.

Exports write an inch mark, or a title that starts with a quote, without escaping it. A strict
reader then stops, or takes everything up to the next stray quote for one cell. That would hide the
orders in between, and show their other columns as an item's name.
"""

import re

_LONGEST_REPAIRED_LINE = 20_000  # finding each quote's partner takes longer than the line grows
_LINE_BREAK = re.compile(r"\r\n|\r|\n")


class Misquoted(list[str]):
    """The cells of a line that a strict reader refused. Only a full row of these is trusted."""

    def __init__(self, line: str, separator: str) -> None:
        line = line.rstrip("\r\n")
        if len(line) > _LONGEST_REPAIRED_LINE:
            super().__init__(cell.strip().strip('"') for cell in line.split(separator))
            return
        mark = re.escape(separator)
        # A quoted cell ends at the first quote before a separator, unless another cell opens first.
        quoted = rf' *"((?:(?!{mark}").)*?)(?<!\\)" *{mark}'
        cells = re.findall(rf"{quoted}|([^{mark}]*){mark}", line + separator)
        super().__init__(_unescaped(inner) or _without_lone_quote(bare) for inner, bare in cells)


def _unescaped(text: str) -> str:
    return text.replace('\\"', '"').replace('""', '"')


def _without_lone_quote(cell: str) -> str:
    return cell.lstrip(' "') if cell.count('"') == 1 else cell


class Multiline(list[str]):
    """The cells of a row that spans lines: a note with line breaks, or rows run together."""

    def __init__(self, cells: list[str], separator: str) -> None:
        super().__init__(cells)
        self._separator = separator

    def as_rows(self, width: int, number_at: int) -> list[list[str]]:
        """Its lines as rows of their own if that is what they are, or else itself as one row."""
        rows = self._line_by_line()
        could_be_one_row = len(self) >= width > len(rows[0])
        if could_be_one_row or not any(_is_row(row, width, number_at) for row in rows[1:]):
            return [self]
        return rows

    def _line_by_line(self) -> list[list[str]]:
        """The cells that each line would have if the quotes around its line breaks were text."""
        rows: list[list[str]] = [[]]
        for cell in self:
            first, *others = _LINE_BREAK.split(cell)
            if not others:
                rows[-1].append(cell)
                continue
            rows[-1] += first.split(self._separator)
            rows += (line.split(self._separator) for line in others)
            rows[-1][-1] += '"'
        return rows


def _is_row(cells: list[str], width: int, number_at: int) -> bool:
    if len(cells) < width:
        return False
    number, following = cells[number_at], cells[min(number_at + 1, width - 1)]
    # An address such as "12, High Street" has a space after each comma.
    return any(map(str.isdigit, number)) and not following.startswith(" ")
