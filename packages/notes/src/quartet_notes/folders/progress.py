"""What an import or an export tells the person who ran it."""

import sys
import time
from collections import Counter

from quartet_notes.errors import NoteError
from quartet_notes.model import names


class Report:
    """Progress and remarks go to stderr, and the closing count to stdout."""

    def __init__(self, verb: str) -> None:
        self._verb = verb
        self._outcomes: Counter[str] = Counter()
        self._next_progress = 0.0
        self._said: set[str] = set()

    def count(self, outcome: str) -> None:
        self._outcomes[outcome] += 1

    def remark(self, path: str, text: str) -> None:
        line = names.printable(f"{path}: {text}")
        if line not in self._said:  # a file may be read twice
            self._said.add(line)
            print(line, file=sys.stderr)

    def fail(self, path: str, error: Exception) -> None:
        self.count("failed")
        self.remark(path, f"skipped. {getattr(error, 'strerror', None) or error}")

    def progress(self, done: int, total: int) -> None:
        if done == total or time.monotonic() >= self._next_progress:
            self._next_progress = time.monotonic() + 1
            print(f"{done:,} of {total:,}", file=sys.stderr)

    def finish(self) -> None:
        failed = self._outcomes.pop("failed", 0)
        counts = ", ".join(f"{count:,} {outcome}" for outcome, count in self._outcomes.items())
        print(f"{self._verb} notes: {counts or 'none'}.")
        if failed:
            raise NoteError(f"{failed:,} skipped; the reasons are above.")
