"""The first of two scoring steps: what a block's own words and its boxes' names suggest.

Each word has a learned weight: `comment` in a class name or `subscribe` in the text counts
against a block, and `entry` or `description` for it.
"""

import re
import string
from collections.abc import Mapping
from dataclasses import dataclass

from quartet_web_tools.extraction.blocks import Block, Outline

INHERITED = 0.8  # the share of a box's score that passes to the boxes inside it
_NAME_WORD = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")
_LETTERS = bytes(byte if chr(byte) in string.ascii_lowercase else 32 for byte in range(256))
# Lower case, every digit a zero, and most punctuation a space. Bytes translate fastest.
_PLAIN = bytes.maketrans(
    (string.ascii_uppercase + string.digits + ".,;!()-/\"'").encode(),
    (string.ascii_lowercase + "0" * 10 + " " * 10).encode(),
)


def name_words(tag: str, names: str) -> set[str]:
    if names.islower():  # no camelCase to split
        return {f"<{tag}>", *names.encode().translate(_LETTERS).decode().split()}
    return {f"<{tag}>", *map(str.lower, _NAME_WORD.findall(names))}


def text_words(block: Block) -> list[str]:
    """Boilerplate gives itself away in its first few words."""
    return block.text[:48].encode().translate(_PLAIN).decode().split()


@dataclass(frozen=True)
class Hints:
    """Log-odds of being content."""

    path: list[float]  # of each box, by its names and those of the boxes around it
    text: list[float]  # of each block, by its words


def hints_of(outline: Outline, names: Mapping[str, float], words: Mapping[str, float]) -> Hints:
    path: list[float] = []
    known: dict[tuple[str, str], float] = {}  # pages repeat their class names many times
    for box in outline.boxes:
        key = box.tag, box.names
        if (score := known.get(key)) is None:
            score = known[key] = sum(filter(None, map(names.get, name_words(*key))))
        path.append(score + INHERITED * path[box.parent.number] if box.parent else score)
    text = [sum(filter(None, map(words.get, text_words(block)))) for block in outline.blocks]
    return Hints(path, text)
