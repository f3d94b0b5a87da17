"""Take one page through the steps of extraction, and say why if nothing can be read."""

import functools
from dataclasses import dataclass, replace

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from quartet_web_tools.extraction import fragments, head, json_ld, threads, unseen
from quartet_web_tools.extraction.addresses import Addresses
from quartet_web_tools.extraction.authorship import authorship_of
from quartet_web_tools.extraction.blocks import Outline, outline_of
from quartet_web_tools.extraction.callouts import find_callouts
from quartet_web_tools.extraction.choose.model import trained_model
from quartet_web_tools.extraction.choose.pruning import prune
from quartet_web_tools.extraction.choose.selection import choose
from quartet_web_tools.extraction.declared import declared_text, product_facts
from quartet_web_tools.extraction.errors import UnreadablePage
from quartet_web_tools.extraction.nesting import check_nesting
from quartet_web_tools.extraction.rendering import render
from quartet_web_tools.extraction.shells import why_a_stand_in
from quartet_web_tools.extraction.write.markdown import write_markdown

# Menus aside, it is much to leave out a quarter as many characters as are kept, within these.
_NEVER_MUCH, _ALWAYS_MUCH = 500, 2_000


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

    # These come first, since reading the body removes its scripts and menus.
    things = json_ld.things_of(page)
    author, published = authorship_of(page, things)
    next_page = head.next_page_of(page, addresses, url)
    try:
        body = _Body(page, title, addresses, whole)
        content = body.read(addresses if links else None, fragment)
        paragraphs = [content.markdown, *product_facts(things, content.markdown)]
    except UnreadablePage as reason:
        if refresh:
            return Extracted(title, "", refresh.target)
        if not (declared := declared_text(things)):
            raise
        content, paragraphs = Extracted(title, ""), [str(reason), *declared]
    markdown = "\n\n".join(paragraphs)
    return replace(
        content, markdown=markdown, author=author, published=published, next_page=next_page
    )


def visible_outline(body: LexborNode) -> tuple[Outline, list[LexborNode]]:
    """The outline of a rendered page without its menus and hidden parts, and those parts."""
    removed = unseen.remove_hidden(body) + unseen.remove_menus(body)
    outline = outline_of(body)
    if outline.blocks:
        return outline, removed
    for node in removed:  # a page of nothing but a menu, or a <noscript>, is just that
        body.insert_child(node, move=True)
    return outline_of(body), []


class _Body:
    """A page's text. Each step changes the page's tree, so it can be read only once."""

    def __init__(
        self, page: LexborHTMLParser, title: str, addresses: Addresses, whole: bool
    ) -> None:
        if page.body is None:
            frames = (addresses.target(frame.attrs.get("src")) for frame in page.tags("frame")[:10])
            raise UnreadablePage(
                f"The page has no text, only frames: {' '.join(filter(None, frames))}"
            )
        self.node, self.title, self.whole = page.body, title, whole
        has_scripts = page.css_first("script:not([type*=json])") is not None
        render(self.node)
        self.outline, self.removed = (
            (outline_of(self.node), []) if whole else visible_outline(self.node)
        )
        if reason := why_a_stand_in(page, self.outline, title, has_scripts):
            raise UnreadablePage(reason)

    def read(self, links: Addresses | None, fragment: str) -> Extracted:
        fragment_texts = fragments.texts_at(self.node, fragment)
        callouts = find_callouts(self.outline)
        authors = threads.find_authors(self.node)
        replies = threads.find_replies(authors)

        blocks = self.outline.blocks
        keep = [True] * len(blocks)
        if blocks and not self.whole:
            keep = choose(self.outline, self.title, trained_model(), callouts)
            threads.keep_bylines(authors, blocks, keep)
            prune(self.outline, keep)
        threads.mark_replies(replies)

        write = functools.partial(write_markdown, self.outline, callouts, links)
        if not (markdown := write()):
            raise UnreadablePage("The page has no text.")
        left_out, is_much = self._left_out(keep)
        start = fragments.offset_of(fragment_texts, write)
        return Extracted(
            self.title, markdown, start=start, left_out=left_out, much_left_out=is_much
        )

    def _left_out(self, keep: list[bool]) -> tuple[int, bool]:
        """How many characters are left out, and whether the reader should be told."""
        kept = prose = menus = 0
        for block, is_kept in zip(self.outline.blocks, keep, strict=True):
            if is_kept:
                kept += len(block.text)
            elif block.is_links:
                menus += len(block.text)
            else:
                prose += len(block.text)
        for node in self.removed:
            size = len(node.text(strip=True))
            if unseen.is_menu(node):
                menus += size
            else:
                prose += size
        is_mostly_links = menus > max(_ALWAYS_MUCH, 3 * kept)  # the links may be the point of it
        is_much = prose > min(max(kept / 4, _NEVER_MUCH), _ALWAYS_MUCH)
        return prose + menus, is_much or is_mostly_links
