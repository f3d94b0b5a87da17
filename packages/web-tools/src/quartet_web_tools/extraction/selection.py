"""Turn the blocks' scores into a choice, and cut the rest out of the page."""

from selectolax.lexbor import LexborNode

from quartet_web_tools.extraction.blocks import Block, Box, Outline
from quartet_web_tools.extraction.callouts import callout_label
from quartet_web_tools.extraction.tags import BLOCK_TAGS, HEADING_LEVELS, MARGIN_TAGS

_MOSTLY = 0.6
_PLAUSIBLE = 0.15  # the score that suffices for a block in good company
_SHORT_PAGE = 600  # bytes of text; there is too little to judge, and little to save
_PROSE_TAGS = frozenset({"p", "ul", "ol", "dt", "dd", "blockquote", "summary", *HEADING_LEVELS})


def choose(outline: Outline, scores: list[float]) -> list[bool]:
    """Whether to keep each block. Leaving out a step or a warning is worse than a stray line,
    so rules add to what the scores choose and never take away."""
    blocks = outline.blocks
    threshold = _best_threshold(blocks, scores)
    keep = [score >= threshold for score in scores]
    size = outline.totals(block.size for block in blocks)
    kept = outline.totals(block.size * wanted for block, wanted in zip(blocks, keep, strict=True))

    # A box is inside the content if the nearest box with any kept text is mostly kept.
    inside: list[bool] = []
    in_margin: list[bool] = []
    in_callout: list[bool] = []
    for box in outline.boxes:
        n, parent = box.number, box.parent.number if box.parent else 0
        inside.append(kept[n] > _MOSTLY * size[n] if kept[n] else inside[parent])
        in_margin.append(n > 0 and (box.tag in MARGIN_TAGS or in_margin[parent]))
        in_callout.append(n > 0 and (in_callout[parent] or _is_lost_callout(box, inside, kept)))

    for index, block in enumerate(blocks):
        n, tag = block.box.number, block.box.tag
        keep[index] = (
            keep[index]
            or (size[0] < _SHORT_PAGE and not in_margin[n] and block.link_size < block.size / 2)
            or in_callout[n]
            or (inside[n] and tag in ("pre", "table"))
            or (inside[n] and tag in _PROSE_TAGS and scores[index] >= _PLAUSIBLE)
        )
    _keep_headings(outline, keep)
    return keep


def _is_lost_callout(box: Box, inside: list[bool], kept: list[float]) -> bool:
    assert box.parent
    parent = box.parent.number
    return bool(kept[parent] and inside[parent] and callout_label(box.tag, box.names))


def _best_threshold(blocks: list[Block], scores: list[float]) -> float:
    """The lowest score to keep, chosen so that the expected F1 is highest.

    On a page where nothing scores well, this still keeps the best that there is.
    """
    ranked = sorted(zip(scores, (block.size for block in blocks), strict=True), reverse=True)
    content = sum(score * size for score, size in ranked)
    best = (0.0, 0.0)
    found = taken = 0.0
    for score, size in ranked:
        found += score * size
        taken += size
        best = max(best, (found / (taken + content), score))
    return best[1]


def _keep_headings(outline: Outline, keep: list[bool]) -> None:
    blocks = outline.blocks
    if blocks[outline.headline].box.tag == "h1":
        keep[outline.headline] = True
    for index in reversed(range(len(blocks) - 1)):
        if keep[index + 1] and blocks[index].box.tag in HEADING_LEVELS:
            keep[index] = True


def prune(outline: Outline, keep: list[bool]) -> None:
    """Remove from the page every block that is not kept, and the pictures around it."""
    pairs = list(zip(outline.blocks, keep, strict=True))
    size = outline.totals(block.size for block in outline.blocks)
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
                if is_picture and child.mem_id not in with_text:
                    _leave_a_gap(child)


def _leave_a_gap(node: LexborNode) -> None:
    """The space keeps the words on either side apart."""
    node.insert_before(" ")
    node.decompose(recursive=False)
