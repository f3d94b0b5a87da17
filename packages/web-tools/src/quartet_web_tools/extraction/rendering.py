"""Make a parsed page hold the text that a browser would show, with no script run.

Scripts and styles go. Formulas, diagrams, icons in tables, masked addresses and pictures that
load late are replaced by what they stand for. Code that only styles lay out becomes a <pre>.
"""

import re

from selectolax.lexbor import LexborNode

from quartet_web_tools.extraction.formulas import spell_out, spell_out_drawing

_NOT_TEXT = [
    *("script", "style", "svg", "template", "object", "canvas", "noembed", "noframes"),
    *("select", "textarea", "datalist", "title", "rp"),
]
_PLAYERS = ("iframe", "video", "audio")
_KEEPS_LINES = re.compile(r"white-space\s*:\s*pre(?P<wraps>-wrap)?(?![\w-])")
_CODE_BOX = re.compile(r"code|highlight|listing|source|syntax|fragment|cm-content", re.IGNORECASE)


def render(body: LexborNode) -> None:
    if body.css_first(", ".join(_REPLACEMENTS)) is not None:  # most pages have none of them
        for selector, replace in _REPLACEMENTS.items():
            for node in reversed(body.css(selector)):
                if node.tag != "body":
                    replace(node)
    for node in reversed(body.css(", ".join([*_NOT_TEXT, *_PLAYERS, "math", "noscript"]))):
        _render_element(node)


def _render_element(node: LexborNode) -> None:
    tag = node.tag
    if tag == "math" or (tag == "script" and "math/tex" in (node.attrs.get("type") or "")):
        spell_out(node)
    elif tag == "noscript":
        _show_late_picture(node)
    elif tag in _PLAYERS:
        _remove_fallback(node)
    else:
        node.decompose(recursive=False)


def _show_late_picture(noscript: LexborNode) -> None:
    """A picture that a script would load often has a plain copy in a <noscript> after it."""
    before = noscript.prev
    if before is not None and before.is_empty_text_node:
        before = before.prev
    picture = next(noscript.iter(), None)
    if picture is not None and picture.tag in ("img", "iframe"):
        if before is not None and before.tag == picture.tag:
            before.replace_with(picture)
        elif noscript.parent and noscript.parent.tag in ("figure", "picture", "p"):
            noscript.insert_before(picture)


def _remove_fallback(player: LexborNode) -> None:
    """The text inside a player is only for browsers that cannot play it."""
    for child in list(player.iter(include_text=True)):
        if child.tag != "source":
            child.decompose(recursive=False)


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


def _list_labels(drawing: LexborNode) -> None:
    """A diagram's lines cannot be shown, but its words can. A single label is a logo or an icon."""
    labels = [" ".join(label.text(separator=" ").split()) for label in drawing.css("text")]
    labels = [label for label in labels if label]
    if len(labels) > 1:
        drawing.insert_before(f" [Diagram with the labels: {'; '.join(labels)}] ")


def _remove_line_numbers(cell: LexborNode) -> None:
    if "".join(cell.text().split()).isdecimal():
        cell.decompose(recursive=False)


def _unmask_address(mask: LexborNode) -> None:
    """Cloudflare hides all that looks like an email address: XOR with the first byte."""
    try:
        key, *masked = bytes.fromhex(mask.attrs.get("data-cfemail") or "")
        address = bytes(byte ^ key for byte in masked).decode()
    except ValueError:
        return
    if address.isprintable():
        mask.insert_before(address)
        mask.decompose(recursive=False)


def _mark_styled_code(node: LexborNode) -> None:
    """The style `white-space: pre` keeps lines as <pre> does. Prose uses `pre-wrap` too."""
    style = _KEEPS_LINES.search(node.attrs.get("style") or "")
    if not style or node.tag not in ("div", "code") or node.css_first("pre, p, table"):
        return
    is_code = not style["wraps"] or node.css_first("code") is not None
    if is_code and "\n" in node.text().strip():
        _wrap_in_pre(node)


def _mark_lines_of_code(first_line: LexborNode) -> None:
    """Some highlighters give each line a <div> of its own, and use no <pre>."""
    listing = first_line.parent
    if listing and listing.tag == "div" and _CODE_BOX.search(listing.attrs.get("class") or ""):
        _wrap_in_pre(listing)


def _wrap_in_pre(node: LexborNode) -> None:
    pre = node.parser.create_node("pre")
    for child in list(node.iter(include_text=True)):
        pre.insert_child(child, move=True)
    node.insert_child(pre, move=True)


_REPLACEMENTS = {
    "template[shadowrootmode]": _show_shadow_root,
    "td svg": _name_icon,
    "svg:not(svg *, [aria-hidden='true'])": _list_labels,
    "td:is(.linenos, .gutter, .rouge-gutter, .lntd):first-child": _remove_line_numbers,
    "[data-cfemail]": _unmask_address,
    "[style*='white-space:pre']:not(pre *)": _mark_styled_code,
    "[style*='white-space: pre']:not(pre *)": _mark_styled_code,
    "div:first-child:is(.line, .cm-line, .code-line):not(pre *)": _mark_lines_of_code,
    ".katex-html": spell_out_drawing,
}
