"""Which file an embed means. A name is looked up among known files, and never used as a path."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable

from quartet_notes.model import names


class AttachmentFinder:
    """Paths are relative to the folder, with forward slashes."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in paths:
            self._by_name[names.key(names.last_part(path))].append(path)

    def __contains__(self, path: str) -> bool:
        return path in self._namesakes(path)

    def find(self, name: str, note_path: str) -> str | None:
        """Beside the note, then from the top, then the nearest whose path ends so."""
        namesakes = self._namesakes(name)
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(note_path), name))
        for wanted in (beside, name.lstrip("/")):
            alike = [path for path in namesakes if names.key(path) == names.key(wanted)]
            if alike:
                return wanted if wanted in alike else alike[0]
        # Obsidian names a file by as little of the end of its path as tells it apart.
        ending = "/" + names.key(name.lstrip("/"))
        fitting = [path for path in namesakes if names.key(path).endswith(ending)]
        return max(
            fitting, key=lambda path: len(posixpath.commonpath([path, note_path])), default=None
        )

    def _namesakes(self, path: str) -> list[str]:
        return self._by_name.get(names.key(names.last_part(path)), [])
