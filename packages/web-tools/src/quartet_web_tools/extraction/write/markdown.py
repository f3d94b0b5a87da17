"""Write a pruned page as Markdown.

An element becomes pieces: plain strings, which run on into a paragraph, and finished blocks.
Text is escaped only where it would pass for structure, since a model reads the result.
"""

import re
from collections.abc import Callable, Iterator
from itertools import zip_longest

from selectolax.lexbor import LexborNode

from quartet_web_tools.extraction.addresses import Addresses
from quartet_web_tools.extraction.blocks import Outline
from quartet_web_tools.extraction.tags import BLOCK_TAGS, HEADING_LEVELS
from quartet_web_tools.extraction.write.code import (
    write_code_block,
    write_code_in_cell,
    write_code_span,
)
from quartet_web_tools.extraction.write.tables import write_table

_DEEPEST = 24  # lists, quotes and emphasis inside each other; deeper ones give only their text
_MARKS = {
    **dict.fromkeys(("b", "strong"), ("**", "**")),
    **dict.fromkeys(("i", "em"), ("*", "*")),
    **dict.fromkeys(("s", "del", "strike"), ("~~", "~~")),
    "sup": ("<sup>", "</sup>"),  # Markdown has no mark for these, and 10⁶ is not 106
    "sub": ("<sub>", "</sub>"),
    "q": ("“", "”"),
}
_LINE_BREAK = "\0"  # stands for <br> until white space is collapsed; the parser lets no NUL in
_FALSE_STRUCTURE = re.compile(r"#{1,6}(?: |$)|>|`{3,}+(?!.*`)|~~~|[-=]++$")
_LIST_START = re.compile(r"(?:-|1\.) ")
_LINE = re.compile(r"(?!!\[)(#+ |- |)(.+)")
_STYLED = frozenset({"a", "span", "time", "label", "button"})
_PERMALINKS = {"", "#", "¶", "§", "🔗", "\u200b", "↩", "↩︎"}
_LONGEST_CONTROL = 20  # characters
_DECORATION = re.compile(r"\b(?:logo|avatar)\b", re.IGNORECASE)
_INVISIBLE = re.compile("[\xad\u200b\ufeff]")


class _Block(str):
    """Finished Markdown that stands between blank lines."""


_GAP = _Block()
_NEW_ITEM = _Block()  # a gap too, which a list knows by its identity
Pieces = list[str]


def write_markdown(outline: Outline, callouts: dict[int, str], links: Addresses | None) -> str:
    writer = _Writer(outline, callouts, links)
    return "\n\n".join(_blocks(writer.children(outline.boxes[0].node)))


def _blocks(pieces: Pieces) -> list[str]:
    blocks: list[str] = []
    run: list[str] = []
    for piece in (*pieces, _GAP):
        if type(piece) is not _Block:
            run.append(piece)
            continue
        if run:
            if text := "".join(run).strip():
                blocks += _paragraphs(text)
            run = []
        if piece:
            blocks.append(piece)
    return blocks


def _paragraphs(text: str) -> list[str]:
    if "  " in text or not text.isprintable():
        text = " ".join((text if text.isascii() else _INVISIBLE.sub("", text)).split())
    if _LINE_BREAK not in text:
        return [_escaped(text)] if text else []
    text = "\n".join(_escaped(line.strip()) for line in text.split(_LINE_BREAK))
    return [paragraph.strip() for paragraph in text.split("\n\n") if paragraph.strip()]


def _escaped(line: str) -> str:
    return "\\" + line if _FALSE_STRUCTURE.match(line) else line


def _wrap(pieces: Pieces, mark: Callable[[str], str]) -> Pieces:
    """Mark each run of text, with the spaces at its ends left outside the marks."""
    wrapped: Pieces = []
    run = ""
    for piece in (*pieces, _GAP):
        if type(piece) is not _Block:
            run += piece
            continue
        if text := run.strip(f" \t\r\n\xa0{_LINE_BREAK}"):
            before, _, after = run.partition(text)
            run = before + mark(text.replace(_LINE_BREAK * 2, _LINE_BREAK)) + after
        wrapped += (run, piece)
        run = ""
    return wrapped[:-1]


def _label(text: str) -> str:
    if text.count("[") == text.count("]"):
        return text
    return text.replace("[", "\\[").replace("]", "\\]")


class _Writer:
    def __init__(self, outline: Outline, callouts: dict[int, str], links: Addresses | None) -> None:
        self.links = links
        self.callouts = {outline.boxes[n].node.mem_id: label for n, label in callouts.items()}
        self.data_tables = {box.node.mem_id for box in outline.boxes if box.is_whole}
        struck = outline.boxes[0].node.css("span[style*=line-through i]")  # such as an old price
        self.struck = {node.mem_id for node in struck}
        self.item_values: list[str | None] = []  # of the list being written
        self.open: list[str] = []  # the tags being written, outermost first
        self.writers: dict[str, Callable[[LexborNode], Pieces]] = {
            **dict.fromkeys(HEADING_LEVELS, self.heading),
            **dict.fromkeys(_MARKS, self.emphasis),
            **dict.fromkeys(("ul", "ol", "menu"), self.bullets),
            **dict.fromkeys(("code", "kbd", "samp", "tt"), self.code),
            "a": self.link,
            "blockquote": self.quote,
            "br": lambda _: [_LINE_BREAK],
            "button": self.button,
            "img": self.image,
            "input": self.checkbox,
            "li": self.item,
            "pre": self.listing,
            "rt": lambda node: ["(", *self.children(node), ")"],
        }

    def children(self, parent: LexborNode) -> Pieces:
        """Plain wrappers are walked in a loop, as sloppy pages nest them by the thousand."""
        pieces: Pieces = []
        pending = [(parent.iter(include_text=True), False)]
        while pending:
            for node in pending[-1][0]:
                if (text := node.text_content) is not None:
                    pieces.append(text)
                    continue
                tag = node.tag or ""
                if tag in _STYLED and pieces and pieces[-1][-1:].strip() and _stands_apart(node):
                    pieces.append(" ")
                write = self.writers.get(tag)
                if self.callouts and node.mem_id in self.callouts:
                    write = self.callout
                elif tag == "table" and node.mem_id in self.data_tables:
                    write = self.table
                elif self.struck and node.mem_id in self.struck:
                    write, tag = self.emphasis, "s"
                if write and len(self.open) < _DEEPEST:
                    self.open.append(tag)
                    pieces += write(node)
                    self.open.pop()
                    continue
                if is_block := tag in BLOCK_TAGS or tag == "br":
                    pieces.append(_GAP)
                pending.append((node.iter(include_text=True), is_block))
                break
            else:
                if pending.pop()[1]:
                    pieces.append(_GAP)
        return pieces

    def one_line(self, node: LexborNode, separator: str = " ") -> str:
        return "\n".join(_blocks(self.children(node))).replace("\n", separator)

    def heading(self, node: LexborNode) -> Pieces:
        if "table" in self.open:
            return [_GAP, *self.children(node), _GAP]
        text = self.one_line(node)
        return [_Block(text and f"{'#' * HEADING_LEVELS[node.tag or '']} {text}")]

    def emphasis(self, node: LexborNode) -> Pieces:
        start, end = marks = _MARKS[self.open[-1]]
        for tag in self.open[:-1] if start[0] == "*" else ():
            if tag in HEADING_LEVELS or _MARKS.get(tag) == marks:
                return self.children(node)  # it stands out already
        return _wrap(self.children(node), lambda text: start + text + end)

    def link(self, node: LexborNode) -> Pieces:
        address = node.attrs.get("href") or ""
        if "#" in address and node.text().strip() in _PERMALINKS:
            return []
        target = None if address.startswith("#") or not self.links else self.links.target(address)
        if not target:
            return self.children(node)
        pieces = self.children(node)
        if _Block not in map(type, pieces):
            return _wrap(pieces, lambda text: f"[{_label(text)}]({target})")
        # A card is one link around several blocks. Its heading or first line takes the address.
        blocks = _blocks(pieces)
        lines = [(index, line) for index, b in enumerate(blocks) if (line := _LINE.fullmatch(b))]
        if lines:
            index, line = min(lines, key=lambda pair: not pair[1][1])
            blocks[index] = f"{line[1]}[{_label(line[2])}]({target})"
        return [_GAP, *map(_Block, blocks)]

    def image(self, node: LexborNode) -> Pieces:
        """A picture with no description tells a reader of text nothing."""
        attributes = node.attributes
        description = " ".join((attributes.get("alt") or "").split())
        if not description or attributes.get("aria-hidden") == "true":
            return []
        if len(description) <= 2 or "emoji" in (attributes.get("class") or ""):
            return [description]
        if "table" not in self.open and _DECORATION.search(description):
            return []
        if not self.links:
            return [f"![{_label(description)}]"]
        target = self.links.target(attributes.get("data-src") or attributes.get("src"))
        return [f"![{_label(description)}]({target})"] if target else []

    def button(self, node: LexborNode) -> Pieces:
        """Most buttons are controls, but an accordion's title is text, as is one in a sentence."""
        if all(side and (side.text_content or "").strip() for side in (node.prev, node.next)):
            return self.children(node)
        is_title = "aria-expanded" in node.attrs and not HEADING_LEVELS.keys().isdisjoint(self.open)
        text = node.text().strip()
        if node.parent and node.parent.tag in HEADING_LEVELS:
            is_title = text == node.parent.text().strip()
        return self.children(node) if is_title or len(text) >= _LONGEST_CONTROL else []

    def checkbox(self, node: LexborNode) -> Pieces:
        attributes = node.attributes
        if attributes.get("type") != "checkbox" or "disabled" not in attributes:
            return []
        return ["[x] " if "checked" in attributes else "[ ] "]

    def code(self, node: LexborNode) -> Pieces:
        if node.css_first("pre") is not None:
            return self.children(node)
        if node.css_first("br, div") is not None:
            return self.listing(node)
        return _wrap([node.text()], write_code_span)

    def listing(self, node: LexborNode) -> Pieces:
        if "table" in self.open:
            return [*map(_Block, write_code_in_cell(node))]
        return [_Block(write_code_block(node))]

    def item(self, node: LexborNode) -> Pieces:
        self.item_values.append(node.attrs.get("value"))
        return [_NEW_ITEM, *self.children(node), _GAP]

    def bullets(self, node: LexborNode) -> Pieces:
        outer_values, self.item_values = self.item_values, [None]
        parts: list[Pieces] = [[]]
        for piece in self.children(node):
            if piece is _NEW_ITEM:
                parts.append([])
            parts[-1].append(piece)
        pairs = zip_longest(map(_blocks, parts), self.item_values)
        filled = [(item, value) for item, value in pairs if item]
        self.item_values = outer_values
        items: list[str] = []
        for (item, _), marker in zip(filled, _markers(node, [v for _, v in filled]), strict=True):
            text = item[0]
            for block in item[1:]:
                text += ("\n" if _LIST_START.match(block) else "\n\n") + block
            items.append(marker + _indent(text, " " * len(marker)).lstrip(" "))
        return [_Block("\n".join(items))]

    def quote(self, node: LexborNode) -> Pieces:
        return [_quoted(_blocks(self.children(node)))]

    def callout(self, node: LexborNode) -> Pieces:
        label = self.callouts[node.mem_id]
        is_nested = "callout" in self.open
        self.open[-1] = "callout"
        if is_nested:
            return [_GAP, *self.children(node), _GAP]
        blocks = _blocks(self.children(node))
        if blocks and label.lower() not in blocks[0][:40].lower():
            blocks.insert(0, f"**{label}**")
        return [_quoted(blocks)]

    def table(self, node: LexborNode) -> Pieces:
        captions = [self.one_line(child) for child in node.iter() if child.tag == "caption"]
        table = write_table(node, lambda cell: self.one_line(cell, "<br>"))
        return [*map(_Block, captions), _Block(table)]


def _markers(node: LexborNode, values: list[str | None]) -> Iterator[str]:
    """A bullet for each item, or the number that a browser would show."""
    step = -1 if "reversed" in node.attrs else 1
    number = _number(node.attrs.get("start"), len(values) if step < 0 else 1)
    for value in values:
        number = _number(value, number)
        yield f"{number}. " if node.tag == "ol" else "- "
        number += step


def _number(text: str | None, otherwise: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 9 else otherwise


def _stands_apart(node: LexborNode) -> bool:
    """Whether styles would set this element off from the one that it touches.

    Outside running text, `<span>Size</span><span>Large</span>` is two words.
    """
    before, parent = node.prev, node.parent
    if before is None or parent is None or before.tag not in (*_STYLED, "b", "strong"):
        return False
    if parent.tag == "p" and node.tag == "span":
        return False
    return len(node.text()) > 1 and len(before.text()) > 1  # not a word set letter by letter


def _indent(text: str, prefix: str) -> str:
    return "\n".join(prefix + line if line else prefix.rstrip() for line in text.split("\n"))


def _quoted(blocks: list[str]) -> _Block:
    return _Block(_indent("\n\n".join(blocks), "> ")) if blocks else _GAP
