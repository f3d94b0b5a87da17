"""Recognise the note and warning boxes of documentation by the names that they are given."""

import re

_KIND = "warning|caution|danger|important|attention|note|tip|hint"
_BOX = "admonition|callout|alert|notecard|notice|aside|box|block"
_CALLOUT = re.compile(
    rf"(?<!\S)(?:\S*(?:{_BOX})[-_]+)?({_KIND})(?:[-_]?(?:{_BOX}))?(?!\S)", re.IGNORECASE
)
_ANY_KIND = re.compile(_KIND)
_TAGS = frozenset({"div", "aside", "section", "p", "blockquote", "details"})


def callout_label(tag: str, names: str) -> str | None:
    """ "Warning", "Note" or the like, if an element with these class names is such a box."""
    names = names[:200].lower()
    if tag in _TAGS and _ANY_KIND.search(names) and (match := _CALLOUT.search(names)):
        return match[1].capitalize()
    return None
