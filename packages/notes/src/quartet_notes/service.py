"""The notebook: what saving, reading, editing, deleting and restoring each mean.

These rules are the same for a SQLite notebook and for a folder of files. Each call is a job that
the store runs: in one transaction, and again from the top if a file changed under it.
"""

from typing import NamedTuple

from msgspec.structs import replace

from quartet_notes.errors import NoteError, NoteNotFound
from quartet_notes.markdown import lines
from quartet_notes.model import names
from quartet_notes.model.note import Note, check_content
from quartet_notes.requests import Edit, Listing
from quartet_notes.results import Outcome, Overview, Page, PastRevision, Receipt, remark_from
from quartet_notes.rules import renaming, tagging
from quartet_notes.rules.edits import edited_text
from quartet_notes.search import graph, listing, ranking
from quartet_notes.search.lookup import Fit
from quartet_notes.search.titles import Matches
from quartet_notes.storage import revisions, rows
from quartet_notes.storage.sql import Sql, as_json
from quartet_notes.storage.store import Store
from quartet_notes.storage.trash import Trash

_UNREAD_FILES_NAMED = 20


class Surroundings(NamedTuple):
    """A note, with what read_note shows around it."""

    note: Note
    links: list[str]
    unresolved_links: list[str]
    backlinks: list[str]
    history: list[PastRevision] | None
    remark: str | None


class Notebook:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.database = store.database
        self.trash = Trash(store.database)

    async def close(self) -> None:
        await self.store.close()

    async def read(self, title: str, revision: int | None = None) -> Note:
        async def job(sql: Sql) -> Note:
            return await _at(sql, await self._require(sql, title), revision)

        return await self.store.read(job)

    async def read_with_links(
        self, title: str, revision: int | None, history: bool
    ) -> Surroundings:
        async def job(sql: Sql) -> Surroundings:
            matches = await Matches.of(sql, self.store, title)
            note = await _at(sql, await matches.note(), revision)
            return Surroundings(
                note,
                *await graph.links_from(sql, note),
                backlinks=list((await graph.links_to(sql, note)).values()),
                history=await revisions.before(sql, note) if history else None,
                remark=remark_from(
                    matches.remark_on_others(note), await self.store.doubt_about(sql, note)
                ),
            )

        return await self.store.read(job)

    async def read_all(self, titles: list[str]) -> list[Note]:
        """Those of the notes that still exist."""
        keys = as_json([names.key(title) for title in titles])
        among = "trashed = 0 AND key IN (SELECT value FROM json_each(?))"
        return await self.store.read(lambda sql: rows.select(sql, among, keys))

    async def page(self, which: Listing, limit: int, cursor: str | None = None) -> Page:
        async def job(sql: Sql) -> Page:
            linking = await self._linking_to(sql, which.links_to) if which.links_to else None
            return await listing.page(sql, which, linking, limit, cursor)

        return self._with_omissions(await self.store.read(job))

    async def search(
        self, question: str, limit: int, tag: str | None = None, cursor: str | None = None
    ) -> Page:
        page = await self.store.read(lambda sql: ranking.search(sql, question, limit, tag, cursor))
        return self._with_omissions(page)

    async def overview(self) -> Overview:
        overview = await self.store.read(listing.overview)
        unread = [f"Not read: {path}: {why}" for path, why in self.store.unread_files().items()]
        if (more := len(unread) - _UNREAD_FILES_NAMED) > 0:
            unread[_UNREAD_FILES_NAMED:] = [f"{more:,} more were not read."]
        return replace(overview, remark=remark_from(overview.remark, *unread))

    async def complete_title(self, typed: str) -> list[str]:
        return await self.store.read(lambda sql: listing.complete_title(sql, typed))

    async def complete_tag(self, typed: str) -> list[str]:
        return await self.store.read(lambda sql: listing.complete_tag(sql, typed))

    async def save(
        self, title: str, content: str, tags: list[str] | None = None, overwrite: bool = False
    ) -> Receipt:
        given = None if tags is None else names.clean_tags(tags)
        check_content(content)

        async def job(sql: Sql) -> Receipt:
            if old := await self._already_saved(sql, title):
                saved = self._saved_over(old, content, given, overwrite)
                return await self._revise(sql, old, saved)
            new = self.store.with_title(Note("", content), self.store.title_for(title))
            new = tagging.with_more_tags(new, given or [], in_file=self.store.keeps_files)
            check_content(new.content)
            return _receipt(await self.store.create(sql, new), "created")

        return await self.store.write(job)

    async def edit(self, title: str, edit: Edit) -> Receipt:
        """Make all of the changes, as one revision, or none."""

        async def job(sql: Sql) -> Receipt:
            old = await self._require(sql, title)
            if edit.expected_revision not in (None, old.revision):
                raise NoteError(
                    f'"{old.title}" is at revision {old.revision}, not {edit.expected_revision}. '
                    "Read it again before you edit it."
                )
            new, remark = replace(old, content=edited_text(old.content, edit)), None
            if edit.tags is not None:
                tags = names.clean_tags(edit.tags)
                new = tagging.with_only_tags(new, tags, in_file=self.store.keeps_files)
                remark = tagging.remark_on_hashtags(new, tags)
            if edit.new_title:
                new = self._retitled(new, self.store.new_title_for(old, edit.new_title))
                if await _title_is_taken(sql, new):
                    raise NoteError(f'Another note is already titled "{new.title}".')
            done = await self._revise(sql, old, new)
            return replace(done, remark=remark_from(done.remark, remark))

        if edit.new_title:
            self.store.distrust_reports()  # a link that is not in the index yet would be missed
        return await self.store.write(job)

    async def delete(self, title: str) -> Receipt:
        async def job(sql: Sql) -> Receipt:
            matches = await Matches.of(sql, self.store, title)
            if matches.means_a_deleted_note:
                return _receipt(await matches.deleted_note(), "trashed")
            note = await matches.note()
            await self.store.move_to_trash(sql, note)
            return _receipt(note, "trashed")

        return await self.store.write(job)

    async def restore(self, title: str, revision: int | None = None) -> Receipt:
        """Bring a note back from the trash, or to a revision: by default the one before."""

        async def job(sql: Sql) -> Receipt:
            matches = await Matches.of(sql, self.store, title)
            if matches.means_a_deleted_note:
                note = await matches.deleted_note()
                earlier = await _at(sql, note, revision)
                if await _title_is_taken(sql, note):
                    raise _in_both_places(note)
                note = await self.store.take_from_trash(sql, note)
            else:
                note = await matches.note()
                wanted = _revision_to_undo(note, matches) if revision is None else revision
                earlier = await _at(sql, note, wanted)
            former = note.title if await _title_is_taken(sql, earlier) else earlier.title
            earlier = self._retitled(replace(earlier, title=note.title), former)
            return replace(await self._revise(sql, note, earlier), outcome="restored")

        self.store.distrust_reports()  # the last change may be another program's, just now
        return await self.store.write(job)

    async def _require(self, sql: Sql, title: str) -> Note:
        return await (await Matches.of(sql, self.store, title)).note()

    async def _already_saved(self, sql: Sql, typed: str) -> Note | None:
        """In a folder, a bare name means the note that links by that name lead to."""
        is_bare_file_name = self.store.keeps_files and "/" not in typed
        loosest = Fit.END_OF_PATH if is_bare_file_name else Fit.TITLE
        for title in dict.fromkeys([typed, self.store.title_for(typed)]):
            matches = await Matches.of(sql, self.store, title)
            if matches.fit <= loosest:
                return await matches.note()
        return None

    def _saved_over(self, old: Note, content: str, tags: list[str] | None, overwrite: bool) -> Note:
        in_file = self.store.keeps_files
        new = replace(old, content=lines.ended_like(old.content, content) if in_file else content)
        old_tags = tagging.given_tags(old, in_file=in_file)
        with_old_tags = tagging.with_more_tags(new, old_tags, in_file=in_file)
        if not overwrite:
            if old.content not in (content, with_old_tags.content):
                raise NoteError(
                    f'A note titled "{old.title}" already exists, with different text. Add to it '
                    "with edit_note, choose another title, or set overwrite to replace it."
                )
            return tagging.with_more_tags(old, tags or [], in_file=in_file)
        if tags is None:  # the old tags stay, unless the new text lists its own
            return new if tagging.given_tags(new, in_file=in_file) else with_old_tags
        return tagging.with_more_tags(replace(new, tags=[]), tags, in_file=in_file)

    def _retitled(self, note: Note, title: str) -> Note:
        return note if title == note.title else self.store.with_title(note, title)

    async def _revise(self, sql: Sql, old: Note, new: Note) -> Receipt:
        check_content(new.content)
        if new.title != old.title:
            revised, remark = await renaming.rename(sql, self.store, old, new)
            return Receipt(revised.title, revised.revision, "updated", remark)
        note = await self.store.revise(sql, old, new)
        return _receipt(note, "unchanged" if note is old else "updated")

    async def _linking_to(self, sql: Sql, name: str) -> list[int]:
        try:
            return list(await graph.links_to(sql, await self._require(sql, name)))
        except NoteNotFound:
            if linking := await graph.links_to_missing(sql, name):
                return linking
            raise

    def _with_omissions(self, page: Page) -> Page:
        if unread := len(self.store.unread_files()):
            omission = f"Files or folders that were not read: {unread:,}. See notes_overview."
            return replace(page, remark=remark_from(page.remark, omission))
        return page


def _receipt(note: Note, outcome: Outcome) -> Receipt:
    return Receipt(note.title, note.revision, outcome)


async def _at(sql: Sql, note: Note, revision: int | None) -> Note:
    return note if revision is None else await revisions.recall(sql, note, revision)


async def _title_is_taken(sql: Sql, note: Note) -> bool:
    holder = await rows.with_title(sql, note.title)
    return holder is not None and holder.id != note.id


def _revision_to_undo(note: Note, matches: Matches) -> int:
    if matches.trash_fits_as_well:
        raise _in_both_places(note)
    if note.revision == 1:
        raise NoteError(f'"{note.title}" is not in the trash and has no earlier revision.')
    return note.revision - 1


def _in_both_places(note: Note) -> NoteError:
    return NoteError(
        f'"{note.title}" is both in the notebook and in the trash. To get the deleted one '
        "back, first rename the other with edit_note. To undo a change, give a revision."
    )
