"""What `find` looks for, and whether a text holds it.

A term is a word, or a phrase in double quotes. Both it and the text are folded first, so that case,
accents, curly quotes and Markdown's link targets and escapes do not count.
"""

import re

from quartet_mcp.kit.text import fold
from quartet_web_tools.errors import WebError

_TARGET_OR_ESCAPE = re.compile(r"\]\([^()\s]*\)|\\")
_PHRASE_OR_WORD = re.compile(r'(?<![^\s,])"([^"]+)"(?![^\s,])|([^\s,]+)')
_PUNCTUATION = "\"'.,;:!?() "
# These can stand inside a word: "un**believ**able", or "tempera-ture" from the end of a line.
_MARKUP = re.compile(r"[*`\[]")
_HYPHEN = re.compile(r"-\n?")


def terms_of(find: str) -> set[str]:
    written = (phrase or word for phrase, word in _PHRASE_OR_WORD.findall(_fold(find)))
    terms = {_single_spaced(term).strip(_PUNCTUATION) for term in written} - {""}
    if not terms:
        raise WebError("find has no words to look for.")
    return terms


def score(terms: set[str], *texts: str) -> int:
    """How many of the terms are in the texts."""
    text = _fold("\n".join(texts))
    without_markup = _MARKUP.sub("", text)
    spellings = [text, without_markup, _HYPHEN.sub("", without_markup)]
    return sum(any(_holds(spelling, term) for spelling in spellings) for term in terms)


def _holds(text: str, term: str) -> bool:
    """Part of a word counts, as in connectTimeout, unless so short that "cat" finds "location"."""
    if " " in term:
        return term in _single_spaced(text)
    if len(term) > 3 or not (term.isascii() and term.isalnum()):
        return term in text
    return term in text and re.search(f"(?<![a-z0-9]){term}", text) is not None


def _single_spaced(text: str) -> str:
    return " ".join(text.split())


def _fold(text: str) -> str:
    return fold(_TARGET_OR_ESCAPE.sub("", text))
