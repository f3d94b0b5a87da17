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
_SEPARATORS = {"mtable": "; ", "mtr": ", ", "mlabeledtr": ", "}  # a matrix is [1, 2; 3, 4]
_SOURCE_ATTRIBUTES = ("data-math", "data-latex", "data-tex", "data-formula", "data-expr")
_DEEPEST = 30


def spell_out(formula: LexborNode) -> None:
    """Replace MathML, or a MathJax script, by its TeX source if it has one."""
    attributes = formula.attributes
    source = formula if formula.tag == "script" else formula.css_first("[encoding*=tex i]")
    tex = (source.text() if source else attributes.get("alttext") or "").strip()
    text = _marked(tex, attributes.get("display") == "block") if tex else _linear(formula, 0)
    formula.insert_before(text)
    formula.decompose(recursive=False)


def spell_out_drawing(drawing: LexborNode) -> None:
    """KaTeX draws a formula with positioned spans, most often beside the same in MathML."""
    beside = drawing.prev
    if beside is None or beside.tag != "span" or beside.attrs.get("class") != "katex-mathml":
        tex = _source_around(drawing)
        drawing.insert_before(_marked(tex, False) if tex else _drawn(drawing, 0))
    drawing.decompose(recursive=False)


def _marked(tex: str, is_block: bool) -> str:
    mark = "$$" if is_block else "$"
    return mark + " ".join(tex.split()) + mark


def _linear(node: LexborNode, depth: int) -> str:
    children = [child for child in node.iter() if child.is_element_node]
    if not children or depth > _DEEPEST:
        return node.text(strip=True)
    tag = node.tag or ""
    parts = [_linear(child, depth + 1) for child in children]
    layout = _LAYOUTS.get(tag, "")
    if layout.count("{}") == len(parts):
        return layout.format(*parts)
    text = _SEPARATORS.get(tag, "").join(parts)
    return f"√({text})" if tag == "msqrt" else text


def _source_around(drawing: LexborNode) -> str:
    wrapper = drawing.parent
    for _ in range(4):
        if wrapper is None or not wrapper.is_element_node:
            break
        if source := next(filter(None, map(wrapper.attrs.get, _SOURCE_ATTRIBUTES)), ""):
            return source
        wrapper = wrapper.parent
    return ""


def _drawn(node: LexborNode, depth: int) -> str:
    """With no source, read the drawing. It lists the parts of a stack from the bottom up."""
    if not node.is_element_node or depth > _DEEPEST:
        return node.text().replace("\u200b", "")
    classes = (node.attrs.get("class") or "").split()
    if "mfrac" in classes or "msupsub" in classes:
        stack = node.css_first(".vlist") or node
        parts = [text for part in stack.iter() if (text := _drawn(part, depth + 1))]
        if "mfrac" in classes:
            return "/".join(f"({part})" for part in reversed(parts))
        is_lowered = len(parts) > 1 or "vlist-t2" in (node.html or "")[:100]
        marks = "_^" if is_lowered else "^"
        return "".join(f"{mark}({part})" for mark, part in zip(marks, parts, strict=False))
    text = "".join(_drawn(child, depth + 1) for child in node.iter(include_text=True))
    return f"√({text})" if "sqrt" in classes else text
