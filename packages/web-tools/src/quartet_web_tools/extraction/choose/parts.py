"""Say what the rest of the region is made of: the parts that hold no text of the core.

A part is recognized by its structure, and by the names in its markup, which are in English
whatever the language of the page.
"""

import functools
import re
from typing import NamedTuple

from quartet_web_tools.extraction.blocks import Block, Box
from quartet_web_tools.extraction.choose.hints import words_in_names
from quartet_web_tools.extraction.choose.region import Region
from quartet_web_tools.extraction.tags import LANDMARKS, PROSE_TAGS

# A word of a name starts with one of the first, or is one of the second.
_FURNITURE_STEMS = (
    *("share", "sharing", "social", "related", "recommend", "popular", "trending", "teaser"),
    *("promo", "newsletter", "subscri", "signup", "comment", "sidebar", "widget", "breadcrumb"),
    *("byline", "author", "credit", "copyright", "advert", "sponsor", "banner", "cookie"),
    *("consent", "modal", "popup", "footer", "pagina", "toolbar", "button", "review", "rating"),
    "nav",
)
_FURNITURE_WORDS = {"ad", "ads", "btn", "cta", "date", "menu", "meta", "more", "tag", "tags"}
_ESSENTIAL_NAME = re.compile(r"footnote|endnote|doc-biblio|articlebody|acceptedanswer")
_NAMED_BY_ID = frozenset({"aside", "div", "form", "ul"})
_LONGEST_LABEL = 80  # bytes
_SHORTEST_SENTENCE = 60  # bytes
_SHORTEST_PARAGRAPH = 120  # bytes; this much plain text is a paragraph in any tag


class Setting(NamedTuple):
    """What a box is part of. The boxes inside it inherit this."""

    host: Box  # the nearest box around it, or itself, with text of the core
    part: Box | None = None  # the outermost box around it, or itself, with none
    named_as_furniture: bool = False
    in_margin: bool = False  # in a sidebar, a menu, a header or a footer
    essential: bool = False  # code, a definition, a table of data, a footnote or a warning

    @property
    def is_furniture(self) -> bool:
        """It is named as such, or it is a form to fill in, or a teaser."""
        if self.part is None:
            return False
        is_form = self.part.fields > 0 and not self.part.has_code
        return self.named_as_furniture or is_form or self.is_teaser

    @property
    def is_teaser(self) -> bool:
        """A picture with much linked text."""
        part = self.part
        return part is not None and part.pictures > 0 and part.link_size > part.size / 6

    @property
    def has_code(self) -> bool:
        return self.part is not None and self.part.has_code


class Parts:
    def __init__(self, region: Region, callouts: dict[int, str]) -> None:
        self.region = region
        self.outline = region.outline
        self._callouts = callouts
        self.settings: dict[Box | None, Setting] = {}
        for box in region.boxes:
            has_core = region.core_sizes[box.number] > 0
            self.settings[box] = Setting(box) if has_core else self._setting_of(box)

    def is_aside(self, setting: Setting) -> bool:
        """A margin's tag in the middle of running text is a box of that text."""
        return setting.in_margin and not self.region.has_running_text(setting.host)

    def _setting_of(self, box: Box) -> Setting:
        outer = self.settings[box.parent]
        # Any other id is an anchor, made from the words of a title.
        names = f"{box.classes or (box.id if box.tag in _NAMED_BY_ID else '')} {box.role}"
        is_named = outer.named_as_furniture or _names_furniture(names)
        is_margin = (LANDMARKS.get(box.role) or LANDMARKS.get(box.tag)) == "margin"
        is_structured = box.is_whole or box.tag == "dl" or box.number in self._callouts
        is_essential = (
            outer.essential or (is_structured and not is_named) or _names_essential(names)
        )
        in_margin = outer.in_margin or is_margin or box.tag == "header"
        return Setting(outer.host, outer.part or box, is_named, in_margin, is_essential)


@functools.lru_cache(maxsize=1_000)  # a page repeats its class names many times
def _names_essential(names: str) -> bool:
    return _ESSENTIAL_NAME.search(names.lower()) is not None


@functools.lru_cache(maxsize=1_000)
def _names_furniture(names: str) -> bool:
    words = words_in_names(names) - {"shared", "authorization", "commentary"}
    return any(word.startswith(_FURNITURE_STEMS) or word in _FURNITURE_WORDS for word in words)


def is_links(block: Block, setting: Setting) -> bool:
    whole = setting.part or block
    return whole.link_size > whole.size / 2


def is_paragraph(block: Block, setting: Setting) -> bool:
    """Whether it is a paragraph, list or quotation that has no wrapper of its own."""
    part = setting.part
    is_unwrapped = part is None or part is block.box or part.tag in PROSE_TAGS
    is_long = block.size - block.link_size > _SHORTEST_PARAGRAPH
    return is_unwrapped and (block.box.tag in PROSE_TAGS or is_long)


def is_plain_paragraph(block: Block) -> bool:
    return block.box.tag == "p" and not block.box.classes


def is_plain_sentence(block: Block) -> bool:
    """A <p> like any other, with words of its own however many links it has."""
    has_words = block.size - block.link_size > _SHORTEST_SENTENCE
    return is_plain_paragraph(block) and has_words and block.ends_a_sentence


def is_label(block: Block) -> bool:
    """A few words that are not a sentence, such as "Advertisement"."""
    is_short = block.size < _LONGEST_LABEL and not block.ends_a_sentence
    return is_short and block.box.tag not in PROSE_TAGS and block.box.tag != "figcaption"
