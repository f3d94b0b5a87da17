"""What a write says that it did, and the question before the trash is emptied."""

from typing import TYPE_CHECKING

from quartet_mcp import Result
from quartet_notes.results import Receipt, count

if TYPE_CHECKING:
    from quartet_notes.storage.trash import Trashed

_OUTCOMES = {
    "created": "Saved {} as revision {}.",
    "updated": "Changed {}; it is now at revision {}.",
    "unchanged": "{} already says that; it stays at revision {}.",
    "trashed": "{} (revision {}) is in the trash. restore_note brings it back.",
    "restored": "Restored {}; it is now at revision {}.",
}


def receipt(done: Receipt) -> Result[Receipt]:
    outcome = _OUTCOMES[done.outcome].format(f'"{done.title}"', done.revision)
    return Result(done, [f"{outcome} {done.remark}" if done.remark else outcome])


def trash_question(named: "list[Trashed]") -> str:
    listed = "".join(f"\n- {each.title}" for each in named)
    return f"Destroy {count(len(named))} in the trash, with all history, for good?{listed}"


def trash_emptied(destroyed: int, left: int = 0) -> str:
    rest = f" The trash still holds {count(left)}; call again to ask about those." if left else ""
    return f"Destroyed {count(destroyed)}.{rest}"
