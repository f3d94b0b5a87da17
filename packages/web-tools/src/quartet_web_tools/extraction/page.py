"""Take one page through the steps of extraction, and say why if nothing can be read."""

import contextlib
import gc
import re
from collections.abc import Iterator
from dataclasses import dataclass

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from quartet_web_tools.extraction import cleanup, head, selection
from quartet_web_tools.extraction.blocks import Outline, outline_of
from quartet_web_tools.extraction.callouts import find_callouts
from quartet_web_tools.extraction.errors import UnreadablePage
from quartet_web_tools.extraction.markdown import write_markdown
from quartet_web_tools.extraction.model import trained_model
from quartet_web_tools.extraction.nesting import check_nesting
from quartet_web_tools.extraction.tags import MARGIN_TAGS

_SHELL_SIZE = 400  # bytes; an application's shell has no more text than this
_ASKS_FOR_SCRIPTS = re.compile(
    r"(?:enable|turn on|activate|allow|requires?|needs?|without) (?:javascript|js)\b"
    r"|javascript (?:is |must be |appears to be |seems to be )?(?:required|disabled|enabled|not)"
    r"|javascript ?(?:を有効|が無効|aktivieren)|(?:activ\w+|habilit\w+|启用|включите) ?javascript",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(r"(?:loading|please wait|just a moment)\b.{0,30}", re.IGNORECASE)
_AROUND_CONTENT = MARGIN_TAGS | {"header", "noscript"}
_MOUNT_POINTS = "#root, #app, #__next, #__nuxt, app-root"


@dataclass(frozen=True)
class Extracted:
    title: str
    markdown: str
    redirect: str | None = None  # the target of a prompt meta refresh; there is then no Markdown


@contextlib.contextmanager
def _collector_paused() -> Iterator[None]:
    """Searching a page's many short-lived objects for cycles would take a tenth of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_collector_paused()
def extract(html: str, url: str) -> Extracted:
    """Raises UnreadablePage if the page needs JavaScript, has no text or is past a limit."""
    check_nesting(html)
    page = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)
    title, links = head.title_of(page), head.links_of(page, url)
    redirect, only_without_scripts = head.redirect_of(page, links, url)
    if redirect and not only_without_scripts:
        return Extracted(title, "", redirect)
    if page.body is None:
        frames = filter(None, (links.target(f.attrs.get("src")) for f in page.tags("frame")[:10]))
        raise UnreadablePage(f"The page has no text, only frames: {' '.join(frames)}")

    has_scripts = page.css_first("script:not([type*=json])") is not None
    outline = read_outline(page, title)
    if _is_shell(page, outline, has_scripts):
        if redirect:
            return Extracted(title, "", redirect)
        raise UnreadablePage("The page needs JavaScript to show its content, and none is run here.")
    callouts = find_callouts(outline)
    if outline.blocks:
        scores = trained_model().score(outline)
        selection.prune(outline, selection.choose(outline, scores, callouts))
    if markdown := write_markdown(outline, callouts, links):
        return Extracted(title, markdown)
    if redirect:
        return Extracted(title, "", redirect)
    raise UnreadablePage("The page has no text.")


def read_outline(page: LexborHTMLParser, title: str) -> Outline:
    assert page.body is not None
    cleanup.remove_non_text(page.body)
    removed = cleanup.remove_unseen(page.body)
    outline = outline_of(page.body, title)
    if outline.blocks:
        return outline
    for node in removed:  # a page of nothing but a menu, or a <noscript>, is just that
        page.body.insert_child(node, move=True)
    return outline_of(page.body, title)


def _is_shell(page: LexborHTMLParser, outline: Outline, has_scripts: bool) -> bool:
    """Whether what little the page says is only a stand-in for what its scripts would add."""
    if outline.sizes[0] > _SHELL_SIZE:
        return False
    if any(_ASKS_FOR_SCRIPTS.search(block.text) for block in outline.blocks):
        return has_scripts or any(box.tag == "noscript" for box in outline.boxes)
    texts = [
        block.text
        for block in outline.blocks
        if not any(box.tag in _AROUND_CONTENT for box in block.box.lineage())
    ]
    is_unmounted = any(node.first_child is None for node in page.css(_MOUNT_POINTS))
    is_empty = is_unmounted and sum(map(len, texts)) < _SHELL_SIZE / 4
    return has_scripts and (is_empty or all(map(_PLACEHOLDER.fullmatch, texts)))
