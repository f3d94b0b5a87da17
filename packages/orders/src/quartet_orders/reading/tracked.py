"""What to serve of a file that changes, so that a half-written one never replaces good data."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from quartet_orders.reading.files import Contents
from quartet_orders.records import Export, Problem

DOUBT_SECONDS = 30  # how long a file that has shrunk is suspected of being unfinished
KEPT = " Its earlier contents still answer."


class Stamp(NamedTuple):
    """Changes whenever its file does."""

    saved: float
    changed: int
    size: int
    inode: int

    @classmethod
    def of(cls, path: Path) -> "Stamp":
        info = path.stat()
        return cls(info.st_mtime, info.st_ctime_ns, info.st_size, info.st_ino)


@dataclass
class TrackedFile:
    stamp: Stamp | None = None
    """Of the last attempt that need not be repeated."""
    contents: Contents | None = None
    """The last that were believed whole."""
    trouble: Problem | None = None
    doubted: Contents | None = None
    bridge: list[Export] | None = None
    """Served in place of `contents` until the doubt about `doubted` has passed."""
    doubted_until: float = 0
    inode: int = 0

    def accept(self, new: Contents, stamp: Stamp) -> None:
        """Serve a file's new contents, unless they look like part of something better."""
        old, self.stamp, self.trouble = self.contents, stamp, new.cut
        if old and not old.cut and _has_orders(old) and (new.cut or not _has_orders(new)):
            trouble = new.cut or Problem(new.exports[0].origin.file, "it has no orders.")
            self.trouble = replace(trouble, cause=trouble.cause + KEPT)
            return
        # A file that was moved into place is whole; one rewritten in place may not be yet.
        self.bridge = _bridged(old, new) if old and stamp.inode == self.inode else None
        if self.bridge:
            self.doubted, self.doubted_until = new, time.monotonic() + DOUBT_SECONDS
        else:
            self.contents, self.inode = new, stamp.inode

    def exports(self) -> list[Export]:
        if self.bridge and time.monotonic() >= self.doubted_until:
            self.contents, self.bridge = self.doubted, None
        return self.bridge or (self.contents.exports if self.contents else [])


def _has_orders(contents: Contents) -> bool:
    return any(export.records for export in contents.exports)


def _bridged(old: Contents, new: Contents) -> list[Export] | None:
    """What to serve while a file that was rewritten in place may have stopped between two rows.

    That is the new orders, and the old ones that have not come again. None if it looks whole.
    """
    if len(old.exports) != 1 or len(new.exports) != 1:
        return None
    before, after = old.exports[0], new.exports[0]
    lost_its_end = old.ends_cleanly and not new.ends_cleanly
    if after.rows >= before.rows and not lost_its_end:
        return None
    fresh = dict(after.records)
    last = next(reversed(fresh), "")
    if last in before.records and (
        lost_its_end or len(fresh[last][0].rows) < len(before.records[last][0].rows)
    ):
        del fresh[last]
    kept = {key: records for key, records in before.records.items() if key not in fresh}
    return [replace(after, records=fresh), replace(before, records=kept, problems=[])]
