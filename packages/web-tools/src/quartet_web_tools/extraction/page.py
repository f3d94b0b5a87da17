"""Take one page through the steps of extraction, and say why if nothing can be read."""

import functools
import re
from dataclasses import dataclass

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from quartet_web_tools.extraction import cleanup, fragments, head
from quartet_web_tools.extraction.authorship import authorship_of
from quartet_web_tools.extraction.blocks import Outline, outline_of
from quartet_web_tools.extraction.callouts import find_callouts
from quartet_web_tools.extraction.choose import selection
from quartet_web_tools.extraction.choose.model import trained_model
from quartet_web_tools.extraction.errors import UnreadablePage
from quartet_web_tools.extraction.nesting import check_nesting
from quartet_web_tools.extraction.tags import MARGIN_TAGS
from quartet_web_tools.extraction.write.markdown import write_markdown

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
    author: str = ""
    published: str = ""
    next_page: str = ""
    start: int | None = None  # the offset of the line that the fragment points to
    left_out: int = 0  # characters of text that only the whole page has
    much_left_out: bool = False


def extract(
    html: str, url: str, *, whole: bool = False, links: bool = True, fragment: str = ""
) -> Extracted:
    """Raises UnreadablePage if the page needs JavaScript, has no text or is past a limit."""
    check_nesting(html)
    page = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)
    title, addresses = head.title_of(page), head.addresses_of(page, url)
    refresh = head.refresh_of(page, addresses, url)
    if refresh and not refresh.only_without_scripts:
        return Extracted(title, "", refresh.target)
    if page.body is None:
        frames = (addresses.target(f.attrs.get("src")) for f in page.tags("frame")[:10])
        raise UnreadablePage(f"The page has no text, only frames: {' '.join(filter(None, frames))}")

    author, published = authorship_of(page)
    next_page = head.next_page_of(page, addresses, url)
    has_scripts = page.css_first("script:not([type*=json])") is not None
    outline = read_outline(page, title, whole)
    if _is_shell(page, outline, has_scripts):
        if refresh:
            return Extracted(title, "", refresh.target)
        raise UnreadablePage("The page needs JavaScript to show its content, and none is run here.")
    texts = fragments.texts_at(page.body, fragment)
    callouts = find_callouts(outline)
    left_out = 0
    if outline.blocks and not whole:
        keep = selection.choose(outline, trained_model().score(outline), callouts)
        left_out = sum(
            len(b.text) for b, kept in zip(outline.blocks, keep, strict=True) if not kept
        )
        selection.prune(outline, keep)
    write = functools.partial(write_markdown, outline, callouts, addresses if links else None)
    if markdown := write():
        start = fragments.offset_of(texts, write)
        much = left_out > max(1000, len(markdown) / 2)
        return Extracted(title, markdown, None, author, published, next_page, start, left_out, much)
    if refresh:
        return Extracted(title, "", refresh.target)
    raise UnreadablePage("The page has no text.")


def read_outline(page: LexborHTMLParser, title: str, whole: bool = False) -> Outline:
    assert page.body is not None
    cleanup.remove_non_text(page.body)
    removed = [] if whole else cleanup.remove_unseen(page.body)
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
