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
    missing_since: float | None = None

    def accept(self, new: Contents, stamp: Stamp) -> None:
        """Serve a file's new contents, unless they look like part of something better."""
        old, self.stamp, self.trouble = self.contents, stamp, new.cut
        if old and not old.cut and _has_orders(old) and (new.cut or not _has_orders(new)):
            trouble = new.cut or Problem(new.exports[0].origin.file, "it has no orders.")
            self.trouble = replace(trouble, cause=trouble.cause + KEPT)
            return
        self.bridge = _bridged(old, new) if old else None
        if self.bridge:
            self.doubted, self.doubted_until = new, time.monotonic() + DOUBT_SECONDS
        else:
            self.contents = new

    def is_remembered(self, exists: bool) -> bool:
        """Some programs delete a file before they write it again, so its contents are kept."""
        now = time.monotonic()
        self.missing_since = None if exists else self.missing_since or now
        return self.missing_since is None or now < self.missing_since + DOUBT_SECONDS

    def exports(self) -> list[Export]:
        if self.bridge and time.monotonic() >= self.doubted_until:
            self.contents, self.bridge = self.doubted, None
        return self.bridge or (self.contents.exports if self.contents else [])


def _has_orders(contents: Contents) -> bool:
    return any(export.records for export in contents.exports)


def _bridged(old: Contents, new: Contents) -> list[Export] | None:
    """What to serve while a file that was written again may have stopped part of the way.

    That is the new orders, and the old ones that have not come again. None if it looks whole.
    """
    lost_its_end = old.ends_cleanly and not new.ends_cleanly
    if _rows(new) >= _rows(old) and not lost_its_end:
        return None
    *whole, tail = new.exports
    last = next(reversed(tail.records), "")
    before = [each.records[last][0] for each in old.exports if last in each.records]
    if before and (not new.ends_cleanly or len(tail.records[last][0].rows) < len(before[-1].rows)):
        tail = _without(tail, {last})
    fresh = [*whole, tail]
    again = {key for each in fresh for key in each.records}
    return [*fresh, *(_without(each, again, problems=[]) for each in old.exports)]


def _rows(contents: Contents) -> int:
    return sum(export.rows for export in contents.exports)


def _without(export: Export, keys: set[str], **changes: object) -> Export:
    records = {key: each for key, each in export.records.items() if key not in keys}
    labels = export.as_labels and _without(export.as_labels, keys, **changes)
    return replace(export, records=records, as_labels=labels, **changes)
