"""Describe each passage by numbers: its text, the templates around it and its place in the page.

The model is trained on exactly these rows: after a change, run bench/extraction_train.py.

"Mass" is the amount of text that the hints expect to be content. It lets a passage be judged
by its company: a short line in the template that holds most of the mass is content too.
The "trunk" is the chain of templates that each hold over half of the page's mass.
"""

import math
from collections import Counter
from itertools import accumulate
from typing import NamedTuple

from quartet_web_tools.extraction.choose.hints import Hints
from quartet_web_tools.extraction.choose.passages import Layout, Passage, Template
from quartet_web_tools.extraction.tags import HEADING_LEVELS

Row = tuple[float, ...]
_KINDS = {**HEADING_LEVELS, "p": 8, "pre": 9, "table": 10, "blockquote": 11, "ul": 12, "ol": 12}
_OTHER_KIND = 7
_UNLIKELY = -2  # log-odds
_NEGLIGIBLE = 0.001  # of the mass
_LINK_DISCOUNT = 0.7
_MARGIN_WEIGHT = 0.1  # or the terms of sale in a dialog would outweigh the product


def probability(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds)) if log_odds > -30 else 1e-13


def features_of(layout: Layout, hints: Hints) -> dict[int, Row]:
    """By the passage's number. Half of all passages are small and plainly not content, and get
    no row."""
    page = _Page(layout, hints)
    return {
        number: page.describe(number, passage)
        for number, passage in enumerate(layout.passages)
        if hints.passages[number] > _UNLIKELY or page.shares[number] > _NEGLIGIBLE
    }


class _Place(NamedTuple):
    """Where a template is. A share is of the page's mass, and depths do not count wrappers."""

    group: Template  # the nearest one that holds several passages
    branch: Template  # the one by which it leaves the trunk
    fork_share: float  # in the template of the trunk where it leaves
    headline_share: float  # in the nearest template that also holds the headline
    heaviest_share: float  # in the nearest one that also holds the passage with the most mass
    steps_from_heaviest: int  # down from that one
    depth: int


class _Page:
    """The measures of a whole page, from which each passage's row is put together."""

    def __init__(self, layout: Layout, hints: Hints) -> None:
        self.layout = layout
        self.hints = hints
        passages = layout.passages
        self.size = layout.templates[0].size
        self.originality = _originality(layout)
        masses = list(map(_mass, passages, hints.passages, self.originality))
        self.mass = sum(masses)
        self.shares = [mass / self.mass for mass in masses]
        self.largest_share = max(self.shares)
        self.heaviest = passages[self.shares.index(self.largest_share)]
        self.progress = _progress(layout, self.shares)
        self.outside = _outside_landmarks(passages, self.shares)

        self.share_in = layout.totals(self.shares)
        self.blocks_in = layout.totals([len(passage.blocks) for passage in passages])
        self.headline = layout.template_of[layout.outline.blocks[layout.headline].box.number]
        self.places = self._places()
        self._summaries: dict[Template, Row] = {}

    def describe(self, number: int, passage: Passage) -> Row:
        template = passage.template
        first, last = passage.places[0], passage.places[-1]
        group, branch, *position = place = self.places[template.number]
        return (
            # Its text
            passage.size,
            passage.link_size / passage.size,
            _KINDS.get(passage.blocks[0].box.tag, _OTHER_KIND),
            sum([block.ends_a_sentence for block in passage.blocks]) / len(passage.blocks),
            self.originality[number],
            self.hints.passages[number],
            self.shares[number],
            self.shares[number] / self.largest_share,
            # Its place in the order of reading
            first - self.layout.headline,
            last - self.heaviest.places[-1],
            self.progress[first],
            self.progress[last + 1],
            self.progress[first] - self.progress[self.layout.headline],
            # Its place in the tree
            template.copies,
            self.hints.own[template.number],
            *position,
            place.depth - self.places[self.headline.number].depth,
            *[1 if name in template.landmarks else cost for name, cost in self.outside.items()],
            *self._summary(group),
            *self._summary(branch),
            # The page
            self.size,
            self.mass / self.size,
            self.largest_share,
        )

    def _summary(self, template: Template) -> Row:
        if template not in self._summaries:
            number, size = template.number, template.size
            first_block = self.layout.outline.blocks[template.box.first_block]
            self._summaries[template] = (
                self.share_in[number],
                self.share_in[number] * self.mass / size,
                template.link_size / size,
                self.blocks_in[number],
                self.hints.path[number],
                self.hints.own[number],
                template.fields,
                template.pictures * 1000 / size,
                _KINDS.get(first_block.box.tag, _OTHER_KIND),
            )
        return self._summaries[template]

    def _places(self) -> list[_Place]:
        root, *others = self.layout.templates
        count = self.layout.totals([1] * len(self.layout.passages))
        around_headline = set(self.headline.lineage())
        around_heaviest = set(self.heaviest.template.lineage())
        places = [_Place(root, root, 1, 1, 1, 0, 0)]
        for template in others:
            parent = template.parent or root
            outer = places[parent.number]
            if count[template.number] == count[parent.number]:  # the parent is only a wrapper
                places.append(outer)
                continue
            group = parent if count[template.number] == 1 else template
            _, branch, fork_share, headline_share, heaviest_share, steps, depth = outer
            if self.share_in[parent.number] > 0.5:
                branch, fork_share = template, self.share_in[parent.number]
            if template in around_headline:
                headline_share = self.share_in[template.number]
            if template in around_heaviest:
                heaviest_share = self.share_in[template.number]
            else:
                steps += 1
            shares = fork_share, headline_share, heaviest_share
            places.append(_Place(group, branch, *shares, steps, depth + 1))
        return places


def _mass(passage: Passage, log_odds: float, originality: float) -> float:
    size = passage.size - _LINK_DISCOUNT * passage.link_size
    weight = _MARGIN_WEIGHT if "margin" in passage.template.landmarks else 1
    return probability(log_odds) * size * weight * originality


def _originality(layout: Layout) -> list[float]:
    """For each passage, how much of its text is not repeated on the page, from 0 to 1."""
    repeats = Counter([block.text for block in layout.outline.blocks])
    return [
        sum([block.size / repeats[block.text] for block in passage.blocks]) / passage.size
        for passage in layout.passages
    ]


def _progress(layout: Layout, shares: list[float]) -> list[float]:
    """For each block, the share of the mass that comes before it."""
    by_block = [0.0] * len(layout.outline.blocks)
    for passage, share in zip(layout.passages, shares, strict=True):
        for place, block in zip(passage.places, passage.blocks, strict=True):
            by_block[place] = share * block.size / passage.size
    return list(accumulate(by_block, initial=0.0))


def _outside_landmarks(passages: list[Passage], shares: list[float]) -> dict[str, float]:
    """To be outside <main> counts against a passage only as far as the page's mass is inside."""
    outside = dict.fromkeys(("main", "article", "margin"), 0.0)
    for passage, share in zip(passages, shares, strict=True):
        for landmark in passage.template.landmarks:
            outside[landmark] -= share
    return outside
