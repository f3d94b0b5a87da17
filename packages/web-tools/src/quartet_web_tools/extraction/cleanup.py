"""Remove from a parsed page what a reader never sees, before its content is chosen."""

import re

from selectolax.lexbor import LexborNode

_NEVER_TEXT = (
    "script, style, svg, template, iframe, object, canvas, video, audio, noembed, noframes,"
    "select, textarea, datalist, title, rp"
)
_GUTTERS = "td.linenos, td.gutter, td.rouge-gutter, td.lntd:first-child"
_MAYBE_UNSEEN = "nav, noscript, dialog, [hidden], [style*=none i], [style*=hidden i]"
_HIDING_STYLE = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.I)
# Tabs and accordions are hidden only until a click, and React streams content as id="S:1".
_SHOWN_LATER = re.compile(
    r"tab(?!le)|accordion|collaps|faq|answer|spoiler|mathml|until-found|\bS:\d", re.IGNORECASE
)
_SUBSTANTIAL = 200  # characters
_DEEPEST_HIDING = 3


def remove_non_text(body: LexborNode) -> None:
    _spell_out_formulas(body)
    for node in body.css(_NEVER_TEXT):
        node.decompose(recursive=False)
    if body.css_first("td pre") is not None:
        for gutter in body.css(_GUTTERS):
            gutter.decompose(recursive=False)


def _spell_out_formulas(body: LexborNode) -> None:
    """Put a formula's TeX source in place of its glyphs, which make no sense in a row."""
    formulas = body.css("math, script[type^='math/tex']")
    for formula in reversed(formulas):
        attributes = formula.attributes
        source = formula if formula.tag == "script" else formula.css_first("[encoding*=tex]")
        if tex := " ".join((source.text() if source else attributes.get("alttext") or "").split()):
            stands_alone = attributes.get("display") == "block"
            formula.insert_before(f"$${tex}$$" if stands_alone else f"${tex}$")
            formula.decompose(recursive=False)
    for glyphs in body.css(".katex-html, .MathJax_Preview") if formulas else ():
        glyphs.decompose(recursive=False)


def remove_unseen(root: LexborNode, depth: int = 0) -> None:
    """Remove menus and hidden elements, except those that hold the page's real content."""
    unseen: list[tuple[LexborNode, int]] = []
    settled = {root.mem_id}
    for node in root.css(_MAYBE_UNSEEN):
        if node.mem_id not in settled and _is_unseen(node):
            unseen.append((node, len(node.text(strip=True))))
            settled.update(inner.mem_id for inner in node.css(_MAYBE_UNSEEN))
    visible = len(root.text(strip=True)) - sum(size for _, size in unseen)
    for node, size in unseen:
        if not _is_real_content(node, size, visible):
            node.decompose(recursive=False)
        elif depth < _DEEPEST_HIDING:
            remove_unseen(node, depth + 1)


def _is_unseen(node: LexborNode) -> bool:
    if node.tag in ("nav", "noscript", "dialog"):
        return True
    attributes = node.attributes
    if "hidden" not in attributes and not _HIDING_STYLE.search(attributes.get("style") or ""):
        return False
    names = " ".join(attributes.get(key) or "" for key in ("class", "id", "role", "hidden"))
    return attributes.get("role") != "region" and not _SHOWN_LATER.search(names)


def _is_real_content(node: LexborNode, size: int, visible: int) -> bool:
    if size > visible / 2 and node.css_first("main, h1, article") is not None:
        return True
    return not visible or (size >= _SUBSTANTIAL and size > 2 * visible and node.tag != "nav")
