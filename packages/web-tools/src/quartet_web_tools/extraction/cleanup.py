"""Remove from a parsed page what a reader never sees, before its content is chosen."""

import re

from selectolax.lexbor import LexborNode

from quartet_web_tools.extraction.formulas import spell_out
from quartet_web_tools.extraction.tags import MARGIN_TAGS

_NOT_TEXT = (
    "script, style, svg, template, iframe, object, canvas, video, audio, noembed, noframes,"
    "select, textarea, datalist, title, rp, math,"
    "td.linenos, td.gutter, td.rouge-gutter, td.lntd:first-child"  # line numbers beside code
)
_MAYBE_UNSEEN = "nav, footer, noscript, dialog, [hidden], [style*=none i], [style*=hidden i]"
_HIDING_STYLE = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.I)
# Tabs and accordions are hidden only until a click, and React streams content as id="S:1".
_SHOWN_LATER = re.compile(
    r"tab(?!le)|accordion|collaps|faq|answer|spoiler|mathml|until-found|\bS:\d", re.IGNORECASE
)
_SUBSTANTIAL = 200  # characters
_MOST_DOUBTFUL = 200  # each costs a look at all of its text


def remove_non_text(body: LexborNode) -> None:
    for template in body.css("template[shadowrootmode]"):
        _show_shadow_root(template)
    for icon in body.css("td svg"):
        _name_icon(icon)
    for node in reversed(body.css(_NOT_TEXT)):
        tag = node.tag
        if tag == "math" or (tag == "script" and "math/tex" in (node.attrs.get("type") or "")):
            spell_out(node)
        else:
            node.decompose(recursive=False)


def _show_shadow_root(template: LexborNode) -> None:
    """A browser shows a declared shadow root. Most hold a widget, but some hold the page."""
    for content in template.template_fragments()[:1]:
        if len(content.css("p, h1, pre")) >= 3:
            for child in list(content.iter(include_text=True)):
                template.insert_before(child)


def _name_icon(icon: LexborNode) -> None:
    """In a table, a tick or a cross is often all that a cell says."""
    title = icon.css_first("title")
    if name := icon.attrs.get("aria-label") or (title and title.text()):
        icon.insert_before(f" {name} ")


def remove_unseen(body: LexborNode) -> list[LexborNode]:
    """Take out menus and hidden elements, except those that hold the page's real content."""
    unseen = [node for node in body.css(_MAYBE_UNSEEN) if node.tag != "body" and _is_unseen(node)]
    if not unseen:
        return []
    around_content = _lineages(body.css("main, h1, article"))
    removed: list[LexborNode] = []
    doubtful: list[tuple[LexborNode, int]] = []
    for node in reversed(unseen):  # inner ones first, so that each is judged by its own text
        is_margin = node.tag in MARGIN_TAGS and node.mem_id not in around_content
        if not is_margin and len(doubtful) < _MOST_DOUBTFUL:
            size = len(node.text(strip=True))
            if size >= _SUBSTANTIAL or node.mem_id in around_content:
                doubtful.append((node, size))
                continue
        node.decompose(recursive=False)
        removed.append(node)

    if doubtful:
        # Nested ones count twice, which errs towards showing a page that is mostly hidden.
        visible = len(body.text(strip=True)) - sum(size for _, size in doubtful)
        for node, size in doubtful:
            if size <= visible * (0.5 if node.mem_id in around_content else 2):
                node.decompose(recursive=False)
                removed.append(node)
    return removed[::-1]


def _lineages(nodes: list[LexborNode]) -> set[int]:
    """The identities of these nodes and of all that are around them."""
    found = set()
    for start in nodes:
        node: LexborNode | None = start
        while node is not None and node.mem_id not in found:
            found.add(node.mem_id)
            node = node.parent
    return found


def _is_unseen(node: LexborNode) -> bool:
    if node.tag in ("nav", "noscript", "dialog"):
        return True
    if node.tag == "footer":
        return not _belongs_to_content(node)
    attributes = node.attributes
    if "hidden" not in attributes and not _HIDING_STYLE.search(attributes.get("style") or ""):
        return False
    names = " ".join(attributes.get(key) or "" for key in ("class", "id", "role", "hidden"))
    return attributes.get("role") != "region" and not _SHOWN_LATER.search(names)


def _belongs_to_content(footer: LexborNode) -> bool:
    """A quotation's footer names its source, and a post's its author."""
    around = footer.parent
    for _ in range(3):
        if around and around.tag in ("article", "blockquote", "figure", "li"):
            return True
        around = around and around.parent
    return False
