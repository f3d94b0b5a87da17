"""The drawing surface of the chart: text, smooth lines, and a small PNG."""

import functools
import io
from collections.abc import Sequence
from importlib import resources

from PIL import Image, ImageDraw, ImageFont

Point = tuple[float, float]
Box = tuple[float, float, float, float]
# Pillow does not smooth lines and spaces small letters unevenly, so both are shrunk to size.
OVERSAMPLING = 3


def can_write(text: str) -> bool:
    """Whether the font has every letter. It has those of Latin scripts."""
    font = _font(12)
    unknown_letter = bytes(font.getmask("\uffff"))
    return all(bytes(font.getmask(letter)) != unknown_letter for letter in set(text))


@functools.cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    file = resources.files("font_source_sans_pro") / "files" / "SourceSansPro-Regular.ttf"
    return ImageFont.truetype(str(file), size, layout_engine=ImageFont.Layout.BASIC)


@functools.lru_cache(512)
def _lettering(text: str, size: int, anchor: str) -> tuple[Image.Image, int, int]:
    """A text's mask and its offset. Lettering is the slow part, and most labels recur."""
    font = _font(size * OVERSAMPLING)
    left, top, right, bottom = map(int, font.getbbox(text, anchor=anchor))
    left, top = left - left % OVERSAMPLING, top - top % OVERSAMPLING
    mask = Image.new("L", (right - left + OVERSAMPLING, bottom - top + OVERSAMPLING))
    ImageDraw.Draw(mask).text((-left, -top), text, 255, font, anchor)
    return mask.reduce(OVERSAMPLING), left // OVERSAMPLING, top // OVERSAMPLING


class Canvas:
    def __init__(self, width: int, height: int, background: str) -> None:
        self._image = Image.new("RGB", (width, height), background)
        self._draw = ImageDraw.Draw(self._image)

    def box(self, box: Box, colour: str) -> None:
        """Fill from the left and top edges up to, but not including, the right and bottom."""
        left, top, right, bottom = map(round, box)
        self._draw.rectangle((left, top, max(left, right - 1), max(top, bottom - 1)), colour)

    def hatch(self, box: Box, colour: str) -> None:
        left, top, right, bottom = map(round, box)
        mask = Image.new("L", (max(right - left, 1), bottom - top))
        for x in range(0, mask.width + mask.height, 8):
            ImageDraw.Draw(mask).line([(x, 0), (x - mask.height, mask.height)], 255, 2)
        self._image.paste(colour, (left, top), mask)

    def text(self, at: Point, text: str, size: int, colour: str, anchor: str = "ls") -> None:
        mask, left, top = _lettering(text, size, anchor)
        self._image.paste(colour, (round(at[0]) + left, round(at[1]) + top), mask)

    def text_width(self, text: str, size: int) -> int:
        return _lettering(text, size, "ls")[0].width

    def dot(self, at: Point, radius: float, colour: str) -> None:
        self.line([at], 2 * radius, colour)

    def line(self, points: Sequence[Point], width: float, colour: str) -> None:
        """A smooth line with round joints, drawn in short pieces to keep each mask small."""
        for first in range(0, max(len(points) - 1, 1), 12):
            piece = points[first : first + 13]
            xs, ys = zip(*piece, strict=True)
            left, top = int(min(xs) - width), int(min(ys) - width)
            size = int(max(xs) + width) + 1 - left, int(max(ys) + width) + 1 - top
            mask = Image.new("L", (size[0] * OVERSAMPLING, size[1] * OVERSAMPLING))
            large = [((x - left) * OVERSAMPLING, (y - top) * OVERSAMPLING) for x, y in piece]
            pen = ImageDraw.Draw(mask)
            pen.line(large, 255, round(width * OVERSAMPLING))
            for point in large:
                pen.circle(point, width * OVERSAMPLING / 2 - 0.5, 255)
            self._image.paste(colour, (left, top), mask.reduce(OVERSAMPLING))

    def png(self) -> bytes:
        output = io.BytesIO()
        self._image.save(output, "PNG", compress_level=3)
        return output.getvalue()
