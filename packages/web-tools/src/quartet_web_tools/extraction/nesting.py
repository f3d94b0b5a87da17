"""Refuse, before parsing, markup whose tree would be too deep or too large.

Lexbor's time is quadratic in depth and a parse cannot be interrupted, so the tree's shape is
estimated from the tags alone. The estimate follows HTML's rules for tags that need no end
tag, since a page of ten thousand unclosed `<li>` is sloppy but flat.
"""

import re
from collections import Counter

from quartet_web_tools.extraction.errors import UnreadablePage
from quartet_web_tools.extraction.tags import BLOCK_TAGS, HEADING_LEVELS

MAX_DEPTH = 20_000
MAX_ELEMENTS = 500_000
MAX_TOTAL_DEPTH = MAX_DEPTH**2  # of all elements added up, which is what a parse costs

# When one of these is left open, the parser opens a copy of it in every later paragraph.
_FORMATTING = {"b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong"}
_FORMATTING |= {"tt", "u"}
_MOST_IDENTICAL_COPIES = 3
_EMPTY = {"area", "base", "br", "col", "embed", "frame", "hr", "img", "input", "link", "meta"}
_EMPTY |= {"param", "source", "track", "wbr", "html", "head", "body"}
_CELLS = ("td", "th")
_ENDS_A_PARAGRAPH = ("p", "div", "ul", "ol", "dl", "table", "pre", "blockquote", "section")
_HEADINGS = tuple(HEADING_LEVELS)
_LISTS = ("ul", "ol", "dl", "menu", "table", "section", "blockquote")
_SCOPES = ("table", "object", "template", "marquee", "applet")
_STRUCTURAL = (*BLOCK_TAGS, *_SCOPES, "tbody", "thead", "tfoot", "button", "select")
# A start tag: the open elements that it ends, and those that shield them from it.
_IMPLIED_ENDS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    **dict.fromkeys(_ENDS_A_PARAGRAPH, (("p",), ("table", "button", "object"))),
    **dict.fromkeys(_HEADINGS, (("p", *_HEADINGS), ("div", "span", *_LISTS))),
    **dict.fromkeys(_CELLS, (_CELLS, ("table",))),
    **dict.fromkeys(("dd", "dt"), (("dd", "dt"), _LISTS)),
    **dict.fromkeys(("rt", "rp"), (("rt", "rp"), ("ruby",))),
    **{name: ((name,), ("table",)) for name in ("tr", "tbody", "button")},
    **{name: ((name,), ("div", *_LISTS)) for name in ("a", "nobr", "form", "option", "optgroup")},
    "li": (("li",), _LISTS),
}

_FORMATTING_TAG = re.compile(
    r"<[bcefinstuBCEFINSTU](?i:ig|ode|m|ont|obr|mall|trike|trong|t|)[\s/][^>]*"
)
# Every branch also matches at the end of the text, so that nothing is scanned twice.
_TAG = re.compile(
    r"""<(?: !--.*?(?:-->|\Z)
           | (script|style|textarea|title)[\s>].*?(?:</\1|\Z)
           | (/?)([a-z][^\s/>]*+)((?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?)*+) )""",
    re.DOTALL | re.IGNORECASE | re.VERBOSE | re.ASCII,
)


def check_nesting(html: str) -> None:
    """Raise UnreadablePage if the page is past one of the limits above."""
    tags = html.count("<")
    if tags > MAX_DEPTH:
        tags -= html.count("</")
    if tags <= MAX_DEPTH and tags * len(set(_FORMATTING_TAG.findall(html))) <= MAX_ELEMENTS:
        return  # nearly every page has too few tags to reach a limit
    tree = _OpenElements()
    for match in _TAG.finditer(html):
        _, slash, name, attributes = match.groups()
        if slash:
            tree.end(name.lower())
        else:
            tree.start(name.lower() if name else "br", attributes)  # a comment is a leaf too


class _OpenElements:
    """The parser's stack of open elements, without the tree."""

    def __init__(self) -> None:
        self.stack: list[tuple[str, str]] = []
        self.depths: dict[str, list[int]] = {}  # where in the stack each name is
        self.left_open: dict[str, Counter[str]] = {}  # formatting tags, by name and attributes
        self.copies = 0
        self.elements = 0
        self.total_depth = 0

    def start(self, name: str, attributes: str) -> None:
        self.elements += 1
        if self.elements > MAX_ELEMENTS:
            raise UnreadablePage(f"The page has more than {MAX_ELEMENTS:,} elements.")
        self.total_depth += len(self.stack)
        if self.total_depth > MAX_TOTAL_DEPTH:
            raise UnreadablePage("The page has too many tags that nest thousands deep.")
        if name in _EMPTY or (attributes.endswith("/") and self._innermost(("svg", "math")) >= 0):
            return
        if rule := _IMPLIED_ENDS.get(name):
            ended = self._innermost(rule[0])
            if ended >= 0 and ended > self._innermost(rule[1]):
                self._close(ended)
        self.depths.setdefault(name, []).append(len(self.stack))
        self.stack.append((name, attributes))
        if len(self.stack) > MAX_DEPTH:
            raise UnreadablePage(f"The page's tags nest more than {MAX_DEPTH:,} deep.")

    def end(self, name: str) -> None:
        if depths := self.depths.get(name):
            # An end tag does not reach past certain open elements: <span><div></span> nests.
            shields = _SCOPES if name in _STRUCTURAL else _STRUCTURAL
            if depths[-1] == len(self.stack) - 1 or depths[-1] >= self._innermost(shields):
                self._close(depths[-1])
            elif name in _FORMATTING or name == "a":
                self.stack[depths.pop()] = ("", "")
        elif left_open := self.left_open.get(name):
            self.copies -= left_open.popitem()[1]

    def _innermost(self, names: tuple[str, ...]) -> int:
        innermost = -1
        for name in names:
            if (depths := self.depths.get(name)) and depths[-1] > innermost:
                innermost = depths[-1]
        return innermost

    def _close(self, depth: int) -> None:
        """Close the element at `depth` and all that is still open inside it."""
        forgets_formatting = self.stack[depth][0] in ("td", "th", "tr", "tbody", "table")
        while len(self.stack) > depth:
            name, attributes = self.stack.pop()
            if name:
                self.depths[name].pop()
            if len(self.stack) > depth and name in _FORMATTING and not forgets_formatting:
                left_open = self.left_open.setdefault(name, Counter())
                if left_open[attributes] < _MOST_IDENTICAL_COPIES:
                    left_open[attributes] += 1
                    self.copies += 1
        while self.stack and not self.stack[-1][0]:
            self.stack.pop()  # formatting that ended while a block was open inside it
        self.elements += self.copies
