"""Group a page's blocks into passages, the units that are judged together.

Pages are made from templates. Boxes with the same tag and names, inside the same template, are
copies of one template: the posts of a thread, the cards of a shop, the sections of a manual.
A paragraph, list or listing with no name of its own is simply part of the template around it.

A passage is all the text of one template, in all of its copies. So the paragraphs of an article
get one score, and a short or repeated one cannot fall out from among the others.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from quartet_web_tools.extraction.blocks import Block, Box, Outline
from quartet_web_tools.extraction.tags import HEADING_LEVELS, LANDMARKS, PROSE_TAGS

_DIGIT = re.compile(r"\d")
_HEADLINE_BONUS = {"h1": 0.6, "h2": 0.1}


@dataclass(slots=True, eq=False)
class Template:
    box: Box  # its first copy
    parent: "Template | None"
    number: int  # its place in Layout.templates, where a parent comes before its children
    landmarks: frozenset[str]  # those that it is in
    copies: int = 0
    # In all of its copies:
    size: int = 0
    link_size: int = 0
    pictures: int = 0
    fields: int = 0

    def add_copy(self, box: Box) -> None:
        self.copies += 1
        self.size += box.size
        self.link_size += box.link_size
        self.pictures += box.pictures
        self.fields += box.fields

    def lineage(self) -> Iterator["Template"]:
        template: Template | None = self
        while template:
            yield template
            template = template.parent


@dataclass(slots=True, eq=False)
class Passage:
    template: Template
    blocks: list[Block] = field(default_factory=list)
    places: list[int] = field(default_factory=list)  # of those blocks, in Outline.blocks
    size: int = 0
    link_size: int = 0


@dataclass(slots=True)
class Layout:
    outline: Outline
    templates: list[Template]
    template_of: list[Template]  # by the number of a box
    passages: list[Passage]
    headline: int  # the place of the block that best repeats the page's title

    def totals(self, values: Iterable[float]) -> list[float]:
        """Given a value for each passage, the sum inside each template."""
        totals: list[float] = [0] * len(self.templates)
        for passage, value in zip(self.passages, values, strict=True):
            totals[passage.template.number] += value
        for template in reversed(self.templates):
            if template.parent:
                totals[template.parent.number] += totals[template.number]
        return totals


def layout_of(outline: Outline, title: str) -> Layout:
    templates, template_of = _templates(outline)
    passages: dict[tuple[Template, bool], Passage] = {}
    for index, block in enumerate(outline.blocks):
        template = template_of[block.box.number]
        key = template, block.is_links  # a row of links is judged apart from the text around it
        if (passage := passages.get(key)) is None:
            passage = passages[key] = Passage(template)
        passage.places.append(index)
        passage.blocks.append(block)
        passage.size += block.size
        passage.link_size += block.link_size
    headline = _headline(outline.blocks, title.lower())
    return Layout(outline, templates, template_of, list(passages.values()), headline)


def _templates(outline: Outline) -> tuple[list[Template], list[Template]]:
    root = Template(outline.boxes[0], None, 0, frozenset())
    root.add_copy(root.box)
    known: dict[object, Template] = {None: root}
    template_of = [root]
    for box in outline.boxes[1:]:
        assert box.parent
        around = template_of[box.parent.number]
        if box.tag in PROSE_TAGS and not box.classes:
            template_of.append(around)
            continue
        key = _key_of(box, around)
        if (template := known.get(key)) is None:
            landmark = LANDMARKS.get(box.role) or LANDMARKS.get(box.tag)
            landmarks = around.landmarks | {landmark} if landmark else around.landmarks
            template = known[key] = Template(box, around, len(known), landmarks)
        template.add_copy(box)
        template_of.append(template)
    return list(known.values()), template_of


def _key_of(box: Box, around: Template) -> object:
    """What the copies of a template have in common."""
    # An id with a digit tells copies apart, as in "post-17". One without is a name.
    is_name = box.id and box.tag not in HEADING_LEVELS and not _DIGIT.search(box.id)
    if box.classes or is_name or box.tag in HEADING_LEVELS:
        return around, box.tag, box.classes, is_name and box.id
    return around, box.tag, box.parent


def _headline(blocks: list[Block], title: str) -> int:
    likeness = [_HEADLINE_BONUS.get(block.box.tag, 0.0) for block in blocks]
    for index, block in enumerate(blocks):
        if len(block.text) <= len(title) and block.text.lower() in title:
            likeness[index] += len(block.text) / len(title)
    return likeness.index(max(likeness))
