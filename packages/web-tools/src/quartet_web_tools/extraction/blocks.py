"""Cut a page's text into blocks, the units that are kept or dropped whole.

A block is a paragraph, a heading, a list, a data table or a listing of code. A box is an
element that holds blocks. Nothing here recurses, because pages nest deeper than Python does.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from selectolax.lexbor import LexborNode

from quartet_web_tools.extraction.tags import BLOCK_TAGS, LANDMARKS
from quartet_web_tools.extraction.write.tables import is_data_table

_LISTS = frozenset({"ul", "ol"})
_PARTS_OF_A_LIST = _LISTS | {"li", "p"}
_LONGEST_NAMES = 120
_HEADLINE_BONUS = {"h1": 0.6, "h2": 0.1}


@dataclass(slots=True, eq=False)
class Box:
    node: LexborNode
    tag: str
    names: str  # what the author called it: class, id, role and itemprop
    parent: "Box | None"
    number: int  # its place in Outline.boxes, where a parent comes before its children
    is_whole: bool  # nothing inside it starts another block
    landmarks: frozenset[str]  # those that it is in

    def lineage(self) -> Iterator["Box"]:
        """This box, then each box around it."""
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
    link_size: int = 0


class Outline:
    def __init__(self, boxes: list[Box], blocks: list[Block], headline: int) -> None:
        self.boxes = boxes
        self.blocks = blocks
        self.headline = headline  # the index of the block that best repeats the page's title
        self._homes = [block.box.number for block in blocks]
        self._upwards = [(box.number, box.parent.number) for box in reversed(boxes) if box.parent]
        self.sizes = self.totals([block.size for block in blocks])

    def totals(self, values: Iterable[float]) -> list[float]:
        """Given a value for each block, the sum inside each box."""
        totals = [0.0] * len(self.boxes)
        for box, value in zip(self._homes, values, strict=True):
            totals[box] += value
        for box, parent in self._upwards:
            totals[parent] += totals[box]
        return totals


def _box_of(node: LexborNode, tag: str, parent: Box, number: int) -> Box:
    attributes = node.attributes
    names = attributes.get("class") or ""
    if len(attributes) > bool(names):
        for key in ("id", "role", "itemprop"):
            if key in attributes:
                names = f"{names} {attributes[key]}"
    is_whole = tag == "pre" or (tag == "table" and is_data_table(node))
    landmark = LANDMARKS.get(attributes.get("role") or tag)
    landmarks = parent.landmarks | {landmark} if landmark else parent.landmarks
    return Box(node, tag, names[:_LONGEST_NAMES], parent, number, is_whole, landmarks)


def outline_of(body: LexborNode, title: str) -> Outline:
    root = Box(body, "body", "", None, 0, False, frozenset())
    boxes = [root]
    blocks: list[Block] = []
    places = {body.mem_id: (root, False)}  # each element's box, and whether it is in a link
    texts: list[list[str]] = []
    block = Block(root, [])
    for node in body.traverse(include_text=True, skip_empty=True):
        if not (text := node.text_content) or not (text := text.strip()):
            continue
        # Climbing from the text spares a look at the many elements that hold none.
        unplaced = []
        element: Any = node.parent  # never None, since the climb ends at the body
        while (identity := element.mem_id) not in places:
            unplaced.append((identity, element))
            element = element.parent
        box, in_link = places[identity]
        while unplaced:
            identity, element = unplaced.pop()
            tag = element.tag
            if tag == "a" or tag == "button":
                in_link = True
            elif (
                tag in BLOCK_TAGS
                and not box.is_whole
                and not (box.tag in _LISTS and tag in _PARTS_OF_A_LIST)
            ):
                box = _box_of(element, tag, box, len(boxes))
                boxes.append(box)
            places[identity] = box, in_link
        if box is not block.box or not blocks:
            block = Block(box, [])
            blocks.append(block)
            texts.append([])
        block.nodes.append(node)
        texts[-1].append(text)
        size = len(text if text.isascii() else text.encode()) + 1
        block.size += size
        if in_link:
            block.link_size += size
    for block, parts in zip(blocks, texts, strict=True):
        block.text = " ".join(parts)
    return Outline(boxes, blocks, _headline(blocks, title.lower()))


def _headline(blocks: list[Block], title: str) -> int:
    likeness = [_HEADLINE_BONUS.get(block.box.tag, 0.0) for block in blocks]
    for index, block in enumerate(blocks):
        if len(block.text) <= len(title) and block.text.lower() in title:
            likeness[index] += len(block.text) / len(title)
    return likeness.index(max(likeness)) if blocks else 0
