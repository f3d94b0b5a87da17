"""The lines of a page in PDFium's reading order, as words that know where they stand."""

import ctypes
import math
import re
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import msgspec
import pypdfium2  # type: ignore[import-untyped]
import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

# PDFium joins a line that ends in a hyphen to the next, with one of these in place of the hyphen.
_HYPHEN_MARKS = "\x02\ufffe"
_WORD = re.compile(r"[^\s\0]+")
_LINE = re.compile(rf"[^\n{_HYPHEN_MARKS}]+(?:[{_HYPHEN_MARKS}][^\s{_HYPHEN_MARKS}]*)*")
_HYPHEN_MARK = re.compile(f"[{_HYPHEN_MARKS}]")

# Both are in line heights.
WIDE_GAP = 0.75  # a space is about 0.25
WIDEST_USUAL_LETTER = 0.65


class Word(msgspec.Struct, gc=False):
    """Text and its box, in points. The box is turned so that the text runs from left to right."""

    text: str
    left: float
    right: float
    bottom: float
    top: float

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


Line = list[Word]


class PageText:
    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self._characters = page.get_textpage()
        self._text = self._read_text()
        self._quarter_turns = self._usual_turn()
        self._paper = self.placed("", *page.get_bbox())
        self._first, self._last = pdfium.FS_RECTF(), pdfium.FS_RECTF()

    @property
    def is_empty(self) -> bool:
        return not _WORD.search(self._text)

    def lines(self) -> list[Line]:
        lines = [self._words(*line.span()) for line in _LINE.finditer(self._text)]
        return [line for line in lines if line]

    def plain_lines(self) -> list[str]:
        """Three times as quick as `lines`, because it asks for no places."""
        return _HYPHEN_MARK.sub("-", self._text).replace("\0", "").strip().splitlines()

    def placed(self, text: str, left: float, bottom: float, right: float, top: float) -> Word:
        """A word at this place on the paper. Wide tables are often printed sideways."""
        for _ in range(self._quarter_turns):
            left, bottom, right, top = -top, left, -bottom, right
        return Word(text, left, right, bottom, top)

    def _words(self, start: int, end: int) -> Line:
        words = []
        for found in _WORD.finditer(self._text, start, end):
            first, after = found.span()
            word = self._word(first, after)
            # PDFium sometimes leaves out the space between two cells, and "3 0" becomes "30".
            if word.right - word.left > WIDEST_USUAL_LETTER * (after - first) * word.height:
                words += self._split_at_gaps(first, after)
            else:
                words.append(word)
        return [word for word in words if self._is_on_paper(word)]

    def _word(self, start: int, end: int) -> Word:
        text = self._text[start:end]
        if mark := _HYPHEN_MARK.search(text):
            # The word stands where its first half does. Its hyphen may belong to it, so it stays.
            text, end = _HYPHEN_MARK.sub("-", text), start + mark.end()
        first, last = self._first, self._last
        pdfium.FPDFText_GetLooseCharBox(self._characters.raw, start, first)
        pdfium.FPDFText_GetLooseCharBox(self._characters.raw, end - 1, last)
        # Arabic and Hebrew start on the right.
        left, right = min(first.left, last.left), max(first.right, last.right)
        bottom, top = min(first.bottom, last.bottom), max(first.top, last.top)
        return self.placed(text, left, bottom, right, top)

    def _split_at_gaps(self, start: int, end: int) -> Line:
        mark = _HYPHEN_MARK.search(self._text, start, end)
        letters = [
            self._word(index, index + 1) for index in range(start, mark.start() if mark else end)
        ]
        cuts = [
            index
            for index, (one, other) in enumerate(pairwise(letters), start + 1)
            if gap(one, other) > WIDE_GAP * max(one.height, other.height) > 0
        ]
        return [self._word(*span) for span in pairwise([start, *cuts, end])]

    def _is_on_paper(self, word: Word) -> bool:
        """A cropped page still holds the text that was cut away."""
        paper = self._paper
        is_within_width = word.right >= paper.left and word.left <= paper.right
        return is_within_width and word.top >= paper.bottom and word.bottom <= paper.top

    def _read_text(self) -> str:
        """One character of text for each of PDFium's, so that the two share their indexes."""
        count = self._characters.count_chars()
        text: str = self._characters.get_text_range(errors="surrogatepass")
        if len(text) == count:
            return text
        codes = (pdfium.FPDFText_GetUnicode(self._characters.raw, index) for index in range(count))
        return "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)

    def _usual_turn(self) -> int:
        length = len(self._text)
        samples = range(0, length, length // 15 + 1)
        angles = [pdfium.FPDFText_GetCharAngle(self._characters.raw, index) for index in samples]
        turns: list[int] = [round(angle / (math.pi / 2)) % 4 for angle in angles]
        return max(range(4), key=turns.count)


def gap(one: Word, other: Word) -> float:
    """The empty width between two boxes, whichever is on the left. Below zero if they overlap."""
    return max(other.left - one.right, one.left - other.right)


def read_string(function: Callable[..., int], *arguments: Any, encoding: str = "utf-16-le") -> str:
    """Call one of PDFium's functions that tell a string's size, and then fill a buffer."""
    size = function(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (size // 2 + 1))()
    function(*arguments, buffer, size)
    return bytes(buffer).decode(encoding, "replace").rstrip("\0")


def well_formed(text: str) -> str:
    """Join the halves of characters that PDFium gives as UTF-16 pairs, and replace lone halves."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
