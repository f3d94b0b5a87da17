"""Cuts a long document into parts that end between blocks and join up exactly."""

import math
from bisect import bisect_left
from collections.abc import Sequence

import msgspec

from quartet_mcp.kit.limits import MAX_RESULT_BYTES
from quartet_web_tools.convert.documents import Document, Heading

MAX_PART_BYTES = MAX_RESULT_BYTES - 60_000  # the rest is for the header and the list of headings
MAX_LISTED_HEADINGS = 40


def part_end(document: Document, start: int, max_length: int) -> int:
    """Where a part that begins at `start` should end."""
    text = document.text
    limit = start + fitting_length(text[start : start + max_length])
    if limit >= len(text):
        return len(text)
    # Half a part is the most that a neater cut may cost.
    earliest = start + (limit - start) // 2
    blank_line = "\n\r\n" if "\r\n" in text[earliest:limit] else "\n\n"
    cut = limit
    while (cut := text.rfind(blank_line, earliest, cut)) != -1:
        if not _in_code(document, cut) and not _ends_heading(text, cut):
            return cut + len(blank_line)
    for separator in ("\n", ". ", "。", " ", ","):
        if (cut := text.rfind(separator, earliest, limit)) != -1:
            return cut + len(separator)
    return limit


def fitting_length(text: str) -> int:
    """How much of the text fits in a result. In JSON a character takes up to six bytes."""
    length = len(text)
    while length * 6 > MAX_PART_BYTES:
        size = len(msgspec.json.encode(text[:length]))
        if size <= MAX_PART_BYTES:
            break
        length = length * MAX_PART_BYTES // size
    return length


def truncation_notice(document: Document, end: int) -> str:
    notice = f"[Truncated] To continue, call web_fetch again with start_index={end}."
    if remaining := document.headings[first_heading_from(document, end) :]:
        notice += f"\nRemaining headings, each after its start_index:\n{contents(remaining)}"
    return notice


def first_heading_from(document: Document, offset: int) -> int:
    return bisect_left(document.headings, offset, key=lambda heading: heading.offset)


def contents(headings: Sequence[Heading]) -> str:
    """A list of headings to jump to. If there are too many, the deepest are left out first."""
    listed = headings
    for level in range(5, 0, -1):
        if len(listed) <= MAX_LISTED_HEADINGS:
            break
        shallower = [heading for heading in listed if heading.level <= level]
        if len(shallower) < 5:  # too few to find one's way by
            break
        listed = shallower
    # An even spread reaches the end of the document, which the first forty would not.
    listed = listed[:: math.ceil(len(listed) / MAX_LISTED_HEADINGS)]
    lines = [f"{heading.offset} {'#' * heading.level} {heading.title}" for heading in listed]
    if left_out := len(headings) - len(listed):
        lines.append(f"({left_out} more between these; use find to look for one)")
    return "\n".join(lines)


def _in_code(document: Document, offset: int) -> bool:
    index = bisect_left(document.code_blocks, (offset, 0))
    return index > 0 and offset < document.code_blocks[index - 1][1]


def _ends_heading(text: str, offset: int) -> bool:
    _, newline, line = text[max(offset - 500, 0) : offset].rpartition("\n")
    return bool(newline) and line.startswith("#")
