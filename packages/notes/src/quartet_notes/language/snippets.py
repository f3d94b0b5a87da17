"""Choosing the few lines of a note that show why it was found.

FTS5 can cut snippets, but only from the folded text that it indexed. People want their own.
"""

import re
import unicodedata

from quartet_notes.language.words import Query, fold
from quartet_notes.markdown import front_matter, lines

LENGTH = 200
_BLOCK = 2000
_SENTENCE = re.compile(r"\S[^\n.!?。]{0,110}[^\s。]{0,30}")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:(?<=([a-z]))\1?(?:ing|ed)|ies|ied|es|ly|[esy])$")


def beginnings(query: Query) -> str:
    """Rough stems, with spaces between. They only place the snippet, so rough will do."""
    english = {_ENDING.sub("", word)[:6] if word.isalpha() else word for word in query.words}
    return " ".join(english | {stem[:6] for stem in query.stems})


def excerpt(content: str, stems: str) -> str:
    """The passage that starts at the sentence with the most of the stems."""
    wanted = stems.split()

    def score(passage: str) -> int:
        folded = fold(passage).replace("-", "")  # so that wifi is found in Wi-Fi
        return sum(stem in folded for stem in wanted)

    # Front matter makes a poor snippet, so it is shown only when nothing else matches.
    if body_start := front_matter.block_of(content).body_start:
        body = content[body_start:].lstrip()
        if score(body):
            content = body

    # Narrow a long note down to one block first; blocks overlap so that no word is cut in all.
    blocks = range(0, len(content), _BLOCK - LENGTH)
    block = 0
    if len(blocks) > 1:
        block = max(blocks, key=lambda start: score(content[start : start + _BLOCK]))
    sentences = _SENTENCE.finditer(content, block, block + _BLOCK)
    best = max(sentences, key=lambda sentence: score(sentence[0]), default=None)
    start = best.start() if best else 0
    end = start + LENGTH
    if end < len(content) and (space := content.rfind(" ", end - 30, end)) > 0:
        end = space
    text = " ".join(content[start:end].split())
    return ("…" if content[:start].strip() else "") + text + ("…" if end < len(content) else "")


def holds(content: str, literal: str) -> bool:
    return _comparable(literal) in _comparable(content)


def lines_holding(content: str, literal: str) -> str:
    """The lines with this text, as many as fit, and how many more there are."""
    first_line = _comparable(literal).strip("\n").partition("\n")[0]
    found = [line.strip() for line in content.splitlines() if first_line in _comparable(line)]
    shown: list[str] = []
    for line in found:
        if shown and sum(map(len, shown)) + len(line) > 2 * LENGTH:
            break
        shown.append(_around(line, _comparable(line).find(first_line)))
    more = len(found) - len(shown)
    return "\n".join([*shown, f"(and {more:,} more lines)"] if more else shown)


def _comparable(text: str) -> str:
    """Without what a reader cannot see or does not mean: line ends, Unicode form and case."""
    return unicodedata.normalize("NFC", lines.unified(text)).casefold()


def _around(line: str, position: int) -> str:
    start = max(0, min(position - LENGTH // 2, len(line) - LENGTH))
    end = start + LENGTH
    return ("…" if start else "") + line[start:end] + ("…" if end < len(line) else "")
