"""Finding the one note that a tool's `title` means, or saying why there is none."""

import asyncio
import difflib

from quartet_notes import limits
from quartet_notes.errors import NoteError, NoteNotFound
from quartet_notes.language import words
from quartet_notes.model import names
from quartet_notes.model.note import Note
from quartet_notes.search import lookup
from quartet_notes.search.lookup import Fit, Name
from quartet_notes.storage import index, revisions, rows
from quartet_notes.storage.sql import Sql
from quartet_notes.storage.store import Store

_NAMED_IN_A_MESSAGE = 20


class Matches:
    """The notes that a name fits, outside the trash and in it."""

    def __init__(self, sql: Sql, store: Store, typed: str, candidates: list[Name]) -> None:
        self._sql, self._store, self._typed = sql, store, typed
        self._outside_trash = [name for name in candidates if not name.trashed]
        self.fit, self._best = lookup.best_fits(self._outside_trash, typed)
        trashed = (name for name in candidates if name.trashed)
        self._fit_in_trash, self._best_in_trash = lookup.best_fits(trashed, typed)

    @classmethod
    async def of(cls, sql: Sql, store: Store, typed: str) -> "Matches":
        other = store.other_spelling(typed)
        candidates = await lookup.names_like(sql, (typed, other))
        if other != typed and lookup.best_fits(candidates, typed)[0] is Fit.NONE:
            typed = other if lookup.best_fits(candidates, other)[1] else typed
        return cls(sql, store, typed, candidates)

    @property
    def means_a_deleted_note(self) -> bool:
        """Deleting Plan twice must not go on to delete Work/Plan."""
        return self.fit > max(self._fit_in_trash, Fit.TITLE)

    @property
    def trash_fits_as_well(self) -> bool:
        return self._fit_in_trash <= max(self.fit, Fit.TITLE)

    async def note(self) -> Note:
        if len(self._best) > 1:
            raise NoteError(_ambiguity(self._typed, self._best))
        note = await rows.with_id(self._sql, self._best[0].note_id) if self._best else None
        if note is None:
            raise await self._not_found()
        await self._store.confirm(self._sql, note)
        return note

    async def deleted_note(self) -> Note:
        """Of those with one title, the most recently deleted."""
        by_age = sorted(self._best_in_trash, key=lambda name: name.trashed)
        latest = list({names.key(name.title): name for name in by_age}.values())
        if len(latest) > 1:
            raise NoteError(_ambiguity(self._typed, latest))
        note = await rows.with_id(self._sql, latest[0].note_id) if latest else None
        if note is None:
            raise await self._not_found()
        return note

    def remark_on_others(self, note: Note) -> str | None:
        others = [name for name in self._outside_trash if name.note_id != note.id]
        _, others = lookup.best_fits(others, self._typed)
        return f"That name also fits {_listed(others)}." if others else None

    async def _not_found(self) -> NoteNotFound:
        typed = self._typed
        if self._best_in_trash:
            title = self._best_in_trash[0].title
            return NoteNotFound(f'"{title}" is in the trash. restore_note brings it back.')
        for path, problem in self._store.unread_files().items():
            if f"/{names.address(path)}".endswith(f"/{names.address(typed)}"):
                return NoteNotFound(f"{path} cannot be read. {problem}")
        if renamed := await revisions.current_title(self._sql, typed):
            return NoteNotFound(f'"{typed}" was renamed to "{renamed}".')
        close = ", ".join(f'"{each}"' for each in await _close_titles(self._sql, typed))
        advice = f"Close matches: {close}." if close else "Try search_notes or list_notes."
        return NoteNotFound(f'No note is titled "{typed[: limits.TITLE_CHARACTERS]}". {advice}')


def _ambiguity(typed: str, fitting: list[Name]) -> str:
    return f'"{typed}" fits {len(fitting)} notes: {_listed(fitting)}. Name one of them in full.'


def _listed(fitting: list[Name]) -> str:
    titles = sorted(name.title for name in fitting)
    more = len(titles) - _NAMED_IN_A_MESSAGE
    listed = ", ".join(f'"{title}"' for title in titles[:_NAMED_IN_A_MESSAGE])
    return listed + (f" and {more:,} more" if more > 0 else "")


async def _close_titles(sql: Sql, title: str) -> list[str]:
    """The titles most like one that does not exist."""
    wanted = names.key_of_uri(title)[: limits.TITLE_CHARACTERS]  # a model may pass the link
    # Comparing with every title is too slow in a large notebook. The one meant is nearly always
    # recent, next to it in the alphabet, or has one of its words.
    live = "SELECT key, title FROM notes WHERE trashed = 0"
    found = await sql(
        f"""SELECT * FROM ({live} ORDER BY updated DESC LIMIT 200)
        UNION SELECT * FROM ({live} AND key < ?1 ORDER BY key DESC LIMIT 10)
        UNION SELECT * FROM ({live} AND key > ?1 ORDER BY key LIMIT 10)
        UNION SELECT key, title FROM notes WHERE id IN (
            SELECT rowid / {index.PARTS} FROM search WHERE search MATCH ?2 ORDER BY rank LIMIT 20
        )""",
        wanted,
        f"title: ({words.parse(wanted).exact})",
    )
    titles: dict[str, str] = dict(found)
    if "/" not in wanted:
        titles = {names.last_part(key): title for key, title in found}
    alike = await asyncio.to_thread(difflib.get_close_matches, wanted, titles, n=5)
    longer = sorted((key for key in titles if wanted and wanted in key), key=len)
    return [titles[key] for key in dict.fromkeys(alike + longer)][:5]
