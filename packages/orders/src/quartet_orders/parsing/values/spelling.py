"""Comparing column names, status words and the names of people."""

import functools

from quartet_mcp.kit.text import fold


@functools.lru_cache(maxsize=1024)
def bare_word(word: str) -> str:
    """One spelling for `On hold`, `on-hold` and `ON_HOLD.`."""
    return "".join(filter(str.isalnum, fold(word)))


def alike(a: str, b: str) -> bool | None:
    """Whether two names differ only in case, accents and spacing; None if one is missing."""
    if not a or not b:
        return None
    return a == b or fold(a).split() == fold(b).split()
