"""Text to searchable words, and a natural question to an FTS5 expression.

Notes and questions are folded alike; FTS5 then splits at punctuation and stems English.
What `searchable` and `searchable_stems` return is stored, so a change to them needs a migration.
"""

import re
import unicodedata
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from quartet_mcp.kit import text as kit_text
from quartet_notes.language import stems

# Patterns for other scripts stay strings: `re` compiles and caches each on first use, which
# spares start-up the several milliseconds that such wide character classes cost.
_EMOJI = "[\u2600-\u27bf\u2b50\U0001f300-\U0001faff]"
_UNSPACED = (
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17d3"  # Thai, Lao, Burmese, Khmer
    "\u3005\u3041-\u3096\u30a1-\u30fa\u30fc\uac00-\ud7a3"  # kana, Hangul
    "\u3400-\u9fff\U00020000-\U000323af]+"  # Chinese characters
)
_ARABIC_LETTER = "[\u0600-\u06ff]"
# Arabic and Persian keyboards write some letters differently, and writers leave out the hamza.
_ARABIC_VARIANTS = str.maketrans(
    "\u0623\u0625\u0622\u0671"  # alef with a mark
    "\u06cc\u0649\u0626\u06d2"  # yeh
    "\u06a9\u0624\u0629\u06c0\u06c1"  # kaf, waw and heh
    "٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹",
    "\u0627" * 4 + "\u064a" * 4 + "\u0643\u0648\u0647\u0647\u0647" + "0123456789" * 2,
    "\u0640\u0670" + "".join(map(chr, range(0x064B, 0x0656))),  # kashida and vowel marks
)
_PERSIAN_HALF_SPACE = "\u200c"
_UKRAINIAN_APOSTROPHE = "['’ʼ`](?<=[а-щ].)(?=[яюєї])"
_STOP_WORDS = """
    a about above after again against all also am among an and any anybody anyone anything are
    as at be because been before being below between both but by can could did do does doing
    during each either else etc ever everything few for from had has have having he her here him
    his how however i if in into is it its just made many me might more most much must my no nor
    not of on only onto or other others our over own please same shall she should so some
    somebody someone something such than that the their them then there these they this those
    through thus to too under until upon very via was we were what when where whether which
    while who whom whose why with within without would yet you your aren't can't couldn't didn't
    doesn't don't hasn't haven't isn't shouldn't wasn't weren't won't wouldn't
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())
MOST_TERMS = 200  # each term costs a pass over its part of the index
MOST_REPEATS = 3  # a word that the question repeats counts again, up to a point


class Query(NamedTuple):
    words: list[str]
    exact: str
    """Matches a note with any of the words."""
    loose: str
    """For when that finds nothing: the words as beginnings, and single characters."""
    neighbours: str
    """Matches a note in which two of the words stand together, as they do in the question."""
    stems: list[str]
    stem_weight: float
    """A word has a stem for each language that it may be in. Together they count as one word."""


def fold(text: str) -> str:
    """Remove the differences of case, accent, Unicode form and spelling."""
    text = kit_text.fold(_respelled(text))
    if not text.isascii():
        text = re.sub(_EMOJI, lambda emoji: f" emoji{ord(emoji[0]):x} ", text)
    # The tokenizer drops symbols, which would make one word of C, C++ and C#. Each pattern
    # finds its symbol first, which is quick, and then looks back for a lone letter.
    text = re.sub(r"\+\+(?<=[a-z]\+\+)(?<![a-z0-9]...)", "plusplus ", text)
    return re.sub(r"#(?<=[a-g]#)(?<![a-z0-9]..)", "sharp ", text)


def searchable(text: str) -> str:
    """What the index is given for a text."""
    text = fold(text)
    text = " ".join([text, *_closed_up(text)])
    if text.isascii():
        return text
    return re.sub(_UNSPACED, lambda run: f" {' '.join([*_pairs(run[0]), *run[0]])} ", text)


def searchable_stems(title: str, text: str) -> list[str]:
    """What the index of stems is given for a title and a text. For English that is nothing."""
    both = _respelled(title), _respelled(text)
    languages = stems.languages_of(" ".join(both))
    return [" ".join(_folded_stems(each, languages)[0]) for each in both]


def parse(question: str) -> Query:
    """Every term is quoted and holds only letters and digits, so none can be FTS5 syntax."""
    text = re.sub(r"(?<=\w)'(s|d|m|ll|re|ve)\b", "", fold(question))  # what's, we'll, Ann's
    runs = [] if text.isascii() else re.findall(_UNSPACED, text)
    if runs:
        text = re.sub(_UNSPACED, " ", text)
    pairs = [pair for run in runs for pair in _pairs(run)]
    # Two characters are most likely one word: 東京 should not bring up 北京.
    characters = [character for run in runs if len(run) != 2 for character in run]

    typed = _words(text)
    acronyms = {word.lower() for word in re.findall(r"\b(?:IT|WHO)\b", question)}
    telling = [word for word in typed if word not in STOP_WORDS or word in acronyms]
    words = (telling if telling or runs else typed) + _closed_up(text) + pairs + characters

    quoted = [" ".join(_words(phrase)) for phrase in re.findall(r'["“]([^"“”]+)["”]', text)]
    neighbours = [" ".join(two) for two in pairwise(typed) if set(two) <= set(words)]
    beginnings = [f'"{word}"*' for word in words if len(word) > 2]
    spelled = _respelled(question)
    found_stems, stemmed_words = _folded_stems(spelled, stems.languages_of(spelled))
    return Query(
        words,
        exact=any_of(words + quoted),
        loose=_joined(beginnings + [f'"{character}"' for run in runs for character in run]),
        neighbours=any_of(neighbours),
        stems=found_stems[:MOST_TERMS],
        stem_weight=min(1, stemmed_words / max(1, len(found_stems))),
    )


def any_of(terms: list[str]) -> str:
    """An expression that matches any of these words or phrases."""
    return _joined([f'"{term}"' for term in terms])


def _respelled(text: str) -> str:
    """Lower case, with one spelling where a language has several. Accents stay, for stemming."""
    if text.isascii():
        return text.lower()
    text = unicodedata.normalize("NFKC", text.replace("™", " ")).lower()
    if re.search(_ARABIC_LETTER, text):
        text = text.translate(_ARABIC_VARIANTS)
    return re.sub(_UKRAINIAN_APOSTROPHE, "", text)


def _folded_stems(text: str, languages: list[str]) -> tuple[list[str], int]:
    found, word_count = stems.of(text, languages)
    found -= STOP_WORDS
    return sorted(set(kit_text.fold(" ".join(found)).split())), word_count


def _closed_up(text: str) -> list[str]:
    """Words that people write both ways: e-mail is also email, and a half space may be none."""
    closed: list[str] = []
    if re.search(r"-(?<=[a-z]-)", text):  # much quicker than the pattern below
        closed += map("".join, re.findall(r"\b([a-z]{1,3})-([a-z0-9]+)\b", text))
    if _PERSIAN_HALF_SPACE in text:
        parted = re.findall(rf"\b\w+(?:{_PERSIAN_HALF_SPACE}\w+)+", text)
        closed += [word.replace(_PERSIAN_HALF_SPACE, "") for word in parted]
    return closed


def _pairs(run: str) -> list[str]:
    """Where no spaces mark the words, any two neighbouring characters may be one."""
    return [first + second for first, second in pairwise(run)]


def _words(text: str) -> list[str]:
    kept = (c if c == "'" or unicodedata.category(c)[0] in "LNM" else " " for c in text)
    # English keeps its n't; any other apostrophe parts two words, as in l'hôtel.
    return re.sub(r"(?<!n)'|'(?!t\b)", " ", "".join(kept)).split()


def _joined(terms: list[str]) -> str:
    """With no terms this is the empty phrase, which matches nothing."""
    counts = Counter(terms)
    rounds = [term for seen in range(MOST_REPEATS) for term in counts if counts[term] > seen]
    return " OR ".join(rounds[:MOST_TERMS]) or '""'
