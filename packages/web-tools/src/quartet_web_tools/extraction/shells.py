"""Recognize a page that only stands in for another: an application's shell, or a bot check."""

import re

from selectolax.lexbor import LexborHTMLParser

from quartet_web_tools.extraction.blocks import Block, Box, Outline
from quartet_web_tools.extraction.tags import MARGIN_TAGS

_LARGEST_SHELL = 400  # bytes of text, without its menus
_LARGEST_CHECK = 600
_ASKS_FOR_SCRIPTS = re.compile(
    r"(?:enable|turn on|activate|allow|requires?|needs?|without) (?:javascript|js)\b"
    r"|javascript (?:is |must be |appears to be |seems to be )?(?:required|disabled|enabled|not)"
    r"|javascript ?(?:を有効|が無効|aktivieren)|(?:activ\w+|habilit\w+|启用|включите) ?javascript",
    re.IGNORECASE,
)
_CHECKS_THE_VISITOR = re.compile(
    r"^just a moment|^attention required|checking (?:your browser|if the site connection)"
    r"|(?:verify|verifying|checking|confirm|prove|sure) (?:that )?you(?: are|.re) "
    r"(?:a |not a )?(?:human|person|robot|bot)|are you (?:a )?(?:human|robot)",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(r"(?:loading|please wait)\b.{0,30}", re.IGNORECASE)
_AROUND_CONTENT = MARGIN_TAGS | {"header", "noscript"}
_MOUNT_POINTS = "#root, #app, #__next, #__nuxt, app-root"

_NEEDS_SCRIPTS = "The page needs JavaScript to show its content, and none is run here."
_BOT_CHECK = "The page is a check for automated visitors, and not the page that was asked for."


def why_a_stand_in(page: LexborHTMLParser, outline: Outline, title: str, has_scripts: bool) -> str:
    """A message for the user, or "" if this is a real page. It quotes what little there is."""
    prose = sum([block.size for block in outline.blocks if block.ends_a_sentence])
    if prose > _LARGEST_CHECK:
        return ""
    # A menu that is never closed holds the content too, so paragraphs count wherever they are.
    content = outline.blocks if prose > _LARGEST_SHELL else _without_surroundings(outline)
    size = sum(block.size for block in content)
    text = " ".join(block.text for block in content)
    quotation = f' It shows only: "{" ".join(text.split())}"' if text else ""
    is_check = _CHECKS_THE_VISITOR.search(title) or _CHECKS_THE_VISITOR.search(text[:200])
    if has_scripts and size <= _LARGEST_CHECK and is_check:
        return _BOT_CHECK + quotation
    if size <= _LARGEST_SHELL and _is_shell(page, outline, content, has_scripts):
        return _NEEDS_SCRIPTS + quotation
    return ""


def _without_surroundings(outline: Outline) -> list[Block]:
    around: set[Box | None] = set()
    for box in outline.boxes:
        if box.tag in _AROUND_CONTENT or box.parent in around:
            around.add(box)
    return [block for block in outline.blocks if block.box not in around]


def _is_shell(
    page: LexborHTMLParser, outline: Outline, content: list[Block], has_scripts: bool
) -> bool:
    if any(_ASKS_FOR_SCRIPTS.search(block.text) for block in outline.blocks):
        return has_scripts or any(box.tag == "noscript" for box in outline.boxes)
    if not has_scripts:
        return False
    texts = [block.text for block in content if not block.is_heading]
    is_waiting = bool(texts) and all(map(_PLACEHOLDER.fullmatch, texts))
    is_unmounted = any(node.first_child is None for node in page.css(_MOUNT_POINTS))
    is_empty = is_unmounted and sum(block.size for block in content) < _LARGEST_SHELL / 4
    return not content or is_waiting or is_empty
