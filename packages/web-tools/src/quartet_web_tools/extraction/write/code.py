"""Write code with its exact lines and its language, whichever highlighter marked it up."""

import re

from selectolax.lexbor import LexborNode

_LANGUAGE = re.compile(
    r"(?<!\S)(?:lang(?:uage)?-|highlight-(?:source-|text-)?|mw-highlight-lang-|brush:\s*"
    r"|sourceCode\s+|hljs\s+(?!lang)|src-)([A-Za-z][\w+#-]*)"
)
_NO_LANGUAGE = {"default", "none", "text", "plain", "plaintext", "undefined", "auto", "nohighlight"}
_NOT_CODE = re.compile(r"(?<!\S)(?:\S*-)?(?:line-?nos?|line-?number|lnt?|gutter)(?!\S)")
_LINE = re.compile(r"(?<!\S)(?:\S*-)?line(?!\S)")
_SOURCE_BREAK = re.compile(r"\A\n[ \t\n]*")
_BACKTICKS = re.compile("`+")


def is_listing(code: LexborNode, text: str, has_elements: bool) -> bool:
    """Whether a <code> with no <pre> around it is a block of lines, and not part of a sentence."""
    if has_elements and code.css_first("br, div") is not None:
        return True
    return "\n" in text.strip() and bool(_LANGUAGE.search(code.attrs.get("class") or ""))


def write_code_block(pre: LexborNode) -> str:
    code = _lines(pre).replace("\xa0", " ").strip("\n").rstrip()
    if not code:
        return ""
    fence = _fence(code, at_least=3)
    return f"{fence}{_language(pre)}\n{code}\n{fence}"


def write_code_in_cell(pre: LexborNode) -> list[str]:
    """A table's cell has no room for a fence, so each line is a span."""
    return [write_code_span(line) for line in _lines(pre).splitlines() if line.strip()]


def write_code_span(code: str) -> str:
    fence = _fence(code, at_least=1)
    return f"{fence} {code} {fence}" if len(fence) > 1 else f"`{code}`"


def _fence(code: str, at_least: int) -> str:
    return "`" * max([at_least, *(len(run) + 1 for run in _BACKTICKS.findall(code))])


def _lines(pre: LexborNode) -> str:
    """The text, with a line break wherever a browser would show one."""
    parts: list[str] = []
    pending: list[LexborNode | None] = [pre]  # None marks the end of a line's element
    line_ended = False
    keeps_spaces = pre.tag == "pre" or pre.css_first("br") is None
    while pending:
        node = pending.pop()
        if node is None:
            line_ended = True
        elif text := _text_of(node, keeps_spaces):
            if line_ended and parts and not parts[-1].endswith("\n") and text[0] != "\n":
                parts.append("\n")
            parts.append(text)
            line_ended = False
        elif role := "code" if node is pre else _role(node):
            if role == "line":
                if line_ended and node.first_child is None:  # an empty line
                    parts.append("\n" if parts and parts[-1].endswith("\n") else "\n\n")
                pending.append(None)
            pending += reversed(list(node.iter(include_text=True)))
    return "".join(parts)


def _text_of(node: LexborNode, keeps_spaces: bool) -> str | None:
    """Outside a <pre>, code that ends its lines with <br> has line breaks that do not show."""
    if node.tag == "br":
        return "\n"
    text = node.text_content
    return _SOURCE_BREAK.sub("", text) if text and not keeps_spaces else text


def _role(node: LexborNode) -> str:
    """Either "line", "code" for a part of a line, or "" for a button or a line's number."""
    if not node.is_element_node or node.tag == "button":
        return ""
    names = (node.attrs.get("class") or "")[:200]
    if ("l" in names or "gutter" in names) and _NOT_CODE.search(names):
        return ""
    is_line = node.tag in ("div", "p", "li", "tr") or ("line" in names and _LINE.search(names))
    return "line" if is_line else "code"


def _language(pre: LexborNode) -> str:
    """Highlighters name it on the `code` inside, on the `pre`, or on a wrapper close by."""
    nodes = [*(child for child in pre.iter() if child.tag == "code"), pre]
    for _ in range(3):
        if parent := nodes[-1].parent:
            nodes.append(parent)
    for node in nodes:
        attributes = node.attributes if node.is_element_node else {}
        named = attributes.get("data-language") or attributes.get("data-lang")
        if node.tag in ("body", "html"):
            break  # a language there is the reader's
        if match := _LANGUAGE.search(f"lang-{named}" if named else attributes.get("class") or ""):
            return "" if match[1].lower() in _NO_LANGUAGE else match[1].lower()
    return ""
