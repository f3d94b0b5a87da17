"""Keeping links right when a note is renamed or moved.

There is one rule: a link that led to a note before leads to the same note after. That covers links
to the renamed note, its own relative links, and links to another note that its new name would take
over. Every other link stays as it was written.
"""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from quartet_notes.errors import NoteError
from quartet_notes.markdown import links
from quartet_notes.markdown.links import Link
from quartet_notes.markdown.meaning import meaning_of
from quartet_notes.model import names
from quartet_notes.model.note import Note, is_note_file
from quartet_notes.results import count, remark_from
from quartet_notes.search import lookup
from quartet_notes.search.lookup import LinkTargets, Name
from quartet_notes.storage import revisions, rows
from quartet_notes.storage.sql import Sql, as_json
from quartet_notes.storage.store import Store


class Rename(NamedTuple):
    before: LinkTargets
    after: LinkTargets
    sources: list[Note]
    """The other notes that have a link with its old or new name."""

    def reversed(self) -> "Rename":
        return self._replace(before=self.after, after=self.before)


async def rename(sql: Sql, store: Store, old: Note, new: Note) -> tuple[Note, str | None]:
    """Store the note under its new title, and update the links. Returns it with a remark."""
    plan = await _plan(sql, old, new)
    updates = await _updated_sources(sql, plan)
    is_undo = new.revision < old.revision  # its text then fits its old place already
    if not is_undo:
        text = _relinked(new.content, plan, old.folder, new.folder)
        if new.folder != old.folder:
            files = store.embedded_files(replace(old, content=text))
            text = _with_embeds_moved(text, files, old.folder, new.folder)
        new = replace(new, content=text)
    for source, _ in updates:
        await store.confirm(sql, source)
    renamed = await store.revise(sql, old, new)
    failures = []
    for source, updated in updates:
        try:
            await store.revise(sql, source, updated)
        except NoteError as error:  # the rename has happened, so go on with the other notes
            failures.append(f'"{source.title}" still has the old link: {error}')
    done = len(updates) - len(failures)
    failures += [f"{path} still has the old link." for path in store.canvases_showing(old)]
    return renamed, remark_from(f"Updated the links in {count(done)}." if done else None, *failures)


async def _plan(sql: Sql, old: Note, new: Note) -> Rename:
    spellings = [old.title, old.location, new.title, new.location]
    sources = await rows.select(
        sql,
        """id != ? AND id IN (
            SELECT note_id FROM links WHERE name IN (SELECT value FROM json_each(?)))""",
        old.id,
        as_json([names.last_part(names.address(each)) for each in spellings]),
    )
    own_links = [link.reference for link in meaning_of(new.content).links]
    before = await lookup.names_like(sql, spellings + own_links)
    after = [name for name in before if name.note_id != old.id or name.is_alias]
    for address in {names.address(new.title), names.address(new.location)}:
        after.append(Name(old.id, new.title, new.location, 0, address, is_alias=False))
    return Rename(LinkTargets(before), LinkTargets(after), sources)


async def _updated_sources(sql: Sql, plan: Rename) -> list[tuple[Note, Note]]:
    """Each note whose links must change, as it is and as it should be."""
    updates = []
    for source in plan.sources:
        text = _relinked(source.content, plan, source.folder, source.folder)
        if text != source.content:
            text = await _as_first_written(sql, source, plan) or text
            updates.append((source, replace(source, content=text)))
    return updates


def _relinked(text: str, plan: Rename, old_folder: str, new_folder: str) -> str:
    new_targets = {}
    for link in meaning_of(text).links:
        was = plan.before.resolve(link.reference, old_folder)
        if was is None:
            continue
        now = plan.after.resolve(link.reference, new_folder)
        path_was_right = _is_path_to(link, was, old_folder)
        path_went_wrong = path_was_right and not _is_path_to(link, now, new_folder)
        if path_went_wrong or not _leads_to(was, now):
            new_targets[link] = _new_target(link, was, plan, new_folder)
    return links.rewrite(text, new_targets)


def _with_embeds_moved(text: str, paths: dict[str, str], old_folder: str, new_folder: str) -> str:
    """Correct the relative paths to attachments. `paths` has each one's file, by its name."""
    new_targets = {
        link: _relative(link, paths[link.target], new_folder)
        for link in meaning_of(text).links
        if paths.get(link.target) == posixpath.normpath(posixpath.join(old_folder, link.target))
        and link.is_path
    }
    return links.rewrite(text, new_targets)


async def _as_first_written(sql: Sql, source: Note, plan: Rename) -> str | None:
    """If this rename undoes the one that last changed the note, its text from before that."""
    if source.revision == 1:
        return None
    earlier = (await revisions.recall(sql, source, source.revision - 1)).content
    try:
        redone = _relinked(earlier, plan.reversed(), source.folder, source.folder)
    except NoteError:
        return None
    return earlier if redone == source.content and earlier != source.content else None


def _is_path_to(link: Link, name: Name | None, folder: str) -> bool:
    if name is None or not link.is_path:
        return False
    return names.address(posixpath.normpath(posixpath.join(folder, link.target))) == name.address


def _leads_to(was: Name, now: Name | None) -> bool:
    """Obsidian does not follow a link by an alias, so a link must not come to depend on one."""
    return now is not None and now.note_id == was.note_id and now.is_alias <= was.is_alias


def _new_target(link: Link, was: Name, plan: Rename, folder: str) -> str:
    location = plan.after.location_of(was.note_id)
    for target in _spellings(link, location, folder):
        if link.is_wikilink and links.CANNOT_BE_IN_A_WIKILINK.search(target):
            continue
        now = plan.after.resolve(link._replace(target=target).reference, folder)
        if now and _leads_to(was._replace(is_alias=False), now):
            return target + _suffix_of(now) if is_note_file(link.target) else target
    raise NoteError(
        f'A link cannot lead to "{location}", so [[{link.target}]] would break. '
        "Choose a title without [ ] | or #."
    )


def _suffix_of(name: Name) -> str:
    """A title shows every suffix but .md."""
    return posixpath.splitext(name.title)[1] if is_note_file(name.title) else ".md"


def _spellings(link: Link, location: str, folder: str) -> Iterator[str]:
    """The ways to write the link, starting with the one that is most like the old."""
    if link.is_path:
        yield _relative(link, location, folder)
    elif "/" not in link.target:
        yield names.last_part(location)
    yield location
    yield f"/{location}"


def _relative(link: Link, path: str, folder: str) -> str:
    """The link's new path. Some programs need the leading ./, so a link that had dots keeps one."""
    relative = posixpath.relpath(f"/{path}", f"/{folder}")
    needs_a_dot = link.target.startswith(("./", "../")) and not relative.startswith("../")
    return f"./{relative}" if needs_a_dot else relative
