"""Write a list, with the numbers that a browser would show."""

import re

from selectolax.lexbor import LexborNode

from quartet_web_tools.extraction.write.pieces import Finished, Pieces, blocks_of, indent

NEW_ITEM = Finished()  # a gap, which a list knows by its identity
_LIST_START = re.compile(r"(?:-|1\.) ")


def write_list(node: LexborNode, pieces: Pieces, values: list[str | None]) -> str:
    """`pieces` has a NEW_ITEM before each item, and `values` has each item's `value` attribute."""
    parts: list[Pieces] = [[]]
    for piece in pieces:
        if piece is NEW_ITEM:
            parts.append([])
        parts[-1].append(piece)
    before_items, *items = map(blocks_of, parts)
    # An item with nothing to write still uses up its number.
    pairs = [("- ", before_items), *zip(_markers(node, values), items, strict=False)]
    return "\n".join(_item(marker, blocks) for marker, blocks in pairs if blocks)


def _item(marker: str, blocks: list[str]) -> str:
    text = blocks[0]
    for block in blocks[1:]:
        text += ("\n" if _LIST_START.match(block) else "\n\n") + block
    return marker + indent(text, " " * len(marker)).lstrip(" ")


def _markers(node: LexborNode, values: list[str | None]) -> list[str]:
    if node.tag != "ol":
        return ["- "] * len(values)
    step = -1 if "reversed" in node.attrs else 1
    number = _number(node.attrs.get("start"), len(values) if step < 0 else 1)
    markers = []
    for value in values:
        number = _number(value, number)
        markers.append(f"{number}. ")
        number += step
    return markers


def _number(text: str | None, otherwise: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 9 else otherwise
