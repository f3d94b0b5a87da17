"""Decide which blocks to keep. A stray line costs a reader little, and a lost one a wrong answer.

1. The model scores each passage. The best are the core of the content.
2. The region is the smallest box around the core and its headline. What is outside it goes.
3. The rest of the region is judged by rules, which can only add to the core:
   - Running text has no holes. A paragraph between two others stays, and so do code,
     definitions, tables, footnotes and warnings.
   - A document, such as a manual, keeps everything but what is recognizably furniture.
   - Other pages, such as news, crowd the region with rails and trailing sections. There, a
     part must stand inside the running text, and be more than links or a label.
4. Kept text keeps its heading, term or question, and a product its price.
"""

import re

from quartet_web_tools.extraction.blocks import Block, Outline
from quartet_web_tools.extraction.choose.model import Model
from quartet_web_tools.extraction.choose.parts import (
    Parts,
    Setting,
    is_label,
    is_links,
    is_paragraph,
    is_plain_paragraph,
    is_plain_sentence,
)
from quartet_web_tools.extraction.choose.passages import layout_of
from quartet_web_tools.extraction.choose.region import Region

_MOSTLY = 0.6
_SHORT_PAGE = 600  # bytes of text; there is too little to judge, and little to save
_NEAR = 10  # blocks
_LONGEST_PRICE = 60  # bytes
_PRICE = re.compile(r"[$€£¥₹] ?\d|\d ?[€円]")


def choose(outline: Outline, title: str, model: Model, callouts: dict[int, str]) -> list[bool]:
    """Whether to keep each block."""
    layout = layout_of(outline, title)
    region = Region(layout, model.score(layout))
    parts = Parts(region, callouts)
    blocks = outline.blocks
    others = [
        (place, block, parts.settings[block.box])
        for place, block in enumerate(blocks)
        if not region.in_core[place] and block.box in parts.settings
    ]
    is_document = _is_document(parts, [setting for _, _, setting in others])

    keep = list(region.in_core)
    for place, block, setting in others:
        keep[place] = _belongs_to_text(parts, place, block, setting) or (
            is_document and _belongs_to_document(parts, block, setting)
        )
    if outline.boxes[0].size < _SHORT_PAGE:
        for place, block in enumerate(blocks):
            in_margin = "margin" in layout.template_of[block.box.number].landmarks
            keep[place] = keep[place] or not (in_margin or block.is_links)
    _keep_price(blocks, layout.headline, keep)
    _keep_titles(parts, keep)
    _drop_last_title(blocks, keep)
    return keep


def _is_document(parts: Parts, others: list[Setting]) -> bool:
    """A document is a technical text, or one so plain that it has no picture and no furniture."""
    region = parts.region
    if region.box.has_code:
        return True
    if region.box.pictures:
        return False
    return not any(setting.is_furniture and not setting.essential for setting in others)


def _belongs_to_document(parts: Parts, block: Block, setting: Setting) -> bool:
    if setting.essential:
        return True
    # In a technical text, a few linked words are a name or a type. Elsewhere they are a button.
    is_button = is_label(block) and block.is_links and not parts.region.box.has_code
    return not (setting.is_furniture or parts.is_aside(setting) or is_button)


def _belongs_to_text(parts: Parts, place: int, block: Block, setting: Setting) -> bool:
    region, host = parts.region, setting.host
    is_between = region.is_between_core(place, host)
    in_running_text = region.has_running_text(host)
    is_mostly_core = region.core_sizes[host.number] > _MOSTLY * host.size
    if is_between and setting.has_code and not setting.is_teaser:
        return True  # whatever its box is called, such as "sidebar" or "deprecation-comment"
    if not in_running_text and not is_mostly_core:
        return False
    if setting.essential and (is_between or host.tag != "body"):
        return True
    if setting.named_as_furniture:
        return False
    if not is_between:
        return in_running_text and is_paragraph(block, setting) and is_plain_sentence(block)
    if in_running_text and is_paragraph(block, setting):
        return True
    if setting.is_furniture or parts.is_aside(setting) or is_links(block, setting):
        return False
    return not is_label(block) if in_running_text else is_plain_paragraph(block)


def _keep_price(blocks: list[Block], headline: int, keep: list[bool]) -> None:
    """A product's price is the first one after its name."""
    for place, block in enumerate(blocks[headline : headline + _NEAR], headline):
        if block.size < _LONGEST_PRICE and not block.link_size and _PRICE.search(block.text):
            keep[place] = True
            return


def _keep_titles(parts: Parts, keep: list[bool]) -> None:
    blocks, headline = parts.outline.blocks, parts.region.headline
    if blocks[headline].box.tag == "h1":
        keep[headline] = True
    for place in reversed(range(len(blocks) - 1)):
        if keep[place + 1] and not keep[place]:
            keep[place] = _introduces_text(blocks[place], parts.settings.get(blocks[place].box))


def _introduces_text(block: Block, setting: Setting | None) -> bool:
    """Whether it is the question, heading or term of the text that follows it."""
    is_teaser = setting is not None and setting.is_furniture and block.is_links
    if _opens_a_panel(block):
        return True
    if block.text.endswith(("?", "？", "؟")):
        return not is_teaser
    is_title = block.is_heading or block.box.tag in ("dt", "summary")
    return is_title and not is_teaser and not (setting and setting.named_as_furniture)


def _drop_last_title(blocks: list[Block], keep: list[bool]) -> None:
    """A closing heading such as "Related stories" goes when the text under it has gone."""
    last = len(keep) - 1 - keep[::-1].index(True)
    is_bare_title = blocks[last].is_heading and not blocks[last].is_links and last < len(keep) - 1
    if is_bare_title and any(keep[:last]):
        keep[last] = False


def _opens_a_panel(block: Block) -> bool:
    """As the title of an accordion does."""
    inner = block.nodes[0].parent
    elements = (inner, inner.parent) if inner else ()
    return any(each and each.is_element_node and "aria-expanded" in each.attrs for each in elements)
