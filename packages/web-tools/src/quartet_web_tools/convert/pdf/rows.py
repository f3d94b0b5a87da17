"""Cuts lines into cells at wide gaps, and joins the lines that stand side by side into rows.

Most programs draw a table row by row, and then each of PDFium's lines is already a row. Others
draw it cell by cell or column by column, so that a row arrives in pieces. A piece joins an earlier
row at its height if that row is recent, or if either is in a column of figures. The second column
of a newspaper page does neither, so it stays in its reading order.
"""

import re
from itertools import pairwise

import msgspec

from quartet_web_tools.convert.pdf.words import WIDE_GAP, Line, Word, gap

LEVEL = 0.3  # in line heights: two middles that are this near are on one line
RECENT_ROWS = 12
SHORTEST_OPENING_FIGURE = 5
_FIGURE = re.compile(r"\W*\d[\d\W]*")


class Cell(Word):
    words: list[Word]


class Row(msgspec.Struct):
    cells: list[Cell]
    """In reading order."""
    middle: float
    height: float
    in_figure_column: bool = False

    @property
    def text(self) -> str:
        return " ".join(cell.text for cell in self.cells)


def rows_of(lines: list[Line]) -> list[Row]:
    pieces = [_row_of(line) for line in _rejoined(lines)]
    for upper, lower in pairwise(pieces):
        if _FIGURE.fullmatch(upper.text) and _FIGURE.fullmatch(lower.text):
            upper.in_figure_column = lower.in_figure_column = True
    rows: list[Row] = []
    figure_rows: list[Row] = []
    for piece in pieces:
        earlier = rows if piece.in_figure_column else figure_rows + rows[-RECENT_ROWS:]
        row = next((row for row in reversed(earlier) if _is_beside(piece, row)), None)
        if row:
            row.cells += piece.cells
        else:
            rows.append(piece)
            # Dates and amounts can open a row. Shorter figures are more often a chart's scale.
            if piece.in_figure_column and len(piece.text) >= SHORTEST_OPENING_FIGURE:
                figure_rows.append(piece)
    return rows


def _rejoined(lines: list[Line]) -> list[Line]:
    """PDFium often starts a new line after a raised or lowered letter, such as a footnote mark."""
    joined: list[Line] = []
    for line in lines:
        if joined and _carries_on(line, joined[-1]):
            joined[-1] = joined[-1] + line
        else:
            joined.append(line)
    return joined


def _carries_on(line: Line, earlier: Line) -> bool:
    space = line[0].left - earlier[-1].right
    if space < 0:
        return False
    usual, earlier_usual = _usual_word(line), _usual_word(earlier)
    if usual.height > usual.right - usual.left:  # such as a column's heading, printed sideways
        return False
    height = min(usual.height, earlier_usual.height)
    is_level = abs(usual.middle - earlier_usual.middle) <= LEVEL * height
    return is_level and space <= WIDE_GAP * height


def _usual_word(line: Line) -> Word:
    """A bullet or a footnote mark has an odd size, so the longest word speaks for the line."""
    return max(line, key=lambda word: len(word.text))


def cells_of(words: list[Word], least_gap: float) -> list[Cell]:
    groups = [[words[0]]]
    for word in words[1:]:
        if gap(groups[-1][-1], word) > least_gap:
            groups.append([])
        groups[-1].append(word)
    return [_cell(group) for group in groups]


def _cell(words: list[Word]) -> Cell:
    text = " ".join([word.text for word in words])
    left, right = min([word.left for word in words]), max([word.right for word in words])
    return Cell(text, left, right, words[0].bottom, words[0].top, words)


def _row_of(line: Line) -> Row:
    usual = _usual_word(line)
    height = max(usual.height, 1.0)
    return Row(cells_of(line, WIDE_GAP * height), usual.middle, height)


def _is_beside(piece: Row, row: Row) -> bool:
    if abs(piece.middle - row.middle) > LEVEL * min(piece.height, row.height):
        return False
    least_gap = WIDE_GAP / 2 * max(piece.height, row.height)
    return all(gap(new, old) > least_gap for new in piece.cells for old in row.cells)
