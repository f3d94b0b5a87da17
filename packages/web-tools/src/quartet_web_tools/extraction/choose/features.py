"""Describe each block by numbers: its text, the boxes around it and its place in the page.

The model is trained on exactly these rows: after a change, run bench/extraction_train.py.

"Mass" is the amount of text that the hints expect to be content. It lets a block be judged
by its company: a short line in the box that holds most of the mass is content too.
"""

import functools
import math
from collections import Counter
from itertools import accumulate
from typing import NamedTuple

from quartet_web_tools.extraction.blocks import Outline
from quartet_web_tools.extraction.choose.hints import Hints
from quartet_web_tools.extraction.tags import HEADING_LEVELS

Row = tuple[float, ...]
_KINDS = {**HEADING_LEVELS, "p": 8, "pre": 9, "table": 10, "blockquote": 11, "ul": 12, "ol": 12}
_SENTENCE_ENDS = tuple('.!?:"”。！？।؟')
_LINK_DISCOUNT = 0.7
_MARGIN_WEIGHT = 0.1  # or the terms of sale in a dialog would outweigh the product


def features_of(outline: Outline, hints: Hints) -> list[Row]:
    blocks = outline.blocks
    odds = [hints.path[b.box.number] + text for b, text in zip(blocks, hints.text, strict=True)]
    repeats = Counter(block.text for block in blocks)
    masses = [
        probability(odd)
        * (block.size - _LINK_DISCOUNT * block.link_size)
        * (_MARGIN_WEIGHT if "margin" in block.box.landmarks else 1)
        / repeats[block.text]
        for block, odd in zip(blocks, odds, strict=True)
    ]
    surroundings = _describe_boxes(outline, hints, masses)
    total_mass = sum(masses)
    progress = [mass / total_mass for mass in accumulate(masses, initial=0.0)]

    rows = []
    seen = set()
    for index, block in enumerate(blocks):
        rows.append(
            (
                block.size,
                block.size / len(block.nodes),
                block.link_size / block.size,
                _KINDS.get(block.box.tag, 7),
                block.text.endswith(_SENTENCE_ENDS),
                block.text in seen,
                odds[index],
                hints.text[index],
                index - outline.headline,
                progress[index],
                progress[index] - progress[outline.headline],
                *surroundings[block.box.number],
            )
        )
        seen.add(block.text)
    return rows


def probability(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds)) if log_odds > -30 else 1e-13


class _Place(NamedTuple):
    """Where a box is. The trunk is the chain of boxes that each hold over half the mass."""

    group: Row  # the nearest box around it that holds other blocks too
    branch: Row  # the box by which it leaves the trunk
    fork_share: float  # of the mass, in the trunk's box where it leaves
    headline_share: float  # of the mass, in the nearest box that also holds the headline
    depth: int  # wrappers aside


def _describe_boxes(outline: Outline, hints: Hints, masses: list[float]) -> dict[int, Row]:
    """The part of a row that all blocks of one box share, by the box's number."""
    blocks, boxes = outline.blocks, outline.boxes
    mass = outline.totals(masses)
    size = outline.sizes
    count = outline.totals([1] * len(blocks))
    wording = outline.totals(hints.text)
    around_headline = {box.number for box in blocks[outline.headline].box.lineage()}

    # An article's body is most often the box whose own children hold the most mass.
    direct = [0.0] * len(boxes)
    for block, block_mass in zip(blocks, masses, strict=True):
        direct[(block.box.parent or block.box).number] += block_mass
    most = max(direct)

    # Boxes cut from one template, such as a thread's posts or a shop's cards, share a fate.
    labels = [(box.tag, box.names) for box in boxes]
    templates = [(labels[box.number], box.parent and labels[box.parent.number]) for box in boxes]
    kin: dict[object, list[float]] = {}
    for template, box_mass, box_size in zip(templates, mass, size, strict=True):
        totals = kin.setdefault(template, [0, 0, 0])
        totals[0] += 1
        totals[1] += box_mass
        totals[2] += box_size

    @functools.cache
    def summary(n: int) -> Row:
        ratios = mass[n] / mass[0], mass[n] / size[n], wording[n] / count[n], direct[n] / most
        return (*ratios, count[n], kin[templates[n]][0], hints.path[n])

    places = [_Place(summary(0), summary(0), 1, 1, 0)]
    for box in boxes[1:]:
        assert box.parent
        n, parent = box.number, box.parent.number
        place = places[parent]
        on_trunk = mass[parent] > mass[0] / 2
        if count[n] < count[parent]:  # else it is only a wrapper
            place = _Place(
                summary(parent) if count[n] == 1 < count[parent] else place.group,
                summary(n) if on_trunk else place.branch,
                mass[parent] / mass[0] if on_trunk else place.fork_share,
                mass[n] / mass[0] if n in around_headline else place.headline_share,
                place.depth + 1,
            )
        places.append(place)

    # To be outside <main> counts against a block only as far as the page puts its mass inside.
    outside = dict.fromkeys(("main", "article", "margin"), 0.0)
    for block, block_mass in zip(blocks, masses, strict=True):
        for landmark in block.box.landmarks:
            outside[landmark] -= block_mass / mass[0]

    headline_depth = places[blocks[outline.headline].box.number].depth
    page = size[0], mass[0] / size[0], most / mass[0]
    rows = {}
    for n in {block.box.number for block in blocks}:
        group, branch, *position = places[n]
        position.append(places[n].depth - headline_depth)
        position += [1.0 if name in boxes[n].landmarks else outside[name] for name in outside]
        copies, kin_mass, kin_size = kin[templates[n]]
        family = copies, kin_mass / mass[0], kin_mass / kin_size
        rows[n] = (*(group if count[n] == 1 else summary(n)), *branch, *position, *family, *page)
    return rows
