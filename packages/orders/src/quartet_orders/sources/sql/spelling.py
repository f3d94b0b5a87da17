"""Finding "soren" in "Søren" inside the database, which has no `fold` of its own.

A folded word becomes a regular expression in which each letter stands for every character that
folds to it. The expression uses only what PostgreSQL and Python's `re`, which SQLite calls, share.
"""

import functools
from collections import defaultdict
from itertools import chain

from quartet_mcp.kit.text import fold

_ALPHABETS = (
    range(0x20, 0x590),  # Latin, Greek, Cyrillic and Armenian
    range(0x1E00, 0x2020),  # more accents, dashes and curly quotes
    range(0xFF01, 0xFFA0),  # full-width Latin and half-width kana
)
_ACCENTS = "[\u0300-\u036f\u0591-\u05c2\u064b-\u0652]*"  # some systems store them apart


def pattern_for(folded: str) -> str:
    parts, rest = [], folded
    while rest:
        pair = rest[:2]
        if len(pair) == 2 and pair in _spellings():  # "ss" may be stored as ß, and "ae" as æ
            parts.append(f"(?:{_letter(pair[0])}{_letter(pair[1])}|{_any_of(_spellings()[pair])})")
            rest = rest[2:]
        else:
            parts.append(_letter(rest[0]))
            rest = rest[1:]
    return "".join(parts)


def _letter(letter: str) -> str:
    return _any_of(_spellings().get(letter, set()) | {letter}) + _ACCENTS


def _any_of(characters: set[str]) -> str:
    def escaped(character: str) -> str:
        if not character.isprintable():
            return f"\\U{ord(character):08x}"  # PostgreSQL takes no zero byte in a text
        is_punctuation = character.isascii() and not character.isalnum()
        return f"\\{character}" if is_punctuation else character

    return f"[{''.join(map(escaped, sorted(characters)))}]"


@functools.cache
def _spellings() -> dict[str, set[str]]:
    """The characters that fold to each text of one or two letters."""
    spellings = defaultdict(set)
    for character in map(chr, chain(*_ALPHABETS)):
        spellings[fold(character)].add(character)
    return dict(spellings)
