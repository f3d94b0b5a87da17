"""Showing a model's reply while it arrives."""

import contextlib
import sys
from typing import Self

from quartet_host.terminal.screen import note, say, spinner


class LiveReply:
    """A terminal gets each piece at once.

    A pipe gets only the answer, and not what the model says before it calls a tool. Which of the
    two a text is, is known only at its end.
    """

    def __init__(self) -> None:
        self._is_live = sys.stdout.isatty()
        self._text = ""
        self._waiting = contextlib.ExitStack()

    def __enter__(self) -> Self:
        self._waiting.enter_context(spinner("Waiting for the model"))
        return self

    def __exit__(self, *error: object) -> None:
        self.finish(is_answer=False)

    def add(self, piece: str) -> None:
        if not self._text:
            piece = piece.lstrip()
        self._text += piece
        if piece and self._is_live:
            self._waiting.close()
            say(piece, end="")

    def finish(self, *, is_answer: bool) -> None:
        self._waiting.close()
        text, self._text = self._text, ""
        if not text:
            return
        if self._is_live:
            say()
        elif is_answer:
            say(text)
        else:
            note(text)
