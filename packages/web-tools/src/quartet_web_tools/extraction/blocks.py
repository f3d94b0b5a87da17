"""Cut a page's text into blocks, the smallest units that can be left out.

A block is a paragraph, a heading, a list, a data table or a listing of code. A box is an
element that holds blocks. Nothing here recurses, because pages nest deeper than Python does.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress
from typing import Any

from selectolax.lexbor import LexborNode

from quartet_web_tools.extraction.tables import is_data_table
from quartet_web_tools.extraction.tags import BLOCK_TAGS, CODE_TAGS, HEADING_LEVELS

_LISTS = frozenset({"ul", "ol"})
_PARTS_OF_A_LIST = _LISTS | {"li", "p"}
_LONGEST_NAME = 120
_SENTENCE_ENDS = tuple('.!?:"”。！？।؟')


@dataclass(slots=True, eq=False)
class Box:
    node: LexborNode
    tag: str
    parent: "Box | None"
    number: int  # its place in Outline.boxes, where a parent comes before its children
    first_block: int  # a place in Outline.blocks
    classes: str = ""
    id: str = ""
    role: str = ""  # its ARIA role, or else its microdata property
    is_whole: bool = False  # nothing inside it starts another block
    # In it and in the boxes inside it:
    size: int = 0
    link_size: int = 0
    has_code: bool = False
    pictures: int = 0
    fields: int = 0  # of a form

    def lineage(self) -> Iterator["Box"]:
        """This box and each one around it, from the inside out."""
        box: Box | None = self
        while box:
            yield box
            box = box.parent


@dataclass(slots=True, eq=False)
class Block:
    box: Box
    nodes: list[LexborNode]  # its text nodes
    text: str = ""
    size: int = 0  # in UTF-8 bytes, which weigh Chinese and English prose about alike
    link_size: int = 0  # the part of `size` that is in links and buttons

    @property
    def is_links(self) -> bool:
        return self.link_size > self.size / 2

    @property
    def is_heading(self) -> bool:
        return self.box.tag in HEADING_LEVELS

    @property
    def ends_a_sentence(self) -> bool:
        return self.text.endswith(_SENTENCE_ENDS)


@dataclass(frozen=True, slots=True)
class Outline:
    boxes: list[Box]  # the first is the body
    blocks: list[Block]

    def sizes_of(self, chosen: list[bool]) -> list[int]:
        """For each box, the size of the chosen blocks inside it."""
        sizes = [0] * len(self.boxes)
        for block in compress(self.blocks, chosen):
            sizes[block.box.number] += block.size
        for box in compress(reversed(self.boxes), reversed(sizes)):
            if box.parent:
                sizes[box.parent.number] += sizes[box.number]
        return sizes


def outline_of(body: LexborNode) -> Outline:
    """Go through the text nodes, and start a new block whenever the box around them changes."""
    finder = _BoxFinder(body)
    blocks = finder.blocks
    texts: list[list[str]] = []
    for node in body.traverse(include_text=True, skip_empty=True):
        if not (text := node.text_content) or not (text := text.strip()):
            continue
        box, in_link = finder.place_of(node)
        if not blocks or box is not blocks[-1].box:
            blocks.append(Block(box, []))
            texts.append([])
        blocks[-1].nodes.append(node)
        texts[-1].append(text)
        if in_link:
            blocks[-1].link_size += len(text.encode()) + 1
    for block, parts in zip(blocks, texts, strict=True):
        block.text = " ".join(parts)
        block.size = len(block.text.encode()) + 1
    _measure_boxes(body, finder)
    return Outline(finder.boxes, blocks)


def _measure_boxes(body: LexborNode, finder: "_BoxFinder") -> None:
    for block in finder.blocks:
        block.box.size += block.size
        block.box.link_size += block.link_size
    for node in body.css("img, input"):
        if node.tag == "img":
            finder.box_around(node).pictures += 1
        elif node.attrs.get("type") not in ("hidden", "checkbox", "radio"):  # tabs use the last two
            finder.box_around(node).fields += 1
    for box in reversed(finder.boxes):
        if parent := box.parent:
            parent.size += box.size
            parent.link_size += box.link_size
            parent.has_code |= box.has_code
            parent.pictures += box.pictures
            parent.fields += box.fields


class _BoxFinder:
    """Makes boxes by climbing from the text, which skips the many elements that hold none."""

    def __init__(self, body: LexborNode) -> None:
        self.boxes = [Box(body, "body", None, 0, 0)]
        self.blocks: list[Block] = []
        self._places = {body.mem_id: (self.boxes[0], False)}

    def place_of(self, text: LexborNode) -> tuple[Box, bool]:
        """The box of a text node, and whether the text is in a link."""
        places = self._places
        unplaced = []
        element: Any = text.parent  # never None, since the climb ends at the body
        while (identity := element.mem_id) not in places:
            unplaced.append((identity, element))
            element = element.parent
        place = places[identity]
        while unplaced:
            identity, element = unplaced.pop()
            box, in_link = place
            tag = element.tag
            if tag in BLOCK_TAGS:
                is_list_part = box.tag in _LISTS and tag in _PARTS_OF_A_LIST
                if not box.is_whole and not is_list_part:
                    place = self._add_box(element, tag, box), in_link
            elif tag == "button" or (tag == "a" and "href" in element.attrs):
                place = box, True
            elif tag in CODE_TAGS:
                box.has_code = True
            places[identity] = place
        return place

    def box_around(self, node: LexborNode) -> Box:
        """The nearest box with text. Call this only when all of the text has been placed."""
        unplaced = []
        element: Any = node.parent
        while (identity := element.mem_id) not in self._places:
            unplaced.append(identity)
            element = element.parent
        place = self._places[identity]
        for identity in unplaced:
            self._places[identity] = place
        return place[0]

    def _add_box(self, node: LexborNode, tag: str, parent: Box) -> Box:
        box = Box(node, tag, parent, len(self.boxes), len(self.blocks))
        if attributes := node.attributes:
            box.classes = (attributes.get("class") or "")[:_LONGEST_NAME]
            if box_id := attributes.get("id"):
                box.id = box_id[:_LONGEST_NAME]
            if role := attributes.get("role") or attributes.get("itemprop"):
                box.role = role[:_LONGEST_NAME]
        if tag == "pre":
            box.is_whole = box.has_code = True
        elif tag == "table":
            box.is_whole = is_data_table(node)
        self.boxes.append(box)
        return box
