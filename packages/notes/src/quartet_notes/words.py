"""Text to searchable words, and a natural question to an FTS5 expression.

Notes and questions are folded alike; FTS5 then splits at punctuation and stems English.
"""

import re
import unicodedata
from itertools import pairwise
from typing import NamedTuple

# Patterns for other scripts stay strings: `re` compiles and caches each on first use, which
# spares start-up the several milliseconds that such wide character classes cost.
_ACCENTS = "[\u00ad\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u0652\ufe00-\ufe0f]+"
_EMOJI = "[\u2600-\u27bf\u2b50\U0001f300-\U0001faff]"
_UNSPACED = (
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17d3"  # Thai, Lao, Burmese, Khmer
    "\u3005\u3041-\u3096\u30a1-\u30fa\u30fc\uac00-\ud7a3"  # kana, Hangul
    "\u3400-\u9fff\U00020000-\U000323af]+"  # Chinese characters
)
_PLAIN_LETTERS = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'"}
_STOP_WORDS = """
    a about after again all also am an and any anyone anything are as at be because been before
    being between both but by can could did do does doing each for from had has have having he
    her here him his how i if in into is it its just me more most my no nor not of on only or
    other our she should so some something such than that the their them then there these they
    this those to too very was we were what when where which while who whom whose why with would
    you your aren't can't couldn't didn't doesn't don't hasn't haven't isn't shouldn't wasn't
    weren't won't wouldn't
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())
MOST_TERMS = 200  # each term costs a pass over its part of the index


class Query(NamedTuple):
    words: list[str]
    exact: str
    """Matches a note with any of the words. Empty when the question holds no word."""
    loose: str
    """For when that finds nothing: the words as beginnings, and single characters."""


def fold(text: str) -> str:
    """Remove the differences of case, accent and Unicode form."""
    if text.isascii():
        text = text.lower()
    else:
        text = unicodedata.normalize("NFKD", text.replace("™", " ")).casefold()
        text = unicodedata.normalize("NFC", re.sub(_ACCENTS, "", text))
        for letter, plain in _PLAIN_LETTERS.items():
            text = text.replace(letter, plain)
        text = re.sub(_EMOJI, lambda emoji: f" emoji{ord(emoji[0]):x} ", text)
    # The tokenizer drops symbols, which would make one word of C, C++ and C#.
    text = re.sub(r"\+\+(?<=[a-z]\+\+)(?<![a-z0-9]...)", "plusplus ", text)
    return re.sub(r"#(?<=[a-g]#)(?<![a-z0-9]..)", "sharp ", text)


def searchable(text: str) -> str:
    """What the index is given for a text."""
    text = fold(text)
    if text.isascii():
        return text
    return re.sub(_UNSPACED, lambda run: f" {' '.join([*_pairs(run[0]), *run[0]])} ", text)


def parse(question: str) -> Query:
    """Every term is quoted and holds only letters and digits, so none can be FTS5 syntax."""
    text = re.sub(r"(?<=\w)'(s|d|m|ll|re|ve)\b", "", fold(question))  # what's, we'll, Ann's
    runs = [] if text.isascii() else re.findall(_UNSPACED, text)
    if runs:
        text = re.sub(_UNSPACED, " ", text)
    pairs = [pair for run in runs for pair in _pairs(run)]
    # Two characters are most likely one word: 東京 should not bring up 北京.
    characters = [character for run in runs if len(run) != 2 for character in run]

    words = _words(text)
    acronyms = {word.lower() for word in re.findall(r"\b(?:IT|WHO)\b", question)}
    telling = [word for word in words if word not in STOP_WORDS or word in acronyms]
    words = (telling if telling or runs else words) + pairs + characters

    # What was quoted or joined (foo-bar, 2026-09-14) counts once more where it stands together.
    groups = map(_words, [*re.findall(r'["“]([^"“”]+)["”]', text), *text.split()])
    phrases = [" ".join(group) for group in groups if len(group) > 1]
    beginnings = [f'"{word}"*' for word in words if len(word) > 2]
    return Query(
        words,
        exact=_any_of([f'"{term}"' for term in words + phrases]),
        loose=_any_of(beginnings + [f'"{character}"' for run in runs for character in run]),
    )


def _pairs(run: str) -> list[str]:
    """Where no spaces mark the words, any two neighbouring characters may be one."""
    return [first + second for first, second in pairwise(run)]


def _words(text: str) -> list[str]:
    kept = (c if c == "'" or unicodedata.category(c)[0] in "LNM" else " " for c in text)
    # English keeps its n't; any other apostrophe parts two words, as in l'hôtel.
    return re.sub(r"(?<!n)'|'(?!t\b)", " ", "".join(kept)).split()


def _any_of(terms: list[str]) -> str:
    return " OR ".join(list(dict.fromkeys(terms))[:MOST_TERMS])
