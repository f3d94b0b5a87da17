"""Cut a page's text into blocks, the units that are kept or dropped whole.

A block is a paragraph, a heading, a list, a data table or a listing of code. A box is an
element that holds blocks. Nothing here recurses, because pages nest deeper than Python does.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from quartet_web_tools.extraction.tables import is_data_table
from quartet_web_tools.extraction.tags import BLOCK_TAGS

_LISTS = frozenset({"ul", "ol"})
_PARTS_OF_A_LIST = _LISTS | {"li", "p"}
_HEADLINE_BONUS = {"h1": 0.6, "h2": 0.1}


@dataclass(slots=True, eq=False)
class Box:
    node: LexborNode
    tag: str
    names: str  # what the author called it: class, id, role and itemprop
    parent: "Box | None"
    number: int  # its place in Outline.boxes, where a parent comes before its children
    is_whole: bool  # nothing inside it starts another block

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


@dataclass(slots=True)
class Outline:
    boxes: list[Box]
    blocks: list[Block]
    headline: int  # the index of the block that best repeats the page's title

    def totals(self, values: Iterable[float]) -> list[float]:
        """Given a value for each block, the sum inside each box."""
        totals = [0.0] * len(self.boxes)
        for block, value in zip(self.blocks, values, strict=True):
            totals[block.box.number] += value
        for box in reversed(self.boxes):
            if box.parent:
                totals[box.parent.number] += totals[box.number]
        return totals


def _names_of(node: LexborNode) -> str:
    attributes = node.attributes
    names = attributes.get("class") or ""
    if len(attributes) > bool(names):
        for key in ("id", "role", "itemprop"):
            if key in attributes:
                names = f"{names} {attributes[key]}"
        if attributes.get("aria-hidden") == "true":
            names += " ariahidden"
    return names


def outline_of(body: LexborNode, title: str) -> Outline:
    root = Box(body, "body", "", None, 0, False)
    boxes, blocks = [root], []
    places = {body.mem_id: (root, False)}  # each element's box, and whether it is in a link
    texts: list[list[str]] = []
    block = Block(root, [])
    for node in body.traverse(include_text=True, skip_empty=True):
        if not node.is_text_node or not (text := (node.text_content or "").strip()):
            continue
        # Climbing from the text spares a look at the many elements that hold none.
        unplaced = []
        element = node.parent
        while element is not None and element.mem_id not in places:
            unplaced.append(element)
            element = element.parent
        assert element is not None
        box, in_link = places[element.mem_id]
        for element in reversed(unplaced):
            tag = element.tag or ""
            if tag == "a" or tag == "button":
                in_link = True
            elif (
                tag in BLOCK_TAGS
                and not box.is_whole
                and not (box.tag in _LISTS and tag in _PARTS_OF_A_LIST)
            ):
                is_whole = tag == "pre" or (tag == "table" and is_data_table(element))
                box = Box(element, tag, _names_of(element), box, len(boxes), is_whole)
                boxes.append(box)
            places[element.mem_id] = box, in_link
        if box is not block.box or not blocks:
            block = Block(box, [])
            blocks.append(block)
            texts.append([])
        block.nodes.append(node)
        texts[-1].append(text)
        size = len(text.encode()) + 1
        block.size += size
        if in_link:
            block.link_size += size
    for block, parts in zip(blocks, texts, strict=True):
        block.text = " ".join(parts)
    return Outline(boxes, blocks, _headline(blocks, title.lower()))


def _headline(blocks: list[Block], title: str) -> int:
    def likeness(index: int) -> float:
        text, tag = blocks[index].text, blocks[index].box.tag
        in_title = len(text) <= len(title) and text.lower() in title
        return (len(text) / len(title) if in_title else 0) + _HEADLINE_BONUS.get(tag, 0)

    return max(range(len(blocks)), key=likeness, default=0)
