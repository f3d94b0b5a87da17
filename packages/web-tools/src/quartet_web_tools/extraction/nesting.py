"""Refuse, before parsing, markup whose tree would be too deep or too large.

Lexbor's time is quadratic in depth, and a parse cannot be interrupted. So the start tags and
end tags of each name are counted first. The count is only an estimate of the tree. The time and
memory limits of the converter stop a page that gets past it.
"""

import re
from collections import Counter, defaultdict

from quartet_web_tools.extraction.errors import UnreadablePage

MAX_DEPTH = 20_000
MAX_ELEMENTS = 500_000
MAX_TOTAL_DEPTH = MAX_DEPTH**2  # of all elements added up, which is what a parse costs
_FEW_TAGS = 2_000

# These have no end tag, or end when the next one starts: ten thousand <li> are sloppy but flat.
_NEVER_NESTED = {
    *("area", "base", "br", "col", "embed", "frame", "hr", "img", "input", "link", "meta"),
    *("param", "source", "track", "wbr", "a", "dd", "dt", "li", "option", "p", "rp", "rt"),
    *("tbody", "td", "th", "tr"),
}
# When one of these is left open, the parser makes a copy of it in every later paragraph.
_FORMATTING = {
    *("b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u"),
}
_FORMATTING_TAG = re.compile(rf"<(?=[bcefinstu])(?:{'|'.join(sorted(_FORMATTING))})\s[^>]*")
# Every branch also matches at the end of the text, so that nothing is scanned twice.
_TAG = re.compile(
    r"""<(?: !--.*?(?:-->|\Z)
           | (script|style|textarea|title)[\s>].*?(?:</\1|\Z)
           | (/?)([a-z][^\s/>]*+)((?>(?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?)*)) )""",
    re.DOTALL | re.IGNORECASE | re.VERBOSE | re.ASCII,
)


def check_nesting(html: str) -> None:
    """Raise UnreadablePage if the page is past one of the limits above."""
    if not _has_enough_tags(html):
        return
    count = _TagCount()
    for match in _TAG.finditer(html):
        _, slash, name, attributes = match.groups()
        if slash:
            count.end(name.lower())
        elif name:
            count.start(name.lower(), attributes)
        else:
            count.start("br", "")  # a comment or a script is a leaf too


def _has_enough_tags(html: str) -> bool:
    """Nearly every page has too few to reach a limit, however they are arranged."""
    tags = html.count("<")
    if tags <= _FEW_TAGS:
        return False
    if tags > MAX_DEPTH:
        tags -= html.count("</")
    return tags > MAX_DEPTH or tags * len(set(_FORMATTING_TAG.findall(html))) > MAX_ELEMENTS


class _TagCount:
    def __init__(self) -> None:
        self.open: Counter[str] = Counter()
        self.open_formatting: dict[str, set[str]] = defaultdict(set)  # the attributes, by name
        self.depth = self.total_depth = self.elements = 0

    def start(self, name: str, attributes: str) -> None:
        self.elements += 1
        self.total_depth += self.depth
        if name in ("p", "li", "div"):
            self.elements += sum(map(len, self.open_formatting.values()))
        if name in ("p", "li", "td"):  # old pages leave these open, and the next cell ends them
            self.depth -= sum(self.open.pop(inline, 0) for inline in ("b", "font", "i", "span"))
        if name in _FORMATTING:
            self.open_formatting[name].add(attributes)
        closes_itself = attributes.endswith("/") and (self.open["svg"] or self.open["math"])
        if name not in _NEVER_NESTED and not closes_itself:
            self.open[name] += 1
            self.depth += 1
        self._check()

    def end(self, name: str) -> None:
        self.open_formatting.pop(name, None)
        if self.open[name]:
            self.open[name] -= 1
            self.depth -= 1

    def _check(self) -> None:
        if self.depth > MAX_DEPTH:
            raise UnreadablePage(f"The page's tags nest more than {MAX_DEPTH:,} deep.")
        if self.total_depth > MAX_TOTAL_DEPTH:
            raise UnreadablePage("The page has too many tags that nest thousands deep.")
        if self.elements > MAX_ELEMENTS:
            raise UnreadablePage(f"The page has more than {MAX_ELEMENTS:,} elements.")
