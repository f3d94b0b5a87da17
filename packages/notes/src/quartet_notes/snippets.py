"""Choosing the few lines of a note that show why it was found.

FTS5 can cut snippets, but only from the folded text that it indexed. People want their own.
"""

import re

from quartet_notes.words import fold

LENGTH = 200
_BLOCK = 2000
_SENTENCE = re.compile(r"\S[^\n.!?。]{0,110}[^\s。]{0,30}")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:(?<=([a-z]))\1?(?:ing|ed)|ies|ied|es|ly|[esy])$")


def beginnings(words: list[str]) -> str:
    """Rough stems, with spaces between. They only place the snippet, so rough will do."""
    return " ".join({_ENDING.sub("", word)[:6] if word.isalpha() else word for word in words})


def excerpt(content: str, stems: str) -> str:
    """The passage that starts at the sentence with the most of the stems."""
    wanted = stems.split()

    def score(passage: str) -> int:
        folded = fold(passage).replace("-", "")  # so that wifi is found in Wi-Fi
        return sum(stem in folded for stem in wanted)

    # Front matter makes a poor snippet, so it is shown only when nothing else matches.
    if content.startswith("---\n"):
        body = content.partition("\n---\n")[2].lstrip()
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
