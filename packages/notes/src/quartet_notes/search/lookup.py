"""Which note a name or a link means.

A name may be a note's title, its place in the folders or the end of that (Plan for Work/Plan), or
an alias. The closest kind of match wins. If two notes tie, a tool refuses to choose, while a link
goes to the nearer one, as in Obsidian.
"""

import posixpath
from collections import defaultdict
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from quartet_notes.model import names
from quartet_notes.storage.sql import Sql, as_json


class Name(NamedTuple):
    """One of a note's names."""

    note_id: int
    title: str
    location: str
    trashed: int
    address: str
    is_alias: bool


class Fit(IntEnum):
    TITLE_AS_TYPED = 0
    TITLE = 1
    WHOLE_PATH = 2
    END_OF_PATH = 3
    ALIAS = 4
    NONE = 5


async def names_like(sql: Sql, typed: Iterable[str]) -> list[Name]:
    """Every name that ends as one of these does, those in the trash included."""
    rows = await sql(
        """SELECT id, title, location, trashed, address, is_alias
        FROM names CROSS JOIN catalog USING (note_id) CROSS JOIN notes ON id = note_id
        WHERE name IN (SELECT value FROM json_each(?))""",
        as_json(list({names.last_part(names.address(each)) for each in typed})),
    )
    return [Name(*row) for row in rows]


def best_fits(candidates: Iterable[Name], typed: str) -> tuple[Fit, list[Name]]:
    """The closest kind of match, and one name for each note that matches so."""
    by_fit: dict[Fit, dict[int, Name]] = defaultdict(dict)
    for name in candidates:
        by_fit[fit_of(name, typed)][name.note_id] = name
    best = min(by_fit, default=Fit.NONE)
    return best, [] if best is Fit.NONE else list(by_fit[best].values())


def fit_of(name: Name, typed: str) -> Fit:
    address = names.address(typed)
    if name.title == typed:
        return Fit.TITLE_AS_TYPED
    if names.key(name.title) == names.key(typed):
        return Fit.TITLE
    if name.is_alias:
        return Fit.ALIAS if name.address == address else Fit.NONE
    if name.address == address.removeprefix("/"):
        return Fit.WHOLE_PATH
    return Fit.END_OF_PATH if name.address.endswith(f"/{address}") else Fit.NONE


class LinkTargets:
    """Resolves links among some notes. It does no I/O, so a rename can be tried out on it."""

    def __init__(self, candidates: Iterable[Name]) -> None:
        self._by_last_part: dict[str, list[Name]] = defaultdict(list)
        self._locations: dict[int, str] = {}
        for name in candidates:
            if not name.trashed:
                self._locations[name.note_id] = name.location
                self._by_last_part[names.last_part(name.address)].append(name)

    def location_of(self, note_id: int) -> str:
        return self._locations[note_id]

    def resolve(self, reference: str, folder: str) -> Name | None:
        """The note that a link in this folder leads to."""
        address, folder = names.address(reference), names.key(folder)
        candidates = self._by_last_part.get(names.last_part(address), [])
        beside = posixpath.normpath(posixpath.join(folder, address))
        is_relative = address.startswith(("./", "../"))
        address = address.removeprefix("./")
        for path in (beside, address) if is_relative else (address.removeprefix("/"), beside):
            for name in candidates:
                if name.address == path and not name.is_alias:
                    return name
        _, fitting = best_fits(candidates, address)
        return min(fitting, key=lambda name: _distance(name, folder), default=None)


def _distance(name: Name, folder: str) -> tuple[int, int, str]:
    parts = names.key(name.location).split("/")
    shared = posixpath.commonprefix([parts, folder.split("/")])
    return -len(shared), len(parts), name.location
