"""Put a line of text in place of a formula, whose glyphs make no sense in a row."""

from selectolax.lexbor import LexborNode

_LAYOUTS = {
    "mfrac": "({})/({})",
    "mroot": "({})^(1/{})",
    "mover": "{}^({})",
    "msub": "{}_({})",
    "msubsup": "{}_({})^({})",
    "msup": "{}^({})",
    "munder": "{}_({})",
    "munderover": "{}_({})^({})",
}
_DEEPEST = 30


def spell_out(formula: LexborNode) -> None:
    """Replace MathML, or a MathJax script, by its TeX source if it has one."""
    attributes = formula.attributes
    source = formula if formula.tag == "script" else formula.css_first("[encoding*=tex i]")
    tex = " ".join((source.text() if source else attributes.get("alttext") or "").split())
    mark = "$$" if attributes.get("display") == "block" else "$"
    text = mark + tex + mark if tex else _linear(formula, 0)
    wrapper = formula.parent
    if wrapper and wrapper.attrs.get("class") == "katex-mathml":
        drawing = wrapper.next  # KaTeX draws the formula a second time beside it
        if drawing and drawing.tag == "span":
            drawing.decompose(recursive=False)
    formula.insert_before(text)
    formula.decompose(recursive=False)


def _linear(node: LexborNode, depth: int) -> str:
    children = [child for child in node.iter() if child.is_element_node]
    if not children or depth > _DEEPEST:
        return node.text(strip=True)
    parts = [_linear(child, depth + 1) for child in children]
    layout = _LAYOUTS.get(node.tag or "", "")
    if layout.count("{}") == len(parts):
        return layout.format(*parts)
    return f"√({''.join(parts)})" if node.tag == "msqrt" else "".join(parts)
