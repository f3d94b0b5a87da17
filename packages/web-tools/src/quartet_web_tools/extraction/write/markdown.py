"""Write a pruned page as Markdown, with one method for each kind of element."""

import re
from collections.abc import Callable

from selectolax.lexbor import LexborNode

from quartet_web_tools.extraction.addresses import Addresses
from quartet_web_tools.extraction.blocks import Outline
from quartet_web_tools.extraction.tags import BLOCK_TAGS, CODE_TAGS, HEADING_LEVELS
from quartet_web_tools.extraction.write.code import (
    is_listing,
    write_code_block,
    write_code_in_cell,
    write_code_span,
)
from quartet_web_tools.extraction.write.lists import NEW_ITEM, write_list
from quartet_web_tools.extraction.write.media import write_image, write_player
from quartet_web_tools.extraction.write.pieces import (
    GAP,
    LINE_BREAK,
    Finished,
    Pieces,
    blocks_of,
    bracketed,
    quoted,
    wrap,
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
_STAND_OUT = frozenset({*HEADING_LEVELS, "dt"})  # and in a signature, a * would pass for code
_ONE_LINE = re.compile(r"(?!!\[)(?P<marker>#+ |- |)(?P<text>.+)")
_STYLED = frozenset({"a", "span", "time", "label", "button"})
_JOINS_THE_NEXT = (*".([{<_/\\@*&=-", "::", "->")
_JOINS_THE_LAST = tuple(".,:;()[]{}<>_/=")
_PERMALINKS = {"", "#", "¶", "§", "🔗", "\u200b", "↩", "↩︎"}
_LONGEST_CONTROL = 20  # characters

Write = Callable[[LexborNode], Pieces]


def write_markdown(outline: Outline, callouts: dict[int, str], links: Addresses | None) -> str:
    writer = _Writer(outline, callouts, links)
    return "\n\n".join(blocks_of(writer.children(outline.boxes[0].node)))


class _Writer:
    def __init__(self, outline: Outline, callouts: dict[int, str], links: Addresses | None) -> None:
        self.links = links
        self.item_values: list[str | None] = []  # of the list being written
        self.open: list[str] = []  # the tags being written, outermost first
        self.by_tag: dict[str, Write] = {
            **dict.fromkeys(HEADING_LEVELS, self.heading),
            **dict.fromkeys(_MARKS, self.emphasis),
            **dict.fromkeys(("ul", "ol", "menu"), self.bullets),
            **dict.fromkeys(CODE_TAGS, self.code),
            **dict.fromkeys(("iframe", "video", "audio"), self.player),
            "a": self.link,
            "blockquote": self.quote,
            "br": lambda _: [LINE_BREAK],
            "button": self.button,
            "dt": self.paragraph,
            "img": self.image,
            "input": self.checkbox,
            "li": self.item,
            "pre": self.listing,
            "rt": lambda node: ["(", *self.children(node), ")"],
        }
        # The tag does not tell how to write these, so they are known by their identity.
        boxes = outline.boxes
        self.labels = {boxes[number].node.mem_id: label for number, label in callouts.items()}
        tables = [box.node for box in boxes if box.is_whole and box.tag == "table"]
        struck = boxes[0].node.css("span[style*=line-through i]")  # such as an old price
        self.by_identity: dict[int, Write] = {
            **dict.fromkeys(self.labels, self.callout),
            **{node.mem_id: self.table for node in tables},
            **{node.mem_id: self.struck for node in struck},
        }

    def children(self, parent: LexborNode) -> Pieces:
        """Plain wrappers are walked in a loop, as sloppy pages nest them by the thousand."""
        pieces: Pieces = []
        pending = [(parent.iter(include_text=True), False)]  # and whether each is a block
        while pending:
            for node in pending[-1][0]:
                if (text := node.text_content) is not None:
                    pieces.append(text)
                    continue
                tag = node.tag or ""
                if tag in _STYLED and pieces and self._needs_a_space(pieces[-1], node):
                    pieces.append(" ")
                write = self.by_identity.get(node.mem_id) or self.by_tag.get(tag)
                if write and len(self.open) < _DEEPEST:
                    self.open.append(tag)
                    pieces += write(node)
                    self.open.pop()
                    continue
                if is_block := tag in BLOCK_TAGS or tag == "br":
                    pieces.append(GAP)
                pending.append((node.iter(include_text=True), is_block))
                break
            else:
                if pending.pop()[1]:
                    pieces.append(GAP)
        return pieces

    def _needs_a_space(self, last_piece: str, node: LexborNode) -> bool:
        return bool(last_piece[-1:].strip()) and "dt" not in self.open and _stands_apart(node)

    def one_line(self, node: LexborNode, separator: str = " ") -> str:
        return "\n".join(blocks_of(self.children(node))).replace("\n", separator)

    def paragraph(self, node: LexborNode) -> Pieces:
        return [GAP, *self.children(node), GAP]

    def heading(self, node: LexborNode) -> Pieces:
        if "table" in self.open:
            return self.paragraph(node)
        text = self.one_line(node)
        return [Finished(text and f"{'#' * HEADING_LEVELS[node.tag or '']} {text}")]

    def emphasis(self, node: LexborNode) -> Pieces:
        *outer, tag = self.open
        start, end = marks = _MARKS[tag]
        if start[0] == "*" and any(t in _STAND_OUT or _MARKS.get(t) == marks for t in outer):
            return self.children(node)
        return wrap(self.children(node), lambda text: start + text + end)

    def struck(self, node: LexborNode) -> Pieces:
        return wrap(self.children(node), lambda text: f"~~{text}~~")

    def link(self, node: LexborNode) -> Pieces:
        address = node.attrs.get("href") or ""
        if "#" in address and node.text().strip() in _PERMALINKS:
            return []
        target = None if address.startswith("#") or not self.links else self.links.target(address)
        pieces = self.children(node)
        if not target:
            return pieces
        if Finished in map(type, pieces):
            return [GAP, *map(Finished, _linked_card(blocks_of(pieces), target))]
        return wrap(pieces, lambda text: f"{bracketed(text)}({target})")

    def image(self, node: LexborNode) -> Pieces:
        return [write_image(node, self.links, "table" in self.open, "a" in self.open)]

    def player(self, node: LexborNode) -> Pieces:
        return [GAP, write_player(node, self.links), GAP]

    def button(self, node: LexborNode) -> Pieces:
        """Most buttons are controls, but an accordion's title is text, as is one in a sentence."""
        if all(side and (side.text_content or "").strip() for side in (node.prev, node.next)):
            return self.children(node)
        text = node.text().strip()
        is_text = len(text) >= _LONGEST_CONTROL or text.endswith(("?", "？", "؟"))
        return self.children(node) if is_text or self._is_title(node, text) else []

    def _is_title(self, button: LexborNode, text: str) -> bool:
        if button.parent and button.parent.tag in _STAND_OUT:
            return text == button.parent.text().strip()
        if "aria-expanded" not in button.attrs:
            return False
        return "aria-haspopup" not in button.attrs or not _STAND_OUT.isdisjoint(self.open)

    def checkbox(self, node: LexborNode) -> Pieces:
        attributes = node.attributes
        if attributes.get("type") != "checkbox" or "disabled" not in attributes:
            return []
        return ["[x] " if "checked" in attributes else "[ ] "]

    def code(self, node: LexborNode) -> Pieces:
        has_elements = next(node.iter(), None) is not None
        if has_elements and node.css_first("pre") is not None:
            return self.children(node)
        text = node.text()
        if is_listing(node, text, has_elements):
            return self.listing(node)
        return wrap([text], write_code_span)

    def listing(self, node: LexborNode) -> Pieces:
        if "table" in self.open:
            return [*map(Finished, write_code_in_cell(node))]
        return [Finished(write_code_block(node))]

    def item(self, node: LexborNode) -> Pieces:
        self.item_values.append(node.attrs.get("value"))
        return [NEW_ITEM, *self.children(node), GAP]

    def bullets(self, node: LexborNode) -> Pieces:
        outer_values, self.item_values = self.item_values, []
        text = write_list(node, self.children(node), self.item_values)
        self.item_values = outer_values
        return [Finished(text)]

    def quote(self, node: LexborNode) -> Pieces:
        return [quoted(blocks_of(self.children(node)))]

    def callout(self, node: LexborNode) -> Pieces:
        is_nested = "callout" in self.open
        self.open[-1] = "callout"
        if is_nested:
            return self.paragraph(node)
        label = self.labels[node.mem_id]
        blocks = blocks_of(self.children(node))
        if blocks and label.lower() not in blocks[0][:40].lower():
            blocks.insert(0, f"**{label}**")
        return [quoted(blocks)]

    def table(self, node: LexborNode) -> Pieces:
        captions = [self.one_line(child) for child in node.iter() if child.tag == "caption"]
        table = write_table(node, lambda cell: self.one_line(cell, "<br>"))
        return [*map(Finished, captions), Finished(table)]


def _linked_card(blocks: list[str], target: str) -> list[str]:
    """A card is one link around several blocks. Its heading or first line takes the address."""
    lines = {at: line for at, block in enumerate(blocks) if (line := _ONE_LINE.fullmatch(block))}
    headings = [at for at, line in lines.items() if line["marker"]]
    for at in [*headings, *lines][:1]:
        blocks[at] = f"{lines[at]['marker']}{bracketed(lines[at]['text'])}({target})"
    return blocks


def _stands_apart(node: LexborNode) -> bool:
    """Whether styles would set this element off from the one that it touches.

    Outside running text, `<span>Size</span><span>Large</span>` is two words.
    """
    before, parent = node.prev, node.parent
    if before is None or parent is None or before.tag not in (*_STYLED, "b", "strong"):
        return False
    if parent.tag == "p" and node.tag == "span":
        return False
    last, text = before.text(), node.text()
    if node.tag == "span" and (last.endswith(_JOINS_THE_NEXT) or text.startswith(_JOINS_THE_LAST)):
        return False  # the parts of a name such as `kiln.fire`
    return len(last) > 1 and len(text) > 1  # not a word set letter by letter
