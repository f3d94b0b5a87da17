"""An older text, stored as its difference from the newer one.

Keep `head` characters of the newer text, put `middle`, then keep its last `tail` characters. That
is all for one edit. When edits are far apart, most of what lies between them is in the newer text
too. Those runs are left out of `middle`, and `copies` says where each goes and where it is found.
So history grows with the changes, and not with the note.
"""

import bisect
from collections.abc import Callable
from typing import NamedTuple

_SHORTEST_COPY = 48
_MOST_CHARACTERS_SEARCHED = 300_000_000  # past this, the rest is stored as it is


class Copy(NamedTuple):
    place: int
    """In `middle`."""
    start: int
    end: int


class Delta(NamedTuple):
    head: int
    tail: int
    middle: str
    copies: list[Copy]


def between(old: str, new: str) -> Delta:
    head = _shared_length(old, 0, new, 0)
    most = min(len(old), len(new)) - head
    tail = _longest(most, lambda length: new.endswith(old[len(old) - length :]))
    return Delta(head, tail, *_without_copies(old[head : len(old) - tail], new, head))


def apply(delta: Delta, new: str) -> str:
    parts, done = [new[: delta.head]], 0
    for place, start, end in delta.copies:
        parts += [delta.middle[done:place], new[start:end]]
        done = place
    return "".join([*parts, delta.middle[done:], new[len(new) - delta.tail :]])


def _without_copies(old: str, new: str, expected: int) -> tuple[str, list[Copy]]:
    """Look for the next few characters of `old` in `new`. Each miss doubles the step."""
    kept: list[str] = []
    copies: list[Copy] = []
    position = kept_length = searched = 0
    step = _SHORTEST_COPY
    while position + _SHORTEST_COPY <= len(old) and searched < _MOST_CHARACTERS_SEARCHED:
        sample = old[position : position + _SHORTEST_COPY]
        start = new.find(sample, expected)
        searched += start - expected if start >= 0 else len(new)
        if start < 0:
            start = new.find(sample, 0, expected + _SHORTEST_COPY)
        if start < 0:
            kept.append(old[position : position + step])
            position, kept_length, step = position + step, kept_length + step, step * 2
        else:
            length = _shared_length(old, position, new, start)
            copies.append(Copy(kept_length, start, start + length))
            position, expected, step = position + length, start + length, _SHORTEST_COPY
    return "".join([*kept, old[position:]]), copies


def _shared_length(old: str, old_start: int, new: str, new_start: int) -> int:
    def is_shared(length: int) -> bool:
        return new.startswith(old[old_start : old_start + length], new_start)

    return _longest(min(len(old) - old_start, len(new) - new_start), is_shared)


def _longest(most: int, is_shared: Callable[[int], bool]) -> int:
    """A few comparisons of slices are much quicker than a Python loop over the characters."""
    bound = _SHORTEST_COPY
    while bound < most and is_shared(bound):
        bound *= 4
    lengths = range(1, min(bound, most) + 1)
    return bisect.bisect_left(lengths, True, key=lambda length: not is_shared(length))
