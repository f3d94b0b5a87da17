"""The pieces that Markdown is put together from.

An element becomes a list of pieces: plain strings, which run on into a paragraph, and finished
blocks. Text is escaped only where it would pass for structure, since a model reads the result.
"""

import re
from collections.abc import Callable

LINE_BREAK = "\0"  # stands for <br> until white space is collapsed; the parser lets no NUL in
_FALSE_STRUCTURE = re.compile(r"#{1,6}(?: |$)|>|`{3,}+(?!.*`)|~~~|[-=]++$")
_INVISIBLE = re.compile("[\xad\u200b\ufeff]")


class Finished(str):
    """Markdown that stands between blank lines."""


GAP = Finished()  # ends the paragraph before it
Pieces = list[str]


def blocks_of(pieces: Pieces) -> list[str]:
    blocks: list[str] = []
    run: list[str] = []
    for piece in (*pieces, GAP):
        if type(piece) is not Finished:
            run.append(piece)
            continue
        if run:
            if text := "".join(run).strip():
                blocks += _paragraphs(text)
            run = []
        if piece:
            blocks.append(piece)
    return blocks


def _paragraphs(text: str) -> list[str]:
    if "  " in text or not text.isprintable():
        text = " ".join((text if text.isascii() else _INVISIBLE.sub("", text)).split())
    if LINE_BREAK not in text:
        return [_escaped(text)] if text else []
    text = "\n".join(_escaped(line.strip()) for line in text.split(LINE_BREAK))
    return [paragraph.strip() for paragraph in text.split("\n\n") if paragraph.strip()]


def _escaped(line: str) -> str:
    return "\\" + line if _FALSE_STRUCTURE.match(line) else line


def wrap(pieces: Pieces, mark: Callable[[str], str]) -> Pieces:
    """Mark each run of text, with the spaces at its ends left outside the marks."""
    wrapped: Pieces = []
    run = ""
    for piece in (*pieces, GAP):
        if type(piece) is not Finished:
            run += piece
            continue
        if text := run.strip(f" \t\r\n\xa0{LINE_BREAK}"):
            before, _, after = run.partition(text)
            run = before + mark(text.replace(LINE_BREAK * 2, LINE_BREAK)) + after
        wrapped += (run, piece)
        run = ""
    return wrapped[:-1]


def bracketed(text: str) -> str:
    """The label of a link or an image."""
    if text.count("[") != text.count("]"):
        text = text.replace("[", "\\[").replace("]", "\\]")
    return f"[{text}]"


def indent(text: str, prefix: str) -> str:
    return "\n".join(prefix + line if line else prefix.rstrip() for line in text.split("\n"))


def quoted(blocks: list[str]) -> Finished:
    return Finished(indent("\n\n".join(blocks), "> ")) if blocks else GAP
