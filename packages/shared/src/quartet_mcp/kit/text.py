"""Comparing text as people type it, and removing characters that could control a terminal."""

import re
import unicodedata

CONTROL_CHARACTERS = "\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069"
"""For use between a pattern's brackets: control codes other than tab and newline, and the marks
that reorder the text around them."""

# Patterns stay strings. `re` compiles each at its first use, so a launch does not pay for them.
_COLOUR_CODE = r"\x1b\[[0-9;?]*[A-Za-z]"
_OPTIONAL_MARKS = (
    "[\u0300-\u036f"  # Latin, Greek and Cyrillic accents
    "\u0591-\u05bd\u05c1\u05c2"  # Hebrew vowel points
    "\u064b-\u0652"  # Arabic short vowels
    "\u00ad\u200b\u200e\u200f\ufe00-\ufe0f\ufeff]+"  # marks that take no room
)
"""Marks that people leave out when they type. Others, as in Hindi or kana, make another word."""

# Unicode does not split these letters into a plain letter and an accent.
_PLAIN_LETTERS = {
    **dict(zip("øØłŁđĐðÐıħĦ", "oOlLdDdDihH", strict=True)),
    **{"ß": "ss", "æ": "ae", "Æ": "Ae", "œ": "oe", "Œ": "Oe", "þ": "th", "Þ": "Th"},
}
# Phones and word processors curl quotes and lengthen dashes.
_PLAIN_PUNCTUATION = dict(zip("‘’ʻʼ“”‐–—", "''''\"\"---", strict=True))
_REPLACEMENTS = _PLAIN_LETTERS | _PLAIN_PUNCTUATION


def fold(text: str) -> str:
    """The same text for two spellings that differ only in case, accents, width or quotes.

    The notes server stores folded text in its index, so a change here needs a migration there.
    """
    if text.isascii():
        return text.lower()
    return without_accents(unicodedata.normalize("NFKD", text).casefold())


def without_accents(text: str) -> str:
    """The text in plain letters, such as "Soren" for "Søren". Case is kept."""
    if text.isascii():
        return text
    text = re.sub(_OPTIONAL_MARKS, "", unicodedata.normalize("NFKD", text))
    for character, plain in _REPLACEMENTS.items():
        text = text.replace(character, plain)
    return unicodedata.normalize("NFC", text)


def without_controls(text: str) -> str:
    """The text without colour codes and control characters. Tabs and newlines stay."""
    return re.sub(f"{_COLOUR_CODE}|[{CONTROL_CHARACTERS}]", "", text)


def escape_controls(text: str) -> str:
    """The text with each control character written out, as Python would write it."""
    return re.sub(f"[{CONTROL_CHARACTERS}]", lambda found: ascii(found[0])[1:-1], text)
