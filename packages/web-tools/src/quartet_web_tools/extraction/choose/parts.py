"""Say what the rest of the region is made of: the parts that hold no text of the core.

A part is recognized by its structure, and by the names in its markup, which are in English
whatever the language of the page.
"""

import re
from dataclasses import dataclass

from quartet_web_tools.extraction.blocks import Block, Box
from quartet_web_tools.extraction.choose.region import Region
from quartet_web_tools.extraction.tags import LANDMARKS, PROSE_TAGS

_FURNITURE_NAME = re.compile(
    r"shar(?:e(?!d\b)|ing)|social|related|recommend|popular|trending|teaser|promo"
    r"|newsletter|subscri|sign-?up|comment|sidebar|widget|breadcrumb|byline|author|credit"
    r"|copyright|advert|sponsor|banner|cookie|consent|modal|popup|footer|pagina|toolbar|button"
    r"|review|rating|(?<![a-z])(?:ads?|cta|tags?|meta|nav\w*|menu|more|date|btn)(?![a-z])"
)
_ESSENTIAL_NAME = re.compile(r"footnote|endnote|doc-biblio|articlebody|acceptedanswer")
_LONGEST_LABEL = 80  # bytes
_SHORTEST_SENTENCE = 60  # bytes
_SHORTEST_PARAGRAPH = 120  # bytes; this much plain text is a paragraph in any tag


@dataclass(frozen=True, slots=True)
class Setting:
    """What a box is part of. The boxes inside it inherit this."""

    host: Box  # the nearest box around it, or itself, with text of the core
    part: Box | None = None  # the outermost box around it, or itself, with none
    named_as_furniture: bool = False
    in_margin: bool = False  # in a sidebar, a menu, a header or a footer
    essential: bool = False  # code, a definition, a table of data, a footnote or a warning


class Parts:
    def __init__(self, region: Region, callouts: dict[int, str]) -> None:
        self.region = region
        self.outline = region.outline
        self._callouts = callouts
        self.settings: dict[Box | None, Setting] = {}
        for box in region.boxes:
            has_core = region.core_sizes[box.number] > 0
            self.settings[box] = Setting(box) if has_core else self._setting_of(box)

    def is_furniture(self, setting: Setting) -> bool:
        """It is named as such, or it is a form to fill in, or a link with a picture: a teaser."""
        if setting.part is None:
            return False
        number = setting.part.number
        is_form = self.outline.fields[number] > 0
        is_teaser = self.outline.pictures[number] > 0 and self.outline.link_sizes[number] > 0
        return setting.named_as_furniture or is_form or is_teaser

    def is_aside(self, setting: Setting) -> bool:
        """A margin's tag in the middle of running text is a box of that text."""
        return setting.in_margin and not self.region.has_running_text(setting.host)

    def has_code(self, setting: Setting) -> bool:
        return setting.part is not None and self.outline.code[setting.part.number] > 0

    def is_links(self, block: Block, setting: Setting) -> bool:
        if setting.part is None:
            return block.is_links
        number = setting.part.number
        return self.outline.link_sizes[number] > self.outline.sizes[number] / 2

    def _setting_of(self, box: Box) -> Setting:
        outer = self.settings[box.parent]
        # Beside a class, an id is mostly an anchor, made from the words of a title.
        names = f"{box.classes or (box.id if box.tag != 'section' else '')} {box.role}".lower()
        is_named = outer.named_as_furniture or bool(_FURNITURE_NAME.search(names))
        is_margin = (LANDMARKS.get(box.role) or LANDMARKS.get(box.tag)) == "margin"
        is_structured = box.is_whole or box.tag == "dl" or box.number in self._callouts
        is_essential = (is_structured and not is_named) or bool(_ESSENTIAL_NAME.search(names))
        return Setting(
            host=outer.host,
            part=outer.part or box,
            named_as_furniture=is_named,
            in_margin=outer.in_margin or is_margin or box.tag == "header",
            essential=outer.essential or is_essential,
        )


def is_paragraph(block: Block, setting: Setting) -> bool:
    """Whether it is a paragraph, list or quotation that has no wrapper of its own."""
    part = setting.part
    is_unwrapped = part is None or part is block.box or part.tag in PROSE_TAGS
    is_long = block.size - block.link_size > _SHORTEST_PARAGRAPH
    return is_unwrapped and (block.box.tag in PROSE_TAGS or is_long)


def is_plain_sentence(block: Block) -> bool:
    """A <p> like any other, with words of its own however many links it has."""
    has_words = block.size - block.link_size > _SHORTEST_SENTENCE
    is_plain = block.box.tag == "p" and not block.box.classes
    return is_plain and has_words and block.ends_a_sentence


def is_label(block: Block) -> bool:
    """A few words that are not a sentence, such as "Advertisement"."""
    is_short = block.size < _LONGEST_LABEL and not block.ends_a_sentence
    return is_short and block.box.tag not in PROSE_TAGS and block.box.tag != "figcaption"
