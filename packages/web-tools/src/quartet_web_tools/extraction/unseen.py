"""Remove what a reader does not see, and the menus and footers that a page itself marks as such.

Pages misuse all of these: a <nav> that is never closed holds the article, and a page may be
hidden until its script has run. So an element that holds most of the page's text stays.
"""

import re

from selectolax.lexbor import LexborNode

_MAYBE_HIDDEN = "noscript, dialog, [hidden], [style*=none i], [style*=hidden i]"
_HIDING_STYLE = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.I)
# These are hidden only until a click. React streams content in elements with an id like "S:1".
_SHOWN_LATER = re.compile(
    r"tab(?!le)|accordion|collaps|faq|answer|spoiler|footnote|read-?_?more|mathml|until-found"
    r"|\bS:\d",
    re.IGNORECASE,
)
_MENUS = "nav, footer, [role=navigation], [role=contentinfo]"
_FOOTNOTES = "[role=doc-endnotes], [role=doc-footnote], [class*=footnote]"
_SUBSTANTIAL = 200  # characters
_MOST_NOTICES = 5
_MOST_DOUBTFUL = 200  # each costs a look at all of its text


def remove_hidden(body: LexborNode) -> list[LexborNode]:
    """Returns what it took out."""
    hidden = [node for node in body.css(_MAYBE_HIDDEN) if node.tag != "body" and _is_hidden(node)]
    if not hidden:
        return []
    around_content = _around_content(body)
    notices = _notices(hidden, around_content)
    hidden = [node for node in hidden if node.mem_id not in notices]
    removed: list[LexborNode] = []
    doubtful: list[tuple[LexborNode, int]] = []
    for node in reversed(hidden):  # inner ones first, so that each is judged by its own text
        size = len(node.text(strip=True)) if len(doubtful) < _MOST_DOUBTFUL else 0
        if size >= _SUBSTANTIAL or (size and node.mem_id in around_content):
            doubtful.append((node, size))
        else:
            node.decompose(recursive=False)
            removed.append(node)

    # Nested ones count twice, which errs towards showing a page that is mostly hidden.
    visible = len(body.text(strip=True)) - sum(size for _, size in doubtful) if doubtful else 0
    for node, size in doubtful:
        if size <= visible * (0.5 if node.mem_id in around_content else 2):
            node.decompose(recursive=False)
            removed.append(node)
    return removed[::-1]


def _notices(hidden: list[LexborNode], around_content: set[int]) -> set[int]:
    """A <noscript> beside little other content says why there is so little."""
    found = set()
    for node in [node for node in hidden if node.tag == "noscript"][:_MOST_NOTICES]:
        if node.parent is not None and node.parent.mem_id in around_content:
            size = len(node.text(strip=True))
            if size and len(node.parent.text(strip=True)) - size < _SUBSTANTIAL:
                found.add(node.mem_id)
    return found


def _is_hidden(node: LexborNode) -> bool:
    attributes = node.attributes
    if node.tag in ("noscript", "dialog"):
        return "open" not in attributes
    if "hidden" not in attributes and not _HIDING_STYLE.search(attributes.get("style") or ""):
        return False
    names = " ".join(attributes.get(key) or "" for key in ("class", "id", "role", "hidden"))
    is_panel = attributes.get("role") == "region" or _follows_its_button(node)
    return not is_panel and not _SHOWN_LATER.search(names)


def _follows_its_button(node: LexborNode) -> bool:
    """Whether the element before this one opens it, as a question opens its answer."""
    before = node.prev
    if before is not None and before.is_text_node:
        before = before.prev
    if before is None or not before.is_element_node:
        return False
    inner = next(before.iter(), before)
    return any(each.is_element_node and "aria-expanded" in each.attrs for each in (before, inner))


def remove_menus(body: LexborNode) -> list[LexborNode]:
    """Returns what it took out. Most of a page's elements are here, so the rest runs faster."""
    removed = []
    margins = [node for node in body.css(_MENUS) if node.tag != "body"]
    around_content = _around_content(body) if margins else set()
    for node in reversed(margins):
        is_content = _belongs_to_text if node.tag == "footer" else _is_table_of_contents
        if node.mem_id not in around_content and not is_content(node):
            node.decompose(recursive=False)
            removed.append(node)
    return removed[::-1]


def is_menu(node: LexborNode) -> bool:
    return node.tag in ("nav", "footer") or node.attrs.get("role") in ("navigation", "contentinfo")


def _is_table_of_contents(nav: LexborNode) -> bool:
    return nav.parent is not None and nav.parent.tag == "section"


def _belongs_to_text(footer: LexborNode) -> bool:
    """A quotation's footer names its source, a post's its author, and a text's has its notes."""
    around = footer.parent
    for _ in range(3):
        if around and around.tag in ("article", "blockquote", "figure", "li"):
            return True
        around = around and around.parent
    return footer.css_first(_FOOTNOTES) is not None


def _around_content(body: LexborNode) -> set[int]:
    """The identities of the elements that mark content, and of all that are around them."""
    found = set()
    for start in body.css("main, h1, article"):
        node: LexborNode | None = start
        while node is not None and node.mem_id not in found:
            found.add(node.mem_id)
            node = node.parent
    return found
