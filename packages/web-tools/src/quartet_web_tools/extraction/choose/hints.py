"""The first of two scoring steps: what a passage's names, words and shape suggest.

Each clue has a learned weight: `comment` in a class name or `subscribe` in the text counts
against a passage, and `entry` or `description` for it.
"""

import math
import re
import string
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from quartet_web_tools.extraction.blocks import Box
from quartet_web_tools.extraction.choose.passages import Layout, Passage

INHERITED = 0.8  # the share of a template's score that passes to the templates inside it
_NAME_WORD = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")
_LETTERS = bytes(byte if chr(byte) in string.ascii_lowercase else 32 for byte in range(256))
# Lower case, every digit a zero, and most punctuation a space.
_PLAIN = bytes.maketrans(
    (string.ascii_uppercase + string.digits + ".,;!()-/\"'").encode(),
    (string.ascii_lowercase + "0" * 10 + " " * 10).encode(),
)


def name_clues(box: Box) -> set[str]:
    clues = words_in_names(f"{box.classes} {box.id} {box.role}")
    clues.add(f"<{box.tag}>")
    return clues


def words_in_names(names: str) -> set[str]:
    """`postShare-bar` has three."""
    if names.islower():  # there is no camel case to split, and bytes translate fastest
        return set(names.encode().translate(_LETTERS).decode().split())
    return set(map(str.lower, _NAME_WORD.findall(names)))


def text_clues(passage: Passage) -> set[str]:
    """The first few words, which give furniture away, and the passage's rough measures."""
    opening = " ".join([block.text[:48] for block in passage.blocks[:2]])
    count = len(passage.blocks)
    return {
        *opening.encode().translate(_PLAIN).decode().split(),
        f"SIZE{(passage.size // count).bit_length()}",
        f"COUNT{count.bit_length()}",
        f"LINKS{4 * passage.link_size // passage.size}",
    }


@dataclass(frozen=True)
class Hints:
    """Log-odds of being content."""

    own: list[float]  # of each template, by its names
    path: list[float]  # of each template, by its names and those of the templates around it
    passages: list[float]  # of each passage, by all of its clues


def hints_of(layout: Layout, names: Mapping[str, float], words: Mapping[str, float]) -> Hints:
    own = [_weigh(name_clues(template.box), names) for template in layout.templates]
    path: list[float] = []
    for template, score in zip(layout.templates, own, strict=True):
        path.append(score + INHERITED * path[template.parent.number] if template.parent else score)
    passages = [path[p.template.number] + _weigh(text_clues(p), words) for p in layout.passages]
    return Hints(own, path, passages)


def _weigh(clues: Iterable[str], weights: Mapping[str, float]) -> float:
    return math.fsum(filter(None, map(weights.get, clues)))  # exact, so a set's order is no matter
