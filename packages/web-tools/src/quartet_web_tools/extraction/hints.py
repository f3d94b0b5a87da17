"""The first of two scoring steps: what a block's own words and its boxes' names suggest.

Each word has a learned weight: `comment` in a class name or `subscribe` in the text counts
against a block, and `entry` or `description` for it.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from quartet_web_tools.extraction.blocks import Block, Outline

INHERITED = 0.8  # the share of a box's score that passes to the boxes inside it
_NAME_WORD = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")
_TEXT_WORD = re.compile(r"[^\W\d_]+|\d|[$€£©|:?%]")


def name_words(tag: str, names: str) -> set[str]:
    return {f"<{tag}>", *map(str.lower, _NAME_WORD.findall(names[:120]))}


def text_words(block: Block) -> list[str]:
    """Boilerplate gives itself away in its first few words."""
    return _TEXT_WORD.findall(block.text[:48].lower())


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
