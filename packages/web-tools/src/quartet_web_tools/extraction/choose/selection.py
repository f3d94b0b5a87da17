"""Turn the blocks' scores into a choice, and cut the rest out of the page."""

import re

from selectolax.lexbor import LexborNode

from quartet_web_tools.extraction.blocks import Block, Box, Outline
from quartet_web_tools.extraction.choose.bylines import keep_bylines
from quartet_web_tools.extraction.tags import BLOCK_TAGS, HEADING_LEVELS

_MOSTLY = 0.6
_LONGEST_TRAILER = 20  # blocks
_PARAGRAPH = 120  # bytes; this much plain text is a paragraph in any tag
_NEAR = 10  # blocks
_LONGEST_PRICE = 60
_PRICE = re.compile(r"[$€£¥₹] ?\d|\d ?[€円]")
_SHORT_PAGE = 600  # bytes of text; there is too little to judge, and little to save
_PROSE_TAGS = frozenset(
    {"p", "ul", "ol", "dt", "dd", "blockquote", "pre", "table", *HEADING_LEVELS}
)


def choose(outline: Outline, scores: list[float], callouts: dict[int, str]) -> list[bool]:
    """Whether to keep each block. Leaving out a step or a warning is worse than a stray line,
    so rules add to what the scores choose and never take away."""
    blocks = outline.blocks
    threshold = _best_threshold(blocks, scores)
    keep = [score >= threshold for score in scores]
    size = outline.sizes
    kept = outline.totals(block.size * wanted for block, wanted in zip(blocks, keep, strict=True))

    # A box is inside the content if the nearest box with any kept text is mostly kept.
    inside: list[bool] = []
    kept_whole: list[bool] = []
    for box in outline.boxes:
        n, parent = box.number, box.parent.number if box.parent else 0
        inside.append(kept[n] > _MOSTLY * size[n] if kept[n] else inside[parent])
        is_callout = n in callouts and kept[parent] and inside[parent]
        is_quotation = box.tag == "blockquote" and (kept[n] or inside[n])
        kept_whole.append(bool(is_callout or is_quotation or (n and kept_whole[parent])))

    for index, block in enumerate(blocks):
        n, tag = block.box.number, block.box.tag
        in_margin = "margin" in block.box.landmarks
        beside_kept = inside[n] or (
            tag == "pre" and kept[(block.box.parent or block.box).number] > 0
        )
        keep[index] = (
            keep[index]
            or (size[0] < _SHORT_PAGE and not in_margin and block.link_size < block.size / 2)
            or kept_whole[n]
            or (beside_kept and tag in ("pre", "table") and block.link_size < block.size / 2)
        )
    _fill_gaps(outline, keep)
    _keep_price(outline, keep)
    _keep_headings(outline, keep)
    keep_bylines(outline, kept, keep)
    return keep


def _best_threshold(blocks: list[Block], scores: list[float]) -> float:
    """The lowest score to keep, chosen so that the expected F1 is highest.

    On a page where nothing scores well, this still keeps the best that there is.
    """
    ranked = sorted(zip(scores, (block.size for block in blocks), strict=True), reverse=True)
    content = sum(score * size for score, size in ranked)
    found = taken = best = threshold = 0.0
    for score, size in ranked:
        found += score * size
        taken += size
        if found / (taken + content) > best:
            best, threshold = found / (taken + content), score
    return threshold


def _fill_gaps(outline: Outline, keep: list[bool]) -> None:
    """Keep the paragraphs and lists that stand between kept ones in the same box."""
    gaps: dict[Box | None, list[int]] = {}
    for index, block in enumerate(outline.blocks):
        if block.box.tag not in _PROSE_TAGS and block.size - block.link_size < _PARAGRAPH:
            continue
        gap = gaps.get(block.box.parent)
        if keep[index]:
            for skipped in gap or ():
                keep[skipped] = True
            gaps[block.box.parent] = []
        elif gap is not None:
            gap.append(index)
    for gap in gaps.values():
        # What trails a text is most often clutter, but not one closing sentence, a run of full
        # paragraphs or pages of it.
        trailer = [outline.blocks[index] for index in gap]
        is_sentence = len(gap) == 1 and trailer[0].text.endswith((".", "。"))
        is_prose = len(gap) > 2 and all(b.size - b.link_size >= _PARAGRAPH for b in trailer)
        for skipped in gap if is_sentence or is_prose or len(gap) > _LONGEST_TRAILER else ():
            keep[skipped] = True


def _keep_price(outline: Outline, keep: list[bool]) -> None:
    """A product's price is the first one after its name."""
    for index in range(outline.headline, min(outline.headline + _NEAR, len(keep))):
        block = outline.blocks[index]
        if block.size < _LONGEST_PRICE and not block.link_size and _PRICE.search(block.text):
            keep[index] = True
            return


def _keep_headings(outline: Outline, keep: list[bool]) -> None:
    blocks = outline.blocks
    if blocks[outline.headline].box.tag == "h1":
        keep[outline.headline] = True
    for index in reversed(range(len(blocks) - 1)):
        block = blocks[index]
        if keep[index + 1] and (block.box.tag in HEADING_LEVELS or block.box.tag == "dt"):
            keep[index] = True


def prune(outline: Outline, keep: list[bool]) -> None:
    """Remove from the page every block that is not kept, and the pictures around it."""
    pairs = list(zip(outline.blocks, keep, strict=True))
    size = outline.sizes
    kept = outline.totals(block.size * wanted for block, wanted in pairs)
    for block, wanted in pairs:
        if not wanted and kept[block.box.number]:
            for node in block.nodes:
                node.decompose(recursive=False)
    for box in outline.boxes:
        if box.parent and not kept[box.number] and kept[box.parent.number]:
            _leave_a_gap(box.node)
    with_text = {box.node.mem_id for box in outline.boxes}
    for box in outline.boxes:
        if kept[box.number] and (kept[box.number] < _MOSTLY * size[box.number]):
            for child in list(box.node.iter()):
                is_picture = child.tag == "img" or child.tag in BLOCK_TAGS
                if is_picture and child.mem_id not in with_text and not child.text(strip=True):
                    _leave_a_gap(child)


def _leave_a_gap(node: LexborNode) -> None:
    """The space keeps the words on either side apart."""
    node.insert_before(" ")
    node.decompose(recursive=False)
