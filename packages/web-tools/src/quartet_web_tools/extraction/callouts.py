"""Recognise the note and warning boxes of documentation by the names that they are given."""

import re

from quartet_web_tools.extraction.blocks import Outline

_KIND = "warning|caution|danger|important|attention|note|tip|hint"
_BOX = "admonition|callout|alert|notecard|notice|aside|box|block"
_CALLOUT = re.compile(rf"(?<!\S)(?:\S*(?:{_BOX})[-_]+)?({_KIND})(?:[-_]?(?:{_BOX}))?(?!\S)")
_ANY_KIND = re.compile(_KIND)
_TAGS = frozenset({"div", "aside", "section", "p", "blockquote", "details"})
_LARGEST = 5_000  # bytes of text; more is a page about notes, not a note


def find_callouts(outline: Outline) -> dict[int, str]:
    """A label such as "Warning" for each of these boxes, by its number."""
    labels = {classes: _label(classes.lower()) for classes in {b.classes for b in outline.boxes}}
    return {
        box.number: label
        for box in outline.boxes
        if (label := labels[box.classes]) and box.tag in _TAGS and box.size <= _LARGEST
    }


def _label(classes: str) -> str:
    match = _ANY_KIND.search(classes) and _CALLOUT.search(classes)  # the first is far quicker
    return match[1].capitalize() if match else ""
