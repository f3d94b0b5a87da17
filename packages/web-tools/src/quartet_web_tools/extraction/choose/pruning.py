"""Cut the blocks that were not chosen out of the page."""

from selectolax.lexbor import LexborNode

from quartet_web_tools.extraction.blocks import Box, Outline
from quartet_web_tools.extraction.tags import BLOCK_TAGS

_MOSTLY = 0.6
_MAY_SHOW_A_PICTURE = BLOCK_TAGS | {"img", "picture", "iframe", "video", "audio"}


def prune(outline: Outline, keep: list[bool]) -> None:
    kept = outline.sizes_of(keep)
    for block, is_kept in zip(outline.blocks, keep, strict=True):
        if not is_kept and kept[block.box.number]:
            for node in block.nodes:
                node.decompose(recursive=False)

    with_text = {box.node.mem_id for box in outline.boxes if kept[box.number]}
    for box in outline.boxes:
        if kept[box.number]:
            if kept[box.number] < _MOSTLY * box.size:
                _remove_pictures(box, with_text)
        elif box.parent and kept[box.parent.number]:
            _leave_a_gap(box.node)


def _remove_pictures(box: Box, with_text: set[int]) -> None:
    """A picture has no text to be judged by, so it goes when much of the text around it does."""
    for child in list(box.node.iter()):
        is_unjudged = child.tag in _MAY_SHOW_A_PICTURE and child.mem_id not in with_text
        if is_unjudged and child.tag != "li" and not child.text(strip=True):
            _leave_a_gap(child)


def _leave_a_gap(node: LexborNode) -> None:
    """The space keeps the words on either side apart."""
    node.insert_before(" ")
    node.decompose(recursive=False)
