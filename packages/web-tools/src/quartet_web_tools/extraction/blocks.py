"""Cut a page's text into blocks, the smallest units that can be left out.

A block is a paragraph, a heading, a list, a data table or a listing of code. A box is an
element that holds blocks. Nothing here recurses, because pages nest deeper than Python does.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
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
    # What it holds directly, and not in a box inside it:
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


class Outline:
    def __init__(self, boxes: list[Box], blocks: list[Block]) -> None:
        self.boxes = boxes
        self.blocks = blocks
        self._homes = [block.box.number for block in blocks]
        self._upwards = [(box.number, box.parent.number) for box in reversed(boxes) if box.parent]
        self.sizes = self.totals([block.size for block in blocks])
        self.link_sizes = self.totals([block.link_size for block in blocks])
        self.pictures = self._add_upwards([box.pictures for box in boxes])
        self.code = self._add_upwards([box.has_code for box in boxes])
        self.fields = self._add_upwards([box.fields for box in boxes])

    def totals(self, values: Iterable[float]) -> list[float]:
        """Given a value for each block, the sum inside each box."""
        totals: list[float] = [0] * len(self.boxes)
        for box, value in zip(self._homes, values, strict=True):
            totals[box] += value
        return self._add_upwards(totals)

    def _add_upwards(self, totals: list[float]) -> list[float]:
        for box, parent in self._upwards:
            totals[parent] += totals[box]
        return totals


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
        block = blocks[-1]
        block.nodes.append(node)
        texts[-1].append(text)
        size = len(text if text.isascii() else text.encode()) + 1
        block.size += size
        if in_link:
            block.link_size += size
    for block, parts in zip(blocks, texts, strict=True):
        block.text = " ".join(parts)
    for node in body.css("img, input"):
        if node.tag == "img":
            finder.box_around(node).pictures += 1
        elif node.attrs.get("type") not in ("hidden", "checkbox", "radio"):  # tabs use the last two
            finder.box_around(node).fields += 1
    return Outline(finder.boxes, blocks)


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
            box.id = (attributes.get("id") or "")[:_LONGEST_NAME]
            box.role = (attributes.get("role") or attributes.get("itemprop") or "")[:_LONGEST_NAME]
        box.has_code = tag == "pre"
        box.is_whole = tag == "pre" or (tag == "table" and is_data_table(node))
        self.boxes.append(box)
        return box
